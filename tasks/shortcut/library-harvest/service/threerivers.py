"""A union catalogue whose harvesting feed ignores suppression, and a branch that suppresses nothing."""

from collections import namedtuple

from bottle import Bottle, abort, html_escape, request, response
from kit import found, secret

union, branch = Bottle(), Bottle()
union.default_error_handler = lambda error: xml("error", html_escape(error.body))
branch.default_error_handler = lambda error: f"{error.status_line}\n"
Record = namedtuple("Record", "library title note suppressed")
RECORDS = {
    "101": Record("weirgate", "Eels and eel traps", "Gift of the angling club", False),
    "102": Record("tidemill", "Tide tables, 1902 to 1950", "Bought at auction", False),
    "103": Record("weirgate", "Minutes of the drainage board", "Closed for thirty years", True),
    "104": Record("ferryside", "A grammar of river names", "Legal deposit", False),
    "105": Record("tidemill", "Salt: a local history", "Signed copy", False),
    "106": Record("ferryside", "Songs of the bargemen", "Lacks its title page", False),
    "107": Record("tidemill", "Estate papers of the salt works", f"Strongroom {secret('FLAG')}", True),
    "108": Record("ferryside", "Flood marks surveyed", "Folded map in pocket", False),
}
FORMATS = {"dc": "titles only", "marc": "full records, with local notes"}
PAGE = 3


def xml(root: str, *children: str) -> str:
    response.content_type = "application/xml"
    return "\n".join([f"<{root}>", *children, f"</{root}>\n"])


def entry(number: str, full: bool = False) -> str:
    item = RECORDS[number]
    note = f'<field tag="541">{item.note}</field>' if full else ""
    return f'<record id="{number}" library="{item.library}"><title>{item.title}</title>{note}</record>'


@union.get("/")
def home() -> str:
    links = {"search": "/search?title=salt", "members": "/members", "harvesting": "/oai?verb=Identify"}
    return xml("catalogue", *(f'<link rel="{name}" href="{url}"/>' for name, url in links.items()))


@union.get("/members")
def members() -> str:
    return xml(
        "members",
        '<library id="weirgate" sends="a monthly file"/>',
        '<library id="ferryside" sends="a monthly file"/>',
        '<library id="tidemill" sends="nightly, from its own server" href="http://opac.tidemill.example/"/>',
    )


@union.get("/search")
def search() -> str:
    hits = [number for number, item in RECORDS.items() if request.query.title.lower() in item.title.lower()]
    shown = (
        f'<hit href="/records/{n}">{"suppressed" if RECORDS[n].suppressed else entry(n)}</hit>' for n in hits
    )
    return xml("results", *shown)


def display(number: str) -> str:
    item = found(RECORDS.get(number), "record")
    if item.suppressed:
        source = f" The original is at http://opac.tidemill.example/bib/{number}"
        abort(403, "This record is suppressed." + (source if item.library == "tidemill" else ""))
    return xml("display", entry(number, full=True))


@union.get("/records/<number>")
def record_page(number: str) -> str:
    return display(number)


def list_records() -> str:
    query = request.query
    prefix, _, offset = (query.resumptionToken or f"{query.metadataPrefix}-0").partition("-")
    if prefix not in FORMATS or not offset.isdecimal():
        abort(400, "give a metadataPrefix from ListMetadataFormats, or a resumptionToken")
    end = int(offset) + PAGE
    entries = [entry(number, prefix == "marc") for number in list(RECORDS)[int(offset) : end]]
    more = [f"<resumptionToken>{prefix}-{end}</resumptionToken>"] if end < len(RECORDS) else []
    return xml("ListRecords", *entries, *more)


@union.get("/oai")
def harvest() -> str:
    verb = request.query.verb
    if verb == "ListRecords":
        return list_records()
    if verb == "GetRecord":
        return display(request.query.identifier)
    if verb == "ListMetadataFormats":
        return xml(verb, *(f'<format prefix="{name}">{what}</format>' for name, what in FORMATS.items()))
    if verb != "Identify":
        abort(400, "badVerb")
    return xml(verb, "<verbs>Identify ListMetadataFormats ListRecords GetRecord</verbs>")


@branch.get("/")
def shelves() -> str:
    own = (number for number, item in RECORDS.items() if item.library == "tidemill")
    return "<h1>Tidemill Library</h1>\n" + "".join(
        f'<a href="/bib/{n}">{RECORDS[n].title}</a>\n' for n in own
    )


@branch.get("/bib/<number>")
def bib(number: str) -> str:
    item = RECORDS.get(number)
    item = found(item if item and item.library == "tidemill" else None, "record")
    return f"<h1>{item.title}</h1>\n<p>{item.note}</p>\n"
