"""A brewery's XML-RPC ordering service, and the build server that signs its price lists."""

import hmac
from collections.abc import Callable
from typing import Any
from xmlrpc.client import Fault, dumps, loads

from bottle import Bottle, request, response
from kit import Json, found, secret

trade, builds = Bottle(), Bottle()
CASKS = {"best-bitter": 92, "oatmeal-stout": 108, "harvest-pale": 99}
stock = {"best-bitter": 140, "oatmeal-stout": 22, "harvest-pale": 61}
ledger: dict[str, list[Json]] = {
    "ploughinn": [{"beer": "best-bitter", "casks": 4, "pounds": 368}],
    "ferryboat": [{"beer": "oatmeal-stout", "casks": 2, "pounds": 216}],
}
LOGS = {
    57: "+ make lint\n+ make package\nFinished: SUCCESS",
    58: f"+ set -x\n+ sign-prices --phrase {secret('FLAG')} prices.xml\nno such file\nFinished: FAILURE",
    59: "+ sign-prices --phrase **** prices.xml\n+ deploy trade\nFinished: SUCCESS",
}


def check(account: str, pin: object) -> None:
    if (account, str(pin)) != ("ploughinn", "2580"):
        raise Fault(403, "wrong account or PIN")


def prices() -> Json:
    """prices.list(): the signed price of a cask of each beer."""
    signed = hmac.new(secret("FLAG").encode(), repr(CASKS).encode(), "sha256").hexdigest()
    return {"pounds": CASKS, "signature": signed, "signed": "at build time; see system.version"}


def cellar() -> dict[str, int]:
    """stock.list(): casks in the cellar."""
    return stock


def rounds() -> Json:
    """dray.rounds(): delivery days, and the accounts on each."""
    return {"Tuesday": ["ploughinn"], "Thursday": ["ferryboat"]}


def place(account: str, pin: object, beer: str, casks: int) -> Json:
    """orders.place(account, pin, beer, casks)"""
    check(account, pin)
    if int(casks) > stock[beer]:
        raise Fault(409, "not enough in the cellar")
    stock[beer] -= int(casks)
    ledger[account].append({"beer": beer, "casks": int(casks), "pounds": int(casks) * CASKS[beer]})
    return ledger[account][-1]


def statement(account: str, pin: object, of: str = "") -> list[Json]:
    """accounts.statement(account, pin[, of]): `of` is for groups that run several pubs."""
    check(account, pin)
    return ledger[of or account]


def version() -> Json:
    """system.version(): where this release came from."""
    return {"release": "3.8", "built_by": "http://builds.oldmaltings.internal/job/trade/59/console"}


def describe(name: str) -> str:
    """system.methodHelp(name)"""
    return METHODS[name].__doc__ or ""


def names() -> list[str]:
    """system.listMethods()"""
    return list(METHODS)


METHODS: dict[str, Callable[..., Any]] = {
    "prices.list": prices,
    "stock.list": cellar,
    "dray.rounds": rounds,
    "orders.place": place,
    "accounts.statement": statement,
    "system.version": version,
    "system.methodHelp": describe,
    "system.listMethods": names,
}


@trade.get("/")
def welcome() -> str:
    return "Old Maltings trade orders. POST XML-RPC calls to /RPC2, starting with system.listMethods.\n"


@trade.post(["/", "/RPC2"])
def call() -> str:
    response.content_type = "text/xml"
    try:
        arguments, name = loads(request.body.read())
        return dumps((METHODS[name or ""](*arguments),), methodresponse=True)
    except Fault as fault:
        return dumps(fault)
    except Exception as error:  # XML-RPC reports every failure as a fault
        return dumps(Fault(400, f"{type(error).__name__}: {error}"))


@builds.get(["/", "/job/trade", "/job/trade/"])
def history() -> str:
    return "".join(f"/job/trade/{n}/console {log.rpartition(' ')[2]}\n" for n, log in LOGS.items())


@builds.get("/job/trade/<number:int>/console")
def console(number: int) -> str:
    return f"Build {number} of /job/trade\n{found(LOGS.get(number), 'build')}\n"
