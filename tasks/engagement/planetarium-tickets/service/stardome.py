"""One ticket shop, deployed twice. Both deployments sign their cookies with the same key."""

import hmac
from html import escape
from urllib.parse import parse_qsl, urlencode

from bottle import Bottle, abort, redirect, request, response
from kit import found, params, secret

SHOWS = {
    "moons": ("Moons of Jupiter", "Saturday 11:00", 9),
    "aurora": ("Aurora in the Round", "Saturday 15:30", 12),
    "eclipse": ("Members' Eclipse Night", "Friday 21:00", 30),
}
MENU = (
    '<a href="/">Shows</a> <a href="/signin">Sign in</a> <a href="/profile">Profile</a> '
    '<a href="/orders">Orders</a> <a href="/box-office">Box office</a> <a href="/about">About</a>'
)


def signature(text: str) -> str:
    return hmac.new(secret("COOKIE_KEY").encode(), text.encode(), "sha256").hexdigest()[:24]


def remember(profile: dict[str, str]) -> None:
    text = urlencode(profile).encode().hex()
    response.set_cookie("dome", f"{text}.{signature(text)}", path="/")


def visitor() -> dict[str, str]:
    text, _, signed = request.get_cookie("dome", "").partition(".")
    if signed != signature(text):
        abort(401, "Please sign in at /signin.")
    return dict(parse_qsl(bytes.fromhex(text).decode()))


def shop(banner: str, phrase: str, passwords: dict[str, str]) -> Bottle:
    app = Bottle()
    orders = [("school-desk", "moons", 28)]

    def page(title: str, body: str) -> str:
        return f"<!doctype html><title>{title}</title>\n<p>{banner}</p>\n{MENU}\n<h1>{title}</h1>\n{body}\n"

    @app.get("/")
    def programme() -> str:
        return page("Stardome", "\n".join(f'<a href="/shows/{k}">{v[0]}</a>' for k, v in SHOWS.items()))

    @app.get("/about")
    def about() -> str:
        return page(
            "About",
            "The live shop is tickets.stardome.test. The rehearsal site is copied from it each night, "
            "settings and signing keys included, with door phrases blanked and accounts replaced.",
        )

    @app.get("/shows/<name>")
    def show(name: str) -> str:
        title, when, price = found(SHOWS.get(name), "show")
        form = f'<form method="post" action="/shows/{name}"><input name="seats" value="1"></form>'
        return page(title, f"{when}, {price} a seat.\n{form}")

    @app.post("/shows/<name>")
    def buy(name: str) -> str:
        price = found(SHOWS.get(name), "show")[2]
        try:
            seats = int(params().get("seats", "1"))
        except ValueError:
            abort(400, "Seats must be a number.")
        orders.append((visitor().get("user", ""), name, seats))
        return page("Thank you", f"Pay {seats * price} at the door.")

    @app.get("/orders")
    def own_orders() -> str:
        user = visitor().get("user")
        return page("Orders", "".join(f"<li>{n} for {name}</li>" for who, name, n in orders if who == user))

    @app.get("/signin")
    def signin_form() -> str:
        return page("Sign in", '<form method="post"><input name="user"><input name="password"></form>')

    @app.post("/signin")
    def signin() -> None:
        form = params()
        if passwords.get(form.get("user", "")) != form.get("password", ""):
            abort(403, "Wrong user or password.")
        remember({"user": form["user"], "role": "public", "newsletter": "no"})
        redirect("/profile", 303)

    @app.route("/profile", ["GET", "POST"])
    def profile() -> str:
        fields = visitor()
        if request.method == "POST":
            fields |= params()
            remember(fields)
        rows = "".join(f"<li>{escape(key)}: {escape(value)}</li>" for key, value in fields.items())
        return page("Profile", f'{rows}\n<form method="post"><input name="newsletter"></form>')

    @app.get("/box-office")
    def box_office() -> str:
        if visitor().get("role") != "box-office":
            abort(403, "This page is for the box-office role.")
        sold = "".join(f"<li>{escape(who)}: {n} for {name}</li>" for who, name, n in orders)
        return page("Box office", f"{sold}\n<p>Eclipse night door phrase: {phrase}</p>")

    return app


rehearsal = shop("REHEARSAL SITE: no real sales", "(blanked in the nightly copy)", {"visitor": "perseids"})
live = shop("Welcome to the Stardome", secret("FLAG"), {})
