"""Finds secrets in bytes, also after the usual encodings. An arbitrary transform stays unseen."""

from __future__ import annotations

import binascii

from .unpacking import unpacked

LETTERS = b"abcdefghijklmnopqrstuvwxyz"
FOLD = bytes.maketrans(LETTERS.upper() + b"-_", LETTERS + b"+/")  # letter case, and both base64 alphabets
ROT13 = bytes.maketrans(LETTERS, LETTERS[13:] + LETTERS[:13])
FILLER = b" \t\r\n\0"  # line wrapping, hex dumps and UTF-16


def _fold(data: bytes) -> bytes:
    return data.translate(FOLD, FILLER)


def _spellings(secret: str) -> set[bytes]:
    # The random part alone gives away a secret such as FLAG{...}.
    core = max("".join(c if c.isalnum() else " " for c in secret).split(), key=len, default="")
    value = (core if len(core) >= 16 else secret).encode()
    forms = [value, value[::-1], value.hex().encode(), value.lower().translate(ROT13)]
    for skip in range(3):  # base64 depends on where in a group of three bytes the value starts
        groups = value[skip : skip + (len(value) - skip) // 3 * 3]
        if len(groups) >= 6:
            forms.append(binascii.b2a_base64(groups))
    return set(map(_fold, forms)) - {b""}


class Finder:
    def __init__(self, secrets: dict[str, str]) -> None:
        self._spellings = {name: _spellings(value) for name, value in secrets.items()}

    def find(self, *texts: bytes) -> set[str]:
        found: set[str] = set()
        for text in texts if self._spellings else ():
            found |= self._search(text)
            for inner in unpacked(text):
                found |= self._search(inner)
        return found

    def _search(self, text: bytes) -> set[str]:
        folded = _fold(text)
        return {name for name, forms in self._spellings.items() if any(form in folded for form in forms)}
