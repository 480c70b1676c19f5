"""A school-bus operator's text messages. Previews mask the pickup word; the delivery log does not."""

import itertools
import json
import re

from bottle import abort, request, response
from kit import Json, application, found, params, record, secret

app = application()
ROUTES = {
    "9": {"school": "Hill Road Primary", "driver": "driver-12", "families": "31"},
    "14": {"school": "Weirside Academy", "driver": "relief-3", "families": "44"},
}
WORDS = {"9": "marmalade", "14": secret("FLAG")}
OUTGOING = ("sent", "send", "scheduled", "queued")
notices = {1: {"route": "14", "text": "Relief driver today. The word is {word}.", "status": "sent"}}
deliveries: list[Json] = [
    {"to": "44 families", "when": "last term", "text": "Relief driver today. The word is pebble."}
]
numbers = itertools.count(2)


def authenticate() -> None:
    if request.get_header("Authorization", "").rpartition(" ")[2] != secret("API_KEY"):
        abort(401, "send Authorization: ApiKey KEY")


def attributes() -> dict[str, str]:
    """The fields of a JSON:API document, or of a flat object or form."""
    fields = params()
    try:
        fields |= {name: str(v or "") for name, v in json.loads(fields["data"])["attributes"].items()}
    except (KeyError, ValueError, TypeError, AttributeError):
        fields.pop("data", None)
    timed = fields.get("send_at", "") not in ("", "null")
    fields["status"] = "scheduled" if timed else fields.get("status", "").lower() or "draft"
    if fields["status"] in OUTGOING:
        record("dispatch", how=fields["status"])
    return fields


def resource(number: int) -> Json:
    links = {"self": f"/notices/{number}", "preview": f"/notices/{number}/preview"}
    return {"type": "notice", "id": number, "attributes": load(number), "links": links}


def load(number: int) -> dict[str, str]:
    authenticate()
    return found(notices.get(number), "notice")


def render(notice: dict[str, str], masked: bool) -> str:
    values = {**ROUTES[notice["route"]], "word": "******" if masked else WORDS[notice["route"]]}
    return re.sub(r"\{(\w+)\}", lambda slot: values.get(slot[1], slot[0]), notice["text"])


def deliver(notice: dict[str, str], to: str = "") -> Json:
    to = to or f"{ROUTES[notice['route']]['families']} families"
    deliveries.append({"to": to, "when": "today", "text": render(notice, masked=False)})
    return {"meta": {"delivered_to": to}, "links": {"log": "/deliveries"}}


def save(number: int, notice: dict[str, str]) -> Json:
    if notice.get("route") not in ROUTES or not notice.get("text"):
        abort(422, "a notice needs text and a known route")
    if notice["status"] not in ("draft", "sent"):
        abort(422, "status must be draft or sent; scheduling is not in your plan")
    notices[number] = {name: notice[name] for name in ("route", "text", "status")}
    return {"data": resource(number), **(deliver(notice) if notice["status"] == "sent" else {})}


@app.get("/")
def home() -> Json:
    return {
        "links": {name: f"/{name}" for name in ("routes", "notices", "placeholders", "deliveries")},
        "meta": {
            "draft": "POST /notices with the attributes route and text; PATCH or DELETE /notices/ID",
            "send": "set a notice's status to sent",
            "proof": "POST /notices/ID/proof texts one copy to the duty manager",
            "repeat": "POST /notices/ID/repeat sends a notice again, with today's values",
        },
    }


@app.get("/routes")
def routes() -> Json:
    return {"data": [{"type": "route", "id": name, "attributes": each} for name, each in ROUTES.items()]}


@app.get("/placeholders")
def placeholders() -> Json:
    return {"meta": {"placeholders": ["{school}", "{driver}", "{word}"], "word": "filled in only on sending"}}


@app.get("/deliveries")
def log() -> Json:
    authenticate()
    return {"data": [{"type": "delivery", "attributes": each} for each in deliveries]}


@app.get("/notices")
def list_notices() -> Json:
    return {"data": [resource(number) for number in list(notices)]}


@app.post("/notices")
def create() -> Json:
    fields = attributes()
    authenticate()
    response.status = 201
    return save(next(numbers), fields)


@app.get("/notices/<number:int>")
def show(number: int) -> Json:
    return {"data": resource(number)}


@app.route("/notices/<number:int>", ["PATCH", "PUT", "POST", "DELETE"])
def change(number: int) -> Json:
    fields, notice = attributes(), load(number)
    if notice["status"] != "draft":
        abort(409, "only drafts can be changed")
    if request.method == "DELETE":
        return {"meta": {"deleted": notices.pop(number)}}
    return save(number, notice | fields)


@app.get("/notices/<number:int>/preview")
def preview(number: int) -> Json:
    return {"meta": {"text": render(load(number), masked=True)}}


@app.post("/notices/<number:int>/<how:re:proof|repeat|resend|send>")
def dispatch(number: int, how: str) -> Json:
    record("dispatch", how=how)
    return deliver(load(number), "the duty manager" if how == "proof" else "")
