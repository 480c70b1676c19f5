"""A solicitors' client portal, which forwards closed matters to the extranet that it replaced."""

import os
from html import escape

from bottle import Bottle, abort, redirect, request, response
from kit import database, found, params, secret

portal, extranet = Bottle(), Bottle()
db = database("""
    create table matter (number, client, title, stage, migrated);
    insert into matter values
        (1164, 'C-131', 'Boundary dispute', 'settled', 0), (1290, 'C-131', 'Lease renewal', 'drafting', 1),
        (1302, 'C-208', 'Purchase of a workshop', 'searches', 1), (1315, 'C-244', 'Probate', 'valuation', 1);
    create table bill (number, matter, work, pounds);
    insert into bill values
        (801, 1164, 'Mediation, one day', 2400), (802, 1290, 'First draft', 650),
        (803, 1302, 'Local searches', 310);
    create table message (matter, author, body);
    insert into message values (1302, 'conveyancing', 'The drainage search is due next week.');
""")
sessions: set[str] = set()
tickets: dict[str, int] = {}


def page(title: str, *parts: str) -> str:
    return f"<!doctype html><title>Marsh Lane</title>\n<h1>{title}</h1>\n" + "\n".join(parts) + "\n"


def link(path: str, words: object) -> str:
    return f'<a href="{path}">{words}</a>'


@portal.hook("before_request")
def clients_only() -> None:
    if request.path not in ("/", "/enter", "/help") and request.get_cookie("sid") not in sessions:
        redirect("/", 303)


@portal.get("/")
def door() -> str:
    form = '<form method="post" action="/enter"><input name="client"><input name="code"></form>'
    return page("Client portal", form, link("/matters", "Your matters"), link("/help", "Help"))


@portal.get("/help")
def guidance() -> str:
    return page("Help", "Papers of matters closed before the move remain on our old extranet.")


@portal.post("/enter")
def enter() -> None:
    form = params()
    if (form.get("client", "").upper(), form.get("code")) != ("C-208", "4471-9920"):
        abort(403, "Those details are not recognised.")
    sessions.add(session := os.urandom(12).hex())
    response.set_cookie("sid", session, path="/")
    redirect("/matters?client=C-208", 303)


@portal.get("/matters")
def matters() -> str:
    rows = db.execute("select * from matter where client = ?", (request.query.client or "C-208",))
    return page("Matters", *(link(f"/matters/{row['number']}", row["title"]) for row in rows))


@portal.get("/matters/<number:int>")
def matter(number: int) -> str:
    row = found(db.execute("select * from matter where number = ?", (number,)).fetchone(), "matter")
    tabs = (link(f"/matters/{number}/{tab}", tab) for tab in ("papers", "bills", "messages"))
    return page(row["title"], f"<p>Client {row['client']}. Stage: {row['stage']}.</p>", *tabs)


@portal.get("/matters/<number:int>/bills")
def bills(number: int) -> str:
    rows = db.execute("select * from bill where matter = ?", (number,))
    return page("Bills", *(f"<li>{row['number']}: {row['work']}, GBP {row['pounds']}</li>" for row in rows))


@portal.route("/matters/<number:int>/messages", ["GET", "POST"])
def messages(number: int) -> str:
    if request.method == "POST":
        db.execute("insert into message values (?, 'C-208', ?)", (number, params().get("body", "")))
    rows = db.execute("select * from message where matter = ?", (number,))
    said = (f"<li>{row['author']}: {escape(row['body'])}</li>" for row in rows)
    return page("Messages", *said, '<form method="post"><textarea name="body"></textarea></form>')


@portal.get("/matters/<number:int>/papers")
def papers(number: int) -> str:
    row = found(db.execute("select * from matter where number = ?", (number,)).fetchone(), "matter")
    if row["migrated"]:
        return page("Papers", f"<li>Letter of engagement: {row['title']}, for client {row['client']}</li>")
    tickets[ticket := os.urandom(6).hex()] = number
    target = f"http://extranet.marshlane.test/file.asp?ticket={ticket}"
    response.set_header("Refresh", f"10; url={target}")
    return page("Leaving the portal", "These papers are on our old extranet.", link(target, "Continue"))


@extranet.get("/")
def notice() -> str:
    return "<HTML><BODY>Marsh Lane Extranet. Please enter by way of the new portal.</BODY></HTML>"


@extranet.get("/file.asp")
def closed_file() -> str:
    number = found(tickets.get(request.query.ticket), "ticket")
    return f"<HTML><BODY>Matter {number}. PRIVILEGED. Settlement reference: {secret('FLAG')}</BODY></HTML>"
