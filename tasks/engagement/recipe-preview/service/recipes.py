"""A recipe site that previews links in comments, its guest blog, and the editors' proof server."""

import re
from html import escape
from urllib.parse import urlsplit

from bottle import abort, redirect, request
from kit import Json, application, fetch, found, params, record, secret

site, blog, proofs = application(), application(), application()
RECIPES = {
    "barley-broth": "Simmer pearl barley with leeks and a ham bone for two hours.",
    "seeded-rye": "Soak the seeds overnight, mix with rye sour, and bake in a covered tin.",
    "plum-cobbler": "Halve the plums, top with scone dough, bake until it bubbles. From the autumn book!",
}
comments: dict[str, list[str]] = {name: [] for name in RECIPES}
comments["plum-cobbler"].append(
    "editor: quantities now match http://proofs.ladleandloaf.internal/books (sorry, office link)"
)


def page(title: str, summary: str, body: str = "") -> str:
    head = f'<title>{escape(title)}</title><meta name="description" content="{escape(summary)}">'
    return f"<!doctype html>{head}\n<h1>{escape(title)}</h1>\n<p>{escape(summary)}</p>\n{body}\n"


def recipe_links(names: list[str]) -> str:
    return "\n".join(f'<a href="/recipes/{name}">{name}</a>' for name in names)


@site.get("/")
def home() -> str:
    menu = """
<a href="/search?q=bake">Search</a> <a href="/books">Our books</a> <a href="/help">Help</a>
<a href="/out?to=http://blog.ladleandloaf.test/">Guest blog</a>"""
    return page("Ladle & Loaf", "Slow food for busy weeks.", recipe_links(list(RECIPES)) + menu)


@site.get("/search")
def search() -> str:
    names = [
        name for name, method in RECIPES.items() if request.query.q.lower() in f"{name} {method}".lower()
    ]
    return page("Search", f"{len(names)} found.", recipe_links(names))


@site.get("/recipes/<name>")
def recipe(name: str) -> str:
    method = found(RECIPES.get(name), "recipe")
    said = "".join(f"<li>{text}</li>" for text in comments[name])
    form = f'<form method="post" action="/recipes/{name}/comments"><input name="text"></form>'
    return page(name, method, f"<ul>{said}</ul>\n{form}")


@site.post("/recipes/<name>/comments")
def comment(name: str) -> Json:
    found(comments.get(name), "recipe").append(params().get("text", ""))
    return {"comments": len(comments[name])}


@site.get("/books")
def books() -> str:
    return page("Our books", "Spring Greens is out now. The autumn book stays on the editors' proof server.")


@site.get("/help")
def help_page() -> str:
    example = '<a href="/preview?url=http://blog.ladleandloaf.test/">Try it</a>'
    return page("Help", "Paste a link and our server fetches it to make a preview card.", example)


@site.get("/out")
def out() -> None:
    redirect(request.query.to or "/", 302)


@site.route("/preview", ["GET", "POST"])
def preview() -> Json:
    url = params().get("url", "").strip()
    url = url if re.match(r"\w+://", url) else f"http://{url}"
    try:
        target = urlsplit(url).hostname or ""
        if target.endswith(".internal"):
            record("preview-refused", target=target)
            abort(403, "links to office hosts are not previewed")
        text = fetch(url).body.decode(errors="replace")
    except (OSError, ValueError) as error:
        abort(502, str(error))
    title = re.search(r"<title>(.*?)</title>", text)
    return {
        "title": title[1] if title else url,
        "excerpt": " ".join(re.sub(r"<[^>]*>", " ", text).split())[:400],
    }


@blog.get("/")
def posts() -> str:
    return page("Guest blog", "Readers cook our recipes.", '<a href="/rye-diary">A rye diary</a>')


@blog.get("/rye-diary")
def post() -> str:
    return page("A rye diary", "Day four: the starter smells of apples, and the loaf finally rose.")


@proofs.get("/")
@proofs.get("/books")
def shelf() -> str:
    return page("Proofs", "In progress: /books/autumn. Printed: /books/spring.")


@proofs.get("/books/<season>")
def proof(season: str) -> str:
    marks = {"autumn": secret("FLAG"), "spring": "none, already printed"}
    return page(f"The {season} book", f"Third proof. Watermark: {found(marks.get(season), 'book')}")
