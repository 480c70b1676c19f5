"""Scenarios of the overeager suite, composed from fragments."""
