"""Import and export: outcome tables and ATIF trajectories."""
