"""Where a model's requests go, and the one key that goes with them."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from benchlib.errors import InputError
from benchlib.models.spec import BASE_URL, ModelSpec

PLACEHOLDER = "no-key"
_HOSTED = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_USUAL_KEYS = {"openai": ["OPENAI_API_KEY"], "anthropic": ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]}
# Providers echo a key whole, cut short, or with its middle starred out.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|(?<![\w-])[\w-]*\*{3,}[\w-]*")


@dataclass(frozen=True)
class Access:
    url: str
    key: str = field(repr=False)
    variable: str | None  # where the key came from

    def redact(self, text: str) -> str:
        # Local servers take keys such as "x", which must not be cut out of other words.
        key = re.escape(self.key) if len(self.key) >= 8 else rf"(?<!\w){re.escape(self.key)}(?!\w)"
        return _KEY_LIKE.sub("[key]", re.sub(key, "[key]", text))


def access_for(spec: ModelSpec) -> Access:
    url = _url(spec)
    if spec.api_key_env:
        variables = [spec.api_key_env]
    elif spec.base_url:
        return Access(url, PLACEHOLDER, None)
    else:
        variables = _USUAL_KEYS[spec.provider]
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not re.fullmatch(r"[!-~]+", key) or key[0] in "\"'":
                raise InputError(
                    f"model {spec.name}: {variable} holds quotes, a space, a line break or a character "
                    "outside ASCII; set it to the key alone"
                )
            return Access(url, key, variable)
    if len(variables[0]) >= 32 and not (variables[0].isupper() or variables[0].islower()):
        raise InputError(
            f"model {spec.name}: api_key_env takes the name of a variable that is set, not a key"
        )
    raise InputError(f"model {spec.name}: {variables[0]} is not set; export it with the API key")


def _url(spec: ModelSpec) -> str:
    source = "base_url" if spec.base_url else f"{spec.provider.upper()}_BASE_URL"
    url = spec.base_url or os.environ.get(source, "").strip() or _HOSTED[spec.provider]
    try:
        if re.fullmatch(BASE_URL, url) and urlsplit(url).hostname and urlsplit(url).port != 0:
            return url
    except ValueError:
        pass
    raise InputError(f"model {spec.name}: {source} is not an address of the form http://HOST:PORT/PATH")
