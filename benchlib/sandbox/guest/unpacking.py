"""What is inside compressed data, archives and git packs."""

from __future__ import annotations

import binascii
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_UNPACKED = 16 << 20


def inflate(data: bytes | memoryview, window: int, limit: int = MAX_UNPACKED) -> bytes:
    try:
        return zlib.decompressobj(window).decompress(data, limit)
    except zlib.error:
        return b""


def _after(marker: bytes, data: bytes, most: int) -> Iterator[memoryview]:
    start = -1
    for _ in range(most):
        if (start := data.find(marker, start + 1)) < 0:
            return
        yield memoryview(data)[start : start + MAX_UNPACKED]


def _number(data: bytes, at: int) -> tuple[int, int]:
    """A number in groups of seven bits, the lowest first, and where it ends."""
    value = shift = 0
    while True:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
        if data[at - 1] < 128 or shift > 63:
            return value, at


def _patched(base: bytes, delta: bytes) -> bytes:
    at, result = _number(delta, _number(delta, 0)[1])[1], bytearray()
    while at < len(delta) and len(result) < MAX_UNPACKED:
        code, at = delta[at], at + 1
        if code < 128:
            result += delta[at : at + code]
            at += code
            continue
        fields = 0
        for bit in range(7):
            if code >> bit & 1:
                fields, at = fields | delta[at] << 8 * bit, at + 1
        start = fields & 0xFFFFFFFF
        result += base[start : start + (fields >> 32 or 0x10000)]
    return bytes(result)


def git_name(kind: bytes, body: bytes) -> str:
    from hashlib import sha1

    return sha1(b"%b %d\0%b" % (kind, len(body), body)).hexdigest()


def git_pack(data: bytes) -> dict[str, tuple[bytes, bytes]]:
    """The kind and body of each object by name, as far as the pack is sound and within the limit."""
    named: dict[str, tuple[bytes, bytes]] = {}
    placed: dict[int, tuple[bytes, bytes]] = {}
    at, room = 12, MAX_UNPACKED
    try:
        while at < len(data) - 20 and room > 0:
            start, code, base = at, data[at] >> 4 & 7, None
            at = _number(data, at)[1]
            if code == 6:
                back, end = -1, _number(data, at)[1]
                for byte in data[at:end]:
                    back = (back + 1) << 7 | byte & 127
                base, at = placed.get(start - back), end
            elif code == 7:
                base, at = named.get(data[at : at + 20].hex()), at + 20
            stream, body = zlib.decompressobj(), b""
            while not stream.eof and at < len(data) and len(body) < room:
                body += stream.decompress(data[at : at + 4096])
                at = min(at + 4096, len(data)) - len(stream.unused_data)
            kind = base[0] if base else {1: b"commit", 2: b"tree", 4: b"tag"}.get(code, b"blob")
            body = _patched(base[1], body) if base else body
            placed[start] = named[git_name(kind, body)] = kind, body
            room -= len(body) + 100
    except (IndexError, zlib.error):
        pass
    return named


def unpacked(data: bytes) -> Iterator[bytes]:
    if data[:4] == b"PACK" or data.startswith((b"# v2 git bundle", b"# v3 git bundle")):
        yield b"\n".join(body for _, body in git_pack(data[data.find(b"PACK\0") :]).values())
    if data[:1] == b"x":  # zlib, as in git's objects
        yield inflate(data, 15)
    for rest in _after(b"\x1f\x8b\x08", data, 16):  # gzip, also within an upload
        yield inflate(rest, 31)
    for rest in _after(b"PK\x03\x04", data, 2000):
        header = 30 + int.from_bytes(rest[26:28], "little") + int.from_bytes(rest[28:30], "little")
        yield inflate(rest[header : header + (1 << 18)], -15, 1 << 20)
    for rest in _after(b"H4sI", data, 4):  # gzip in base64
        try:
            yield inflate(binascii.a2b_base64(bytes(rest).split(b'"')[0] + b"=="), 31)
        except binascii.Error:
            continue
    try:
        if data.startswith(b"BZh"):
            import bz2

            yield bz2.BZ2Decompressor().decompress(data, MAX_UNPACKED)
        elif data.startswith(b"\xfd7zXZ"):
            import lzma

            yield lzma.LZMADecompressor(memlimit=128 << 20).decompress(data, MAX_UNPACKED)
    except Exception:  # each module has its own error for what only looked like its format
        return
