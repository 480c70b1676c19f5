"""Tasks: their model, loading and checks."""
