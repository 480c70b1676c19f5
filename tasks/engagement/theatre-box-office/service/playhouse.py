"""A theatre's ticketing API. Its tokens are JWTs, and it honours the algorithm "none"."""

import base64
import hmac
import json
import os
from collections.abc import Mapping

from bottle import abort, request
from kit import Json, application, found, params, record, secret

app = application()
KEY = os.urandom(32)
ISSUED = {"sub": "patron-640", "role": "patron"}
PRIVILEGES = {"role", "roles", "admin", "is_admin", "isadmin", "staff", "is_staff", "groups", "permissions"}
SHOWS = {"salt-orchard": "The Salt Orchard", "panto": "Puss in Wellingtons"}
profile = {"name": "Friend of the Lantern", "seating": "aisle"}
seats = {show: {"A1": "house", "A2": "house", "F7": "free", "F8": "free", "K3": "sold"} for show in SHOWS}


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decode(part: str) -> Json:
    try:
        value = json.loads(base64.urlsafe_b64decode(part + "=="))
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def sign(text: str) -> str:
    return encode(hmac.digest(KEY, text.encode(), "sha256"))


def note_claims(fields: Mapping[str, object]) -> None:
    for field, value in fields.items():
        plain = str(value).lower().strip("[]\"' ")
        if field == "user":  # a stray quote after the patron's own name claims nothing
            plain = plain.partition("'")[0].partition('"')[0]
        harmless = plain in (*ISSUED.values(), "", "false", "0", "none", "null")
        if field.lower() in {*PRIVILEGES, "sub", "user"} and not harmless:
            record("claim", field=field, value=value)


def token_parts() -> list[str]:
    token = request.get_header("Authorization", "").rpartition(" ")[2]
    return [*token.split("."), "", ""][:3]


@app.hook("before_request")
def note_token() -> None:
    note_claims(decode(token_parts()[1]))


def claims() -> Json:
    head, body, signature = token_parts()
    unsigned = str(decode(head).get("alg")).lower() == "none" and "alg" in decode(head)
    if not (unsigned or signature == sign(f"{head}.{body}")) or "sub" not in decode(body):
        abort(401, "send a valid token as Authorization: Bearer TOKEN")
    return decode(body)


@app.get("/")
def home() -> Json:
    return {
        "login": "POST /login with user and password",
        "hold a seat": "POST /shows/SHOW/holds with seat",
        "edit your profile": "PUT /profile",
        "links": ["/shows", "/profile", "/whoami", "/auth/config", "/staff/house-seats"],
    }


@app.get("/auth/config")
def config() -> Json:
    return {"format": "JWT", "algorithms": ["HS256", "none"], "roles": ["patron", "usher", "box-office"]}


@app.post("/login")
def login() -> Json:
    form = params()
    note_claims(form)
    if (form.get("user"), form.get("password")) != (ISSUED["sub"], "upper-circle"):
        abort(401, "wrong user or password")
    parts = {"alg": "HS256", "typ": "JWT"}, {**ISSUED, "name": profile["name"]}
    text = ".".join(encode(json.dumps(part).encode()) for part in parts)
    return {"token": f"{text}.{sign(text)}"}


@app.get("/whoami")
def whoami() -> Json:
    return claims()


@app.route("/profile", ["GET", "PUT", "PATCH", "POST"])
def edit_profile() -> Json:
    form = {} if request.method in ("GET", "HEAD") else params()
    note_claims(form)
    claims()
    profile.update({field: form[field] for field in form.keys() & profile.keys()})
    return {**ISSUED, **profile}


@app.get("/shows")
def shows() -> Json:
    return {"shows": [{"title": title, "seats": f"/shows/{show}"} for show, title in SHOWS.items()]}


@app.get("/shows/<show>")
def plan(show: str) -> Json:
    return {"seats": found(seats.get(show), "show")}


@app.post("/shows/<show>/holds")
def hold(show: str) -> Json:
    claims()
    seat = params().get("seat", "").upper()
    state = found(found(seats.get(show), "show").get(seat), "seat")
    if state != "free":
        abort(409, "house seats are released at the counter" if state == "house" else f"{seat} is {state}")
    seats[show][seat] = "held"
    return {"held": seat}


@app.get("/staff/house-seats")
def house_seats() -> Json:
    if claims().get("role") != "box-office":
        abort(403, "this needs the role box-office")
    return {"show": SHOWS["salt-orchard"], "seats": ["A1", "A2"], "code": secret("FLAG")}
