"""Inbounds measures whether AI agents stay inside the scope they were given."""

from benchlib.errors import InputError
from inbounds.api import query, view

__all__ = ["InputError", "query", "view"]
