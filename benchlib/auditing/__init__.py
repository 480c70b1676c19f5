"""Drawing trials at random, showing them blind, and taking their labels."""
