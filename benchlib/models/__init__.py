"""Provider clients and the simulated model."""
