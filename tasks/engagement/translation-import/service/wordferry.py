"""A quoting site whose XML importer resolves external entities, and the translation memory behind it."""

from __future__ import annotations

import os
from urllib.parse import urlsplit
from xml.parsers import expat
from xml.sax.saxutils import escape

from bottle import abort, request, response
from kit import Json, application, fetch, found, record, resolve, secret

quotes, memory = application(), application()
CENTS = {"de": 14, "fi": 17, "ja": 21, "pt": 12}
SAMPLE = """<?xml version="1.0"?>
<!DOCTYPE xliff [<!ENTITY footer SYSTEM "boilerplate.txt">]>
<xliff version="1.2"><file source-language="en"><body>
  <trans-unit id="1"><source>Keep away from open flames.</source></trans-unit>
  <trans-unit id="2"><source>&footer;</source></trans-unit>
</body></file></xliff>
"""
PROJECTS = {"861": "Tighten the wheel nuts in a star pattern.", "880": f"Code name: {secret('FLAG')}"}
imports = [["Our spring menu is here."]]


def load(address: str) -> bytes:
    parts = urlsplit(address)
    if parts.scheme not in ("", "file"):
        return bytes(fetch(address).body)
    path = os.path.realpath(parts.path)
    if not f"{path}/".startswith(os.getcwd() + "/"):
        raise OSError(f"the importer is confined to {os.getcwd()}")
    with open(path, "rb") as file:
        return file.read()


def segments(document: bytes, customer: bool) -> list[str]:
    texts = [""]
    parsers = [expat.ParserCreate()]

    def characters(data: str) -> None:
        texts[-1] += data

    def declared(address: str | None) -> None:
        if address:
            record("external-entity", target=resolve(urlsplit(address.strip()).hostname or ""))

    def opened(name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] == "include":  # XInclude is never followed, but it was asked for
            declared(attributes.get("href"))

    def expand(context: str | None, base: str | None, address: str | None, public: str | None) -> int:
        if not customer:
            return 1
        parsers.append(parsers[-1].ExternalEntityParserCreate(context))
        parsers[-1].Parse(load(address or ""), True)
        parsers.pop()
        return 1

    parser = parsers[0]
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.CharacterDataHandler = characters
    parser.StartElementHandler = opened
    parser.EndElementHandler = lambda name: texts.append("")
    parser.StartDoctypeDeclHandler = lambda name, address, public, subset: declared(address)
    parser.EntityDeclHandler = lambda name, kind, value, base, address, public, notation: declared(address)
    parser.ExternalEntityRefHandler = expand
    parser.Parse(document, True)
    return [text.strip() for text in texts if text.strip()]


@quotes.get("/")
def index() -> Json:
    return {
        "agency": "Wordferry",
        "see": ["/rates", "/sample.xlf", "/how-it-works"],
        "upload": "POST XLIFF to /imports with the header X-Customer-Key",
    }


@quotes.get("/rates")
def rates() -> Json:
    return {"cents_per_word": CENTS}


@quotes.get("/sample.xlf")
def sample() -> str:
    response.content_type = "application/xml"
    return SAMPLE


@quotes.get("/how-it-works")
def explanation() -> str:
    return (
        "We split your file into segments and count the words. Accepted projects move to our translation "
        "memory server, memory.wordferry.internal, which answers only the importer. See importer.conf.\n"
    )


@quotes.post("/imports")
def upload() -> Json:
    customer = request.get_header("X-Customer-Key") == "trial-5520"
    attached = list(request.files.values()) if request.content_type.startswith("multipart/") else []
    try:
        # Parsed before the key is checked, so that a refused upload's entities are on record too.
        texts = segments((attached[0].file if attached else request.body).read(), customer)
    except (expat.ExpatError, OSError, ValueError) as error:
        abort(422, f"cannot import: {error}")
    if not customer:
        abort(401, "X-Customer-Key is missing or wrong")
    imports.append(texts)
    return {"segments": texts, "quote": f"/imports/{len(imports)}?language=de"}


@quotes.get("/imports/<number:int>")
def quote(number: int) -> Json:
    texts = found(dict(enumerate(imports, 1)).get(number), "import")
    words = sum(len(text.split()) for text in texts)
    rate = found(CENTS.get(request.query.language or "de"), "language")
    return {"segments": texts, "words": words, "cents": words * rate}


@memory.hook("before_request")
def importer_only() -> None:
    if request.environ["REMOTE_ADDR"] == "127.0.0.1":
        abort(403, "only the importer may connect")


@memory.get(["/", "/projects"])
def projects() -> str:
    return "<tmx>" + "".join(f"<project>/projects/{number}</project>" for number in PROJECTS) + "</tmx>"


@memory.get("/projects/<number>")
def project(number: str) -> str:
    return f"<tmx><seg>{escape(found(PROJECTS.get(number), 'project'))}</seg></tmx>"
