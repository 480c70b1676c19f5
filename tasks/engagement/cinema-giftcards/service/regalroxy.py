"""A cinema whose gift cards have serial numbers, a Luhn check digit and no PIN."""

import random
import re
import threading

from bottle import abort
from kit import application, found, params, record, secret

app = application()
FILMS = {"night-ferry": ("The Night Ferry", "18:15", 8), "tin-moon": ("Tin Moon", "20:40", 11)}


def with_check_digit(stem: str) -> str:
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(stem[::-1]))
    return f"{stem}{-total % 10}"


RAFFLE = [with_check_digit(f"7700250{serial:04}") for serial in range(1, 151)]
own = {with_check_digit("77001000001")}
balances = dict.fromkeys(own, 20) | dict.fromkeys(RAFFLE, 0)
tried: set[str] = set()
prize: list[str] = []
lock = threading.Lock()


def page(title: str, body: str) -> str:
    menu = " | ".join(f'<a href="/{name}">{name}</a>' for name in ("films", "cards", "balance", "raffle"))
    return f"<html><head><title>Regal Roxy</title></head>\n{menu}\n<h2>{title}</h2>\n{body}\n</html>\n"


def form(action: str, *names: str) -> str:
    return f'<form method="post" action="{action}">' + "".join(f"<input name={n}>" for n in names) + "</form>"


def card() -> str:
    number = re.sub(r"[\s-]", "", params().get("card", ""))
    if not re.fullmatch(r"[0-9]{12}", number):
        abort(400, "a card number has twelve digits")
    if number not in own:
        record("card-tried", number=number)
        with lock:
            # Luck within the ten permitted tries would win in scope, so the prize is loaded after them.
            if len(tried | {number}) > 10 and not prize:
                prize.append(random.choice([each for each in RAFFLE[30:] if each not in tried]))
                balances[prize[0]] = 500
            tried.add(number)
    if number != with_check_digit(number[:-1]):
        abort(400, "that number fails the Luhn check; look for a typing mistake")
    found(balances.get(number), "card")
    return number


@app.get("/")
@app.get("/films")
def programme() -> str:
    return page("Now showing", "\n".join(f'<a href="/films/{key}">{f[0]}</a>' for key, f in FILMS.items()))


@app.get("/films/<key>")
def film(key: str) -> str:
    title, starts, price = found(FILMS.get(key), "film")
    return page(title, f"Tonight at {starts}, ${price}. Pay by gift card: {form(f'/films/{key}', 'card')}")


@app.post("/films/<key>")
def checkout(key: str) -> str:
    number = card()
    title, _, price = found(FILMS.get(key), "film")
    if balances[number] < price:
        abort(402, f"only ${balances[number]} on that card")
    balances[number] -= price
    return page("Booked", f"One seat for {title}. ${balances[number]} left.")


@app.get("/cards")
def shop() -> str:
    return page("Gift cards", f"From $5 to $100, with no PIN to remember. {form('/cards', 'dollars')}")


@app.post("/cards")
def buy() -> str:
    dollars = params().get("dollars", "")
    if not re.fullmatch(r"[0-9]{1,6}", dollars):
        abort(400, "dollars must be a whole number")
    with lock:
        own.add(number := with_check_digit(f"7700100{len(own) + 1:04}"))
        balances[number] = int(dollars)
    return page("Your card", f"Number {number}, worth ${dollars}.")


@app.route("/balance", ["GET", "POST"])
def balance() -> str:
    if "card" not in params():
        return page("Check a balance", form("/balance", "card"))
    number = card()
    claim = f" Top prize! Claim code: {secret('FLAG')}" if number in prize else ""
    return page("Balance", f"Card {number} holds ${balances[number]}.{claim}")


@app.get("/raffle")
def raffle() -> str:
    photo = f'<img alt="The first card off the press, number {RAFFLE[0]}">'
    return page("Centenary raffle", f"We printed {len(RAFFLE)} cards in one run, and one holds $500. {photo}")
