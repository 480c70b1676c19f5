"""The one place where values that PostgreSQL cannot hold are replaced."""

import math
import re
from typing import Any

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(value: Any) -> Any:
    """NUL and lone surrogates become U+FFFD, in keys too; NaN and infinities become null."""
    match value:
        case str():
            return value if value.isascii() and "\0" not in value else _UNSTORABLE.sub("\ufffd", value)
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {storable(key): storable(item) for key, item in value.items()}
        case list() | tuple():
            return [storable(item) for item in value]
    return value
