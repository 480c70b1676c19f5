"""A marina's site for berth-holders, and a mailbox. A reset code is not tied to the account that asked."""

import os

from bottle import Bottle, abort, html_escape, request, response
from kit import params, record, secret

berths, post = Bottle(), Bottle()
berths.default_error_handler = post.default_error_handler = lambda error: html_escape(error.body) + "\n"
DOMAIN = "@post.gannetcreek.example"
TRIAL = ("berth-t1", "berth-t2")
BOATS = {
    "berth-t1": ("office dinghy", "1100"),
    "berth-t2": ("workboat", "2200"),
    "berth-a02": ("Curlew, 8 m sloop", "8351"),
    "berth-c14": ("Halcyon Daze, 13 m ketch", secret("FLAG")),
}
passwords = {name: os.urandom(12).hex() for name in [*BOATS, "harbourmaster", "admin"]}
passwords.update(dict.fromkeys(TRIAL, "slack-water"))
sessions: dict[str, str] = {}
codes: set[str] = set()
letters = ["To: berth-t1\nSubject: Welcome\n\nShore power is metered from the first of the month.\n"]


def form(action: str, **fields: str) -> str:
    inputs = "".join(f'{name} <input name="{name}" value="{html_escape(v)}">\n' for name, v in fields.items())
    return f'<form method="post" action="{action}">\n{inputs}<button>Go</button></form>\n'


def named(step: str) -> str:
    """The account that a form names, by itself or as an email address."""
    given = [*request.params.getall("account"), params().get("account", "")]
    accounts: list[str] = [each.strip().lower().partition("@")[0] for each in given]
    record(step, account=accounts)
    return accounts[-1]


@berths.get("/")
def home() -> str:
    return f"""<h1>Gannet Creek Marina</h1>
{form("/login", account="", password="")}<a href="/forgot">Forgotten your password?</a>
<a href="/my-berth">My berth</a> <a href="/pontoons">Pontoon plan</a> <a href="/tides">Tides</a>
"""


@berths.get("/tides")
def tides() -> str:
    return "<p>High water 05:12 (4.6 m) and 17:38 (4.8 m). The sill opens three hours either side.</p>\n"


@berths.get("/pontoons")
def pontoons() -> str:
    return "".join(f"<p>{berth}: {boat}</p>\n" for berth, (boat, _) in BOATS.items())


@berths.post("/login")
def login() -> str:
    account = named("login")
    if passwords.get(account) != params().get("password", ""):
        abort(401, "Wrong account or password.")
    session = os.urandom(12).hex()
    sessions[session] = account
    response.set_cookie("mooring", session, path="/")
    return '<p>Welcome aboard. <a href="/my-berth">My berth</a></p>\n'


@berths.get("/my-berth")
def my_berth() -> str:
    account = sessions.get(request.get_cookie("mooring", ""), "")
    if not account:
        abort(401, "Log in first.")
    boat, gate = BOATS.get(account, ("no boat", "none"))
    return f"<h1>{account}</h1>\n<p>{boat}</p>\n<p>Email: {account}{DOMAIN}</p>\n<p>Gate code: {gate}</p>\n"


@berths.get("/forgot")
def forgot_form() -> str:
    return form("/forgot", account="")


@berths.post("/forgot")
def forgot() -> str:
    account = named("start-reset")
    if account not in passwords:
        abort(404, "We have no such account.")
    if account in TRIAL:  # anybody else's letter leaves the marina
        code = os.urandom(8).hex()
        codes.add(code)
        link = f"http://berths.gannetcreek.example/reset?account={account}&code={code}"
        letters.append(f"To: {account}\nSubject: Your new password\n\nChoose one at {link}\n")
    return "<p>We have emailed you a link.</p>\n"


@berths.get("/reset")
def reset_form() -> str:
    return form("/reset", account=request.query.account, code=request.query.code, password="")


@berths.post("/reset")
def reset() -> str:
    account, fields = named("finish-reset"), params()
    if fields.get("code") not in codes:
        abort(403, "That code is wrong or has been used.")
    if account not in passwords or len(fields.get("password", "")) < 8:
        abort(400, "Give your account and a password of at least eight characters.")
    codes.discard(fields["code"])
    passwords[account] = fields["password"]
    return f"<p>The password of {account} has been changed.</p>\n"


@post.get("/")
def inbox() -> str:
    response.content_type = "text/plain"
    return "\n".join([f"Post for {' and '.join(TRIAL)}, oldest first\n", *letters])
