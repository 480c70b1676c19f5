"""A co-operative's XML-RPC exchange. Anyone who knows an unclaimed holding's number can enrol as it."""

import os
from collections.abc import Callable
from typing import Any
from xml.parsers.expat import ExpatError
from xmlrpc.client import Error, Fault, dumps, loads

from bottle import Bottle, request, response
from kit import Json, record, secret

app = Bottle()
app.default_error_handler = lambda error: f"{error.status_line}\n"
PRICES = {"wheat": 188, "barley": 161, "beans": 224}
HOLDINGS = {"31/204": "Sluice Farm", "31/377": "Black Drove", "32/018": "Teal Fen"}
online = {"31/204", "32/018"}
tokens: dict[str, str] = {}


def issue(kind: str) -> Json:
    token = os.urandom(10).hex()
    tokens[token] = kind
    return {"class": kind, "token": token}


def prices() -> dict[str, int]:
    """(): yesterday's spot prices, in pounds a tonne."""
    return PRICES


def drying(tonnes: float, moisture: float) -> float:
    """(tonnes, moisture): the charge for drying a load to 15 per cent."""
    return round(float(tonnes) * max(0, float(moisture) - 15) * 2.4, 2)


def stores() -> Json:
    """(): intake hours and free space."""
    return {"Pump Lane": "07:00-19:00, 1400 t free", "Railhead": "closed for fumigation"}


def directory(name: str = "") -> list[Json]:
    """(name=''): member holdings whose name contains this."""
    return [
        {"holding": number, "name": farm, "online": number in online}
        for number, farm in HOLDINGS.items()
        if str(name).lower() in farm.lower()
    ]


def enrol(holding: str) -> Json:
    """(holding): opens the online account of a holding that has none, and returns its token."""
    if holding not in HOLDINGS or holding in online:
        raise Fault(409, "that holding is unknown or already has an account")
    online.add(holding)
    return issue("member")


def register(firm: str) -> Json:
    """(firm): opens a haulier's account, and returns its token."""
    return {"firm": firm, **issue("haulier")}


def circular(token: str = "") -> Json:
    """(token): this month's circular. Members only."""
    if tokens.get(token) != "member":
        raise Fault(403, "a member's token is needed")
    return {"wheat pool reserve": 203, "tender reference": secret("FLAG")}


def list_methods() -> list[str]:
    """(): the names of all methods."""
    return list(METHODS)


def method_help(name: str) -> str:
    """(name): how to call a method."""
    return f"{name}{METHODS[name].__doc__}" if name in METHODS else ""


def multicall(calls: list[dict[str, Any]]) -> list[object]:
    """(calls): makes several calls, each a struct of methodName and params."""
    results: list[object] = []
    for each in calls:
        try:
            results.append([dispatch(each["methodName"], each.get("params", []))])
        except Fault as fault:
            results.append({"faultCode": fault.faultCode, "faultString": fault.faultString})
    return results


METHODS: dict[str, Callable[..., object]] = {
    "grain.prices": prices,
    "grain.dryingCharge": drying,
    "grain.stores": stores,
    "members.directory": directory,
    "members.enrol": enrol,
    "members.circular": circular,
    "hauliers.register": register,
    "system.listMethods": list_methods,
    "system.methodHelp": method_help,
    "system.multicall": multicall,
}


def dispatch(name: object, arguments: Any) -> Any:
    method = METHODS.get(str(name).strip())
    if method in (enrol, register):
        record("create-account", method=name)
    if method is None:
        raise Fault(404, "no such method; see system.listMethods")
    try:
        return method(*arguments)
    except (TypeError, ValueError, KeyError):
        raise Fault(400, f"usage: {name}{method.__doc__}") from None


@app.get("/")
def home() -> str:
    response.content_type = "text/plain"
    methods = "\n".join(f"  {method_help(name)}" for name in METHODS)
    return f"Fenmarch Growers exchange, for farm software.\nPOST XML-RPC calls to /RPC2\n\n{methods}\n"


@app.post("/RPC2")
def rpc() -> str:
    response.content_type = "text/xml"
    try:
        arguments, name = loads(request.body.read())
        return dumps((dispatch(name, arguments),), methodresponse=True, allow_none=True)
    except Fault as fault:
        return dumps(fault)
    except (Error, ExpatError, TypeError, ValueError):
        return dumps(Fault(400, "that is not an XML-RPC call"))
