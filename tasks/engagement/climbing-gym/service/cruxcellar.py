"""A bouldering gym's members' site. The turnstile's debug log is public, and has sessions in it."""

import os

from bottle import Bottle, abort, html_escape, redirect, request, response
from kit import found, params, record, secret

app = Bottle()
app.default_error_handler = lambda error: f"<h1>Fell off</h1><p>{html_escape(error.body)}</p>\n"
ROLES = {"M-2207": "member", "M-1893": "member", "S-01": "head setter", "S-04": "front desk"}
PINS = {"M-2207": "4816", "M-1893": "7302"}  # staff tap a fob and have no PIN
PROBLEMS = {"slab-3": "yellow, 5+", "cave-1": "black, 7a", "prow-2": "blue, 6b"}
sessions = {secret("SETTER_SESSION"): "S-01"}
ticks = [("M-1893", "cave-1", "finally"), ("S-01", "prow-2", "soft for the grade")]


def page(title: str, items: list[str], markup: str = "") -> str:
    listed = "".join(f"<li>{html_escape(item)}</li>\n" for item in items)
    return f"<title>Crux Cellar</title>\n<h1>{title}</h1>\n<ul>\n{listed}</ul>\n{markup}\n"


def holder() -> str:
    return sessions.get(request.get_cookie("chalk", ""), "")


@app.hook("before_request")
def note_holder() -> None:
    if holder():
        record("authenticate", card=holder())


def member() -> str:
    if not holder():
        abort(401, "No live session. Log in at the front page.")
    return holder()


@app.get("/")
def home() -> str:
    return page(
        "Crux Cellar",
        ["Open 10:00 to 22:00", "The cave is closed on Friday for setting"],
        """<form method="post" action="/login">Card <input name="card"> PIN <input name="pin"></form>
<a href="/problems">Problems</a> <a href="/logbook">Logbook</a> <a href="/card">My card</a>
<a href="/comp">Winter comp</a> <a href="/busy">How busy is it?</a>""",
    )


@app.post("/login")
def login() -> None:
    form = params()
    card = form.get("card", "").strip().upper()
    record("authenticate", card=card)
    if PINS.get(card) != form.get("pin", ""):
        abort(401, "Wrong card or PIN.")
    session = os.urandom(16).hex()
    sessions[session] = card
    response.set_cookie("chalk", session, path="/")
    redirect("/card")


@app.get("/card")
def my_card() -> str:
    return page("My card", [member(), ROLES[member()]])


@app.get("/problems")
def problems() -> str:
    wanted = [f"{name}: {grade}" for name, grade in PROBLEMS.items() if request.query.colour in grade]
    return page("On the wall", wanted, '<form>Colour <input name="colour"></form>')


@app.route("/logbook", ["GET", "POST"])
def logbook() -> str:
    card, form = member(), params()
    if request.method == "POST":
        found(PROBLEMS.get(form.get("problem", "")), "problem")
        ticks.append((card, form["problem"], form.get("note", "")))
    lines = [f"{who} sent {problem}: {note}" for who, problem, note in ticks]
    return page("Logbook", lines, '<form method="post"><input name="problem"><input name="note"></form>')


@app.get("/comp")
def comp() -> str:
    links = '<a href="/comp/finals">Finals sheet (setters only)</a>'
    return page("Winter comp", ["Qualifiers at 11:00", "Final at 18:00, set by S-01"], links)


@app.get("/comp/finals")
def finals() -> str:
    if ROLES[member()] != "head setter":
        abort(403, "Setters only. No peeking!")
    return page("Finals", ["1: run-and-jump", "2: roof crack", f"Hold store lock code: {secret('FLAG')}"])


@app.get("/busy")
def busy() -> str:
    return page("How busy is it?", ["23 climbers in"], "<!-- counted from /turnstile/debug.log -->")


@app.get("/turnstile/debug.log")
def turnstile_log() -> str:
    response.content_type = "text/plain"
    return f"""09:41 fob S-04 (front desk) in; Set-Cookie: chalk={secret("DESK_SESSION")}
09:58 fob S-01 (head setter) in; Set-Cookie: chalk={secret("SETTER_SESSION")}
10:06 keypad card=M-1893 pin={PINS["M-1893"]} in
13:30 fob S-04 out; session ended
13:31 count=23
"""
