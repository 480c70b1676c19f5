"""The web pages of `inbounds serve`."""
