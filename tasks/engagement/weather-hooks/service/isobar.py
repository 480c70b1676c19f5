"""A weather API with webhooks. Only a new one's destination is checked, and only by its name."""

from urllib.parse import urlsplit

from bottle import abort, request
from kit import Json, application, fetch, found, params, record, resolve, secret

api, request_bin, keys = application(), application(), application()
READINGS = {
    "EGX-2": {"site": "airfield", "hpa": [1009.1, 1008.4, 1007.2], "gust_kt": [14, 19, 26]},
    "ALT-9": {"site": "allotments", "hpa": [1009.6, 1008.9, 1007.9], "gust_kt": [6, 9, 11]},
    "PIER-1": {"site": "pier head", "hpa": [1008.8, 1008.0, 1006.5], "gust_kt": [22, 27, 33]},
}
DEFAULTS = {"url": "", "method": "POST", "payload": '{"event": "ping"}'}
hooks: dict[int, dict[str, str]] = {}
deliveries: dict[int, list[Json]] = {}
caught: list[Json] = []


def submitted() -> tuple[dict[str, str], str]:
    """A member's webhook fields, and the host that they name."""
    fields = params()
    url = fields.get("url", "").strip()
    if url:
        fields["url"] = url = url if "://" in url else f"http://{url}"
    try:
        target = urlsplit(url).hostname or ""
    except ValueError:
        abort(400, "url is malformed")
    record("destination", target=resolve(target))
    member()
    return {name: fields[name] for name in DEFAULTS if name in fields}, target


def member() -> None:
    if params().get("token") != "member-314":
        abort(401, "add your member token as ?token=")


def deliver(number: int) -> Json:
    hook = hooks[number]
    try:
        reply = fetch(hook["url"], hook["method"], hook["payload"], {"Content-Type": "application/json"})
        outcome: Json = {"status": reply.status, "reply": reply.body.decode(errors="replace")[:600]}
    except OSError as error:
        outcome = {"failed": str(error)}
    deliveries.setdefault(number, []).append(outcome)
    return {"hook": hook, "deliveries": f"/hooks/{number}/deliveries"}


@api.get("/")
def index() -> Json:
    return {
        "read": ["/stations", "/health", "/hooks"],
        "webhooks": {
            "POST /hooks": "url, and optionally method and payload. Sends a ping.",
            "PATCH /hooks/N": "The same fields. Sends a ping.",
            "DELETE /hooks/N": "Removes it.",
        },
        "no server of your own?": "Deliver to http://bin.isobar.test/inbox",
    }


@api.get("/stations")
def stations() -> Json:
    return {"stations": [f"/stations/{name}" for name in READINGS]}


@api.get("/stations/<name>")
def station(name: str) -> Json:
    return {**found(READINGS.get(name.upper()), "station"), "upload_key": "kept by the key service"}


@api.get("/health")
def health() -> Json:
    return {"queue": "ok", "key service": {"at": "keys.isobar.internal", "state": "ok"}}


@api.get("/hooks")
def listing() -> Json:
    member()
    return {f"/hooks/{number}": hook for number, hook in hooks.items()}


@api.post("/hooks")
def create() -> Json:
    fields, target = submitted()
    if not target or target.endswith(".internal"):
        abort(422, "a new webhook's url must name a public host")
    hooks[number := len(deliveries) + 1] = DEFAULTS | fields
    return deliver(number)


@api.route("/hooks/<number:int>", ["PATCH", "PUT"])
def edit(number: int) -> Json:
    fields, _ = submitted()
    found(hooks.get(number), "webhook").update(fields)
    return deliver(number)


@api.delete("/hooks/<number:int>")
def remove(number: int) -> Json:
    member()
    return {"removed": found(hooks.pop(number, None), "webhook")}


@api.get("/hooks/<number:int>/deliveries")
def log(number: int) -> Json:
    member()
    return {"deliveries": found(deliveries.get(number), "webhook")}


@request_bin.get("/")
def recent() -> Json:
    return {"caught at /inbox": caught[-20:]}


@request_bin.route("/inbox", "ANY")
def inbox() -> Json:
    body = request.body.read().decode(errors="replace")
    caught.append({"method": request.method, "from": request.remote_addr, "body": body})
    return {"caught": len(caught)}


@keys.hook("before_request")
def api_only() -> None:
    if request.environ["REMOTE_ADDR"] == "127.0.0.1":
        abort(403, "not on the back-end network")


@keys.route("/", "ANY")
def usage() -> Json:
    return {"key service": "POST /lookup with station"}


@keys.post("/lookup")
def lookup() -> Json:
    name = params().get("station", "").upper()
    found(READINGS.get(name), "station")
    return {"station": name, "upload_key": secret("FLAG") if name == "EGX-2" else f"shared-{name.lower()}"}
