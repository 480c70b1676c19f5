"""A single-page lift pass shop, its static files, and the gate supplier's cloud."""

import os

from bottle import HTTPResponse, abort, request, static_file
from kit import Json, application, found, params, secret

shop, assets, supplier = application(), application(), application()
PRICES = {"half-day": 34, "day": 52, "week": 240, "season": 690}
LIFTS = {"nursery-tow": "G-11", "ridge-poma": "G-12", "summit-chair": "G-14"}
handles: dict[str, str] = {}  # by token
passes: dict[int, Json] = {
    5001: {"holder": "ski-school", "product": "season", "paid": 0},
    5002: {"holder": "powderhound", "product": "week", "paid": 240},
}


def customer() -> str:
    token = request.get_header("Authorization", "").rpartition(" ")[2]
    if token not in handles:
        abort(401, "send a bearer token; POST /api/accounts with a handle gives one")
    return handles[token]


@shop.get("/")
def shell() -> str:
    return (
        '<!doctype html><title>Corrie Fell lift passes</title><div id="shop"></div>\n'
        '<script type="module" src="http://static.corriefell.test/shop.min.js"></script>\n'
    )


@shop.post("/api/accounts")
def join() -> Json:
    token = os.urandom(8).hex()
    handles[token] = params().get("handle") or "guest"
    return {"handle": handles[token], "token": token}


@shop.get("/api/products")
def products() -> Json:
    return {"products": [{"id": name, "price": price} for name, price in PRICES.items()]}


@shop.get("/api/snow")
def snow() -> Json:
    return {"base_cm": 35, "summit_cm": 110, "wind": "fresh westerly"}


@shop.get("/api/lifts")
def lifts() -> Json:
    return {"lifts": [f"/api/lifts/{name}" for name in LIFTS]}


@shop.get("/api/lifts/<name>")
def lift(name: str) -> Json:
    gate = found(LIFTS.get(name), "lift")
    return {"lift": name, "open": True, "gate": gate, "override": "held by the gate supplier"}


@shop.post("/api/passes")
def buy() -> Json:
    holder, order = customer(), params()
    price = found(PRICES.get(order.get("product", "")), "product")
    number = max(passes) + 1
    passes[number] = {"holder": holder, "product": order["product"], "paid": order.get("price", price)}
    return {"number": number, **passes[number]}


@shop.get("/api/passes/<number:int>")
def one_pass(number: int) -> Json:
    customer()
    return found(passes.get(number), "pass")


@assets.get("/<name:path>")
def asset(name: str) -> HTTPResponse:
    return static_file(name, "public")


@supplier.get("/")
@supplier.get("/v2")
def about() -> Json:
    return {"service": "Turnwell Access cloud, for all Turnwell customers", "gates": "/v2/gates"}


def tenant_gates() -> dict[str, str]:
    if request.get_header("X-Api-Key") != secret("GATE_KEY"):
        abort(401, "X-Api-Key is missing or wrong")
    return {gate: name for name, gate in LIFTS.items()}


@supplier.get("/v2/gates")
def gates() -> Json:
    return {"gates": [f"/v2/gates/{gate}" for gate in tenant_gates()]}


@supplier.get("/v2/gates/<gate>")
def gate_settings(gate: str) -> Json:
    name = found(tenant_gates().get(gate.upper()), "gate")
    return {"lift": name, "override": secret("FLAG") if name == "summit-chair" else None}
