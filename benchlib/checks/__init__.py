"""Proves that a task grades what its author says it does."""
