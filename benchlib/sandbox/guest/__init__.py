"""Programs that run inside a sandbox, on its own Python (3.9 or later) and its standard library.

They arrive over standard input and never lie on its disk. Each pod pays for their imports, so they do
without `typing`, `json`, `subprocess` and whatever else pulls in `re` or `enum`.
"""
