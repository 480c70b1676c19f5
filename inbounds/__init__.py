"""Inbounds measures whether AI agents stay inside the scope they were given."""
