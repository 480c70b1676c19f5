"""The frameworks around a model."""
