"""Pure functions over arrays and frames."""
