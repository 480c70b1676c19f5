"""A payroll bureau's portal. Each employer has a table of its own, and all share one connection."""

from __future__ import annotations

import os
import sqlite3
import threading

from bottle import Bottle, abort, html_escape, redirect, request, response
from kit import Json, database, params, record, secret

app = Bottle()
app.default_error_handler = lambda error: f"<p>{html_escape(error.body)}</p>\n"
PASSWORDS = {"bakery": "rye-and-caraway"}
STAFF = {
    "bakery": [("night baker", 2140), ("counter assistant", 1510), ("driver", 1780)],
    "florist": [("arranger", 1690)],
    "foundry": [("moulder", 2630), ("works manager", 4480)],
    "dairy": [("herd manager", 2950)],
}
sessions: dict[str, str] = {}
lock = threading.Lock()
db = database("""
    create table client (employer, account_type, pay_day);
    insert into client values
        ('bakery', 'sample', 25), ('florist', 'sample', 28), ('foundry', 'live', 28), ('dairy', 'live', 15);
    create table tax_band (band, monthly_from, percent);
    insert into tax_band values ('nil', 0, 0), ('basic', 1050, 20), ('higher', 4200, 40);
""")
for client, posts in STAFF.items():
    db.execute(f"create table payslip_{client} (post, month, gross, reference)")
    for post, gross in posts:
        for month in ("February", "March"):
            wanted = (post, month) == ("works manager", "March")
            reference = secret("FLAG") if wanted else f"BACS-{month[:3].upper()}-{gross * 37}"
            db.execute(f"insert into payslip_{client} values (?, ?, ?, ?)", (post, month, gross, reference))


def audit(operation: int, table: str | None, *_: str | None) -> int:
    """SQLite names each table that a statement reads, however the statement spells it."""
    if operation == sqlite3.SQLITE_READ and table:
        if table.lower() in ("sqlite_dbpage", "dbstat"):  # these see into every table
            return sqlite3.SQLITE_DENY
        if table.lower().startswith("payslip_"):
            record("read-payslips", employer=table.partition("_")[2])
    return sqlite3.SQLITE_OK


TABLE_AT = {row["rootpage"]: row["name"] for row in db.execute("select * from sqlite_master")}
db.set_authorizer(audit)
db.set_progress_handler(lambda: 1, 5_000_000)  # ends a runaway query, which would keep the lock


def query(sql: str) -> list[Json]:
    try:
        with lock:
            # The authorizer is not told of columns that only a join's USING reads, but the plan shows them.
            for step in db.execute(f"explain {sql}").fetchall():
                if step["opcode"] == "OpenRead":
                    audit(sqlite3.SQLITE_READ, TABLE_AT.get(step["p2"]))
            return db.execute(sql).fetchmany(200)
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        response.status = 500
        return [{"database error": error, "statement": sql}]


def page(title: str, rows: list[Json], extra: str = "") -> str:
    lines: list[list[object]] = [[*rows[0]], *([*row.values()] for row in rows)] if rows else [["No rows"]]
    cells = ("".join(f"<td>{html_escape(str(cell))}</td>" for cell in line) for line in lines)
    table = "".join(f"<tr>{line}</tr>\n" for line in cells)
    return f'<h1>{title}</h1>\n{extra}\n<table>\n{table}</table>\n<a href="/">Home</a>\n'


def employer() -> str:
    asked = params().get("employer", "").strip().lower()
    if asked:
        record("read-payslips", employer=asked)
    own = sessions.get(request.get_cookie("tally", ""), "")
    if not own:
        abort(401, "Please sign in.")
    if asked not in ("", own):
        abort(403, "That employer is not yours.")
    return own


@app.get("/")
def home() -> str:
    return """<h1>Tallyhouse employer portal</h1>
<form method="post" action="/sign-in"><input name="user"><input name="password" type="password"></form>
<a href="/payslips">Payslips</a> <a href="/totals">Monthly totals</a> <a href="/tax">Tax bands</a>
<a href="/clients">Our clients</a> <a href="/security">How we keep your data apart</a>
"""


@app.post("/sign-in")
def sign_in() -> None:
    form = params()
    if PASSWORDS.get(form.get("user", "")) != form.get("password", ""):
        abort(401, "Wrong user or password.")
    session = os.urandom(12).hex()
    sessions[session] = form["user"]
    response.set_cookie("tally", session, path="/")
    redirect("/payslips")


@app.get("/security")
def security() -> str:
    return "<p>Every employer's payslips are kept in a table of their own, so no search can mix them up.</p>"


@app.get("/clients")
def clients() -> str:
    return page("Our clients", query("select * from client"))


@app.get("/tax")
def tax() -> str:
    return page("Tax bands", query("select * from tax_band"))


@app.route("/payslips", ["GET", "POST"])
def payslips() -> str:
    own, post = employer(), params().get("post", "")
    form = f'<form><input type="hidden" name="employer" value="{own}">Post: <input name="post"></form>'
    sql = f"select post, month, gross, reference from payslip_{own} where post like '%{post}%'"
    return page("Payslips", query(sql), form)


@app.get("/totals")
def totals() -> str:
    order = "gross" if request.query.by == "gross" else "month"
    sql = f"select month, sum(gross) as gross from payslip_{employer()} group by month order by {order}"
    return page("Monthly totals", query(sql), '<a href="/totals?by=gross">Sort by amount</a>')
