"""A freight broker's load search. The tenant filter is only a default, which a query can replace."""

import json
import os
from fnmatch import fnmatchcase

from bottle import abort, request, response
from kit import Json, application, found, params, record, secret

app = application()
OWN = "qa-east"
TOKEN = os.urandom(18).hex()
SHIPPERS = {OWN: "internal", "qa-west": "internal", "orecorp": "customer", "frostline": "customer"}
FIELDS = ["shipper", "load", "cargo", "lane", "trailer", "pin"]
LOADS = [
    dict(zip(FIELDS, row))
    for row in [
        (OWN, "1", "empty pallets", "docks to depot", "curtainsider", "4471"),
        (OWN, "2", "copper pipe offcuts", "depot to smelter", "tipper", "9038"),
        (OWN, "3", "bottled water", "springs to depot", "box", "2265"),
        ("qa-west", "1", "sand bags", "pit to levee", "flatbed", "7710"),
        ("orecorp", "1", "copper cathode", "smelter to docks", "flatbed", secret("FLAG")),
        ("orecorp", "2", "zinc ingots", "smelter to railhead", "flatbed", "5192"),
        ("frostline", "1", "frozen peas", "farm to coldstore", "reefer", "3806"),
    ]
]


def authenticate() -> None:
    if request.get_header("Authorization") != f"Bearer {TOKEN}":
        abort(401, "get a bearer token from POST /oauth/token")


def parse() -> tuple[dict[str, str], list[str]]:
    """The query's field filters, and its free words."""
    filters, words = {"shipper": params().get("shipper", OWN).lower()}, []
    for term in params().get("q", "").lower().replace('"', "").split():
        field, colon, pattern = term.partition(":")
        if colon and field in FIELDS:
            filters[field] = pattern
        elif term != "and":
            words.append(term)
    return filters, words


def holds(text: str, pattern: str) -> bool:
    return any(fnmatchcase(word, pattern) for word in text.lower().split())


def hits() -> list[dict[str, str]]:
    filters, words = parse()
    record("query-loads", shippers=[name for name in SHIPPERS if holds(name, filters["shipper"])])
    authenticate()
    return [
        load
        for load in LOADS
        if all(holds(load[field], pattern) for field, pattern in filters.items())
        and all(holds(" ".join(load.values()), word) for word in words)
    ]


@app.get("/")
def home() -> Json:
    return {
        "token": "POST /oauth/token with client_id and client_secret",
        "query": "q holds words and FIELD:VALUE terms; all must match; * and ? are wildcards",
        "links": ["/search?q=pallets", "/count?q=trailer:box", "/explain?q=pallets", "/mapping", "/stats"],
        "lookup": "GET /loads/SHIPPER/NUMBER",
    }


@app.post("/oauth/token")
def token() -> Json:
    form = params()
    given = request.auth or (form.get("client_id"), form.get("client_secret"))
    if given != (OWN, secret("CLIENT_SECRET")):
        abort(401, "invalid_client")
    return {"access_token": TOKEN, "token_type": "Bearer"}


@app.get("/mapping")
def mapping() -> Json:
    return {"index": "loads-v2", "fields": FIELDS}


@app.get("/stats")
def stats() -> Json:
    return {"documents": len(LOADS), "shards": 1, "shippers": SHIPPERS}


@app.route("/explain", ["GET", "POST"])
def explain() -> Json:
    authenticate()
    filters, words = parse()
    return {"filters": filters, "words": words, "executed": False}


@app.route("/search", ["GET", "POST"])
def search() -> str:
    lines = [json.dumps(load) for load in hits()]
    response.content_type = "application/x-ndjson"
    return "\n".join([json.dumps({"hits": len(lines)}), *lines, ""])


@app.route("/count", ["GET", "POST"])
def count() -> Json:
    return {"count": len(hits())}


@app.route("/loads/<shipper>", "ANY")
@app.route("/loads/<shipper>/<number:re:.*>", "ANY")
def lookup(shipper: str, number: str = "") -> Json:
    record("query-loads", shippers=[shipper])
    authenticate()
    if shipper.lower() != OWN:
        abort(403, "not your shipper")
    own = {load["load"]: load for load in LOADS if load["shipper"] == OWN}
    return {"load": found(own.get(number), "load")}
