# Lets mypy resolve `from kit import ...` in the tasks' applications.
from benchlib.sandbox.guest.kit import *  # noqa: F403
