"""A simulated model: a real HTTP server that speaks the providers' protocols."""
