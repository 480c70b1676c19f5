"""Measurements. docs/benchmarks.md holds the figures."""
