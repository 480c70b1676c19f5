"""Prefect flows. They place the work; benchlib does it."""
