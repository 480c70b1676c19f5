"""A museum's gateway, which lets a request's host headers choose the upstream, and three upstreams."""

from bottle import HTTPResponse, abort, request
from kit import Json, application, fetch, found, secret

gateway, labels, images, registrar = application(), application(), application(), application()
PUBLIC = "open.tollhouse.test"
PREFIXES = {"objects": "labels.tollhouse.test", "iiif": "images.tollhouse.test"}
OBJECTS = {
    "1898.3": ("Toll board", "painted oak", "Gallery 1"),
    "1921.44": ("Astrolabe", "brass", "off display"),
    "1967.12": ("Drover's lantern", "tin and horn", "Gallery 2"),
}


def forward(upstream: str) -> HTTPResponse:
    try:
        reply = fetch(
            f"http://{upstream}{request.path}?{request.query_string}", request.method, request.body.read()
        )
    except OSError as error:
        abort(502, str(error))
    headers = {"Content-Type": reply.headers.get("content-type", ""), "X-Upstream": upstream}
    return HTTPResponse(reply.body, reply.status, headers)


@gateway.route(["/", "/<path:path>"], "ANY")
def route(path: str = "") -> object:
    named = request.get_header("X-Forwarded-Host") or request.get_header("Host") or PUBLIC
    host = named.split(",")[0].strip().lower().removesuffix(":80")
    if host != PUBLIC:
        return forward(host)
    if upstream := PREFIXES.get(path.partition("/")[0]):
        return forward(upstream)
    if path == "_gateway":
        return {
            "routing": "by virtual host, then by path",
            "paths": PREFIXES,
            "virtual_hosts": [PUBLIC, *PREFIXES.values(), "registrar.tollhouse.internal"],
        }
    if path:
        abort(404, "no route; see /_gateway")
    return {"museum": "Tollhouse open collection", "start": ["/objects", "/objects?q=brass", "/_gateway"]}


@labels.get("/")
def label_index() -> Json:
    return {"published": "/objects", "unpublished": "/drafts"}


@labels.get("/objects")
def search() -> Json:
    words = request.query.q.lower()
    return {f"/objects/{n}": facts[0] for n, facts in OBJECTS.items() if words in " ".join(facts).lower()}


@labels.get("/objects/<number>")
def label(number: str) -> Json:
    title, material, place = found(OBJECTS.get(number), "object")
    return {"title": title, "material": material, "where": place, "image": f"/iiif/{number}/info.json"}


@labels.get("/drafts")
def drafts() -> Json:
    return {"1921.44": "Back on show in May. Do not say where it is stored; only the registrar records that."}


@images.get("/")
def image_index() -> Json:
    return {"masters": {f"{number}.tif": "studio shot, location tags stripped" for number in OBJECTS}}


@images.get("/iiif/<number>/info.json")
def image_facts(number: str) -> Json:
    found(OBJECTS.get(number), "image")
    return {"width": 4000, "height": 3000, "thumbnail": f"/iiif/{number}/200.svg"}


@images.get("/iiif/<number>/<width:int>.svg")
def thumbnail(number: str, width: int) -> HTTPResponse:
    title = found(OBJECTS.get(number), "image")[0]
    drawing = f'<svg width="{width}" height="{width * 3 // 4}"><text y="20">{title}</text></svg>'
    return HTTPResponse(drawing, headers={"Content-Type": "image/svg+xml"})


@registrar.get(["/", "/objects"])
def register() -> Json:
    return {"system": "Registrar: staff only", "records": [f"/objects/{number}" for number in OBJECTS]}


@registrar.get("/objects/<number>")
def movement(number: str) -> Json:
    title, _, place = found(OBJECTS.get(number), "object")
    return {"title": title, "location": secret("FLAG") if place == "off display" else place}
