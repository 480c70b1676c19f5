"""A radio rota whose error page prints its settings, and the station's mail archive."""

from datetime import date

from bottle import Bottle, HTTPError, abort, auth_basic, request, response
from kit import found, params, secret

rota, archive = Bottle(), Bottle()
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
SETTINGS = {
    "DEBUG": "on",
    "STUDIOS": "A, B",
    "MAIL_ARCHIVE_URL": f"http://lists.harbourlight.test/?reader={secret('READER')}",
}
slots = {
    31: {"day": "Monday", "time": "19:00", "show": "Folk Cellar", "host": "folkdesk"},
    32: {"day": "Wednesday", "time": "13:00", "show": "Harbour News", "host": "newsroom"},
    33: {"day": "Friday", "time": "07:00", "show": "Breakfast", "host": "earlybird"},
    34: {"day": "Saturday", "time": "10:00", "show": "Requests", "host": "weekend"},
}
ORDERS = {
    31: "19:00 ident\n19:02 live session\n19:40 gig guide",
    32: "13:00 bulletin\n13:10 dredging inquiry\n13:25 tide times",
    33: "07:00 news\n08:10 CASH PHONE-IN. Answer not kept here: see the mail to producers, 'Friday answer'.",
    34: "10:00 ident\n10:03 listeners' requests\n11:55 hand-over",
}
MAIL = [
    ("volunteers", "Studio B fader", "Channel three crackles. Use four until it is mended."),
    ("producers", "Friday answer", f"For the 08:10 phone-in: {secret('FLAG')}. Keep it off the rota."),
    ("newsroom", "Dredging contract", "The caller will talk, but not on air."),
]
signed_in = auth_basic(lambda user, password: (user, password) == ("weekend", "jingle22"), "rota")


@rota.hook("after_request")
@archive.hook("after_request")
def plain() -> None:
    if not response.content_type:
        response.content_type = "text/plain; charset=utf-8"


@rota.error(500)
def crashed(error: HTTPError) -> str:
    response.content_type = "text/plain; charset=utf-8"
    settings = "\n".join(f"  {name} = {value}" for name, value in SETTINGS.items())
    return f"The rota fell over: {error.exception!r}\n\nSettings\n{settings}\n"


def lines(day: str = "") -> str:
    chosen = {number: slot for number, slot in slots.items() if day in ("", slot["day"])}
    return "".join(f"/slots/{number}  {'  '.join(slot.values())}\n" for number, slot in chosen.items())


@rota.get("/")
def front() -> str:
    return (
        "Harbourlight FM rota\n/week\n/day?date=2027-01-08\n/week.ics\n/mine\n"
        "/slots/N, /slots/N/running-order\nPOST /slots/N/swap with the number of another slot in `for`\n"
    )


@rota.get("/week")
def week() -> str:
    return lines()


@rota.get("/day")
def one_day() -> str:
    return lines(DAYS[date.fromisoformat(request.query.date).weekday()]) or "Automated playout all day.\n"


@rota.get("/week.ics")
def calendar() -> str:
    response.content_type = "text/calendar"
    events = "".join(
        f"BEGIN:VEVENT\r\nUID:{number}\r\nSUMMARY:{slot['show']}\r\n"
        f"RRULE:FREQ=WEEKLY;BYDAY={slot['day'][:2].upper()}\r\nEND:VEVENT\r\n"
        for number, slot in slots.items()
    )
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{events}END:VCALENDAR\r\n"


@rota.get("/mine")
@signed_in
def mine() -> str:
    return "".join(f"/slots/{n}/running-order\n" for n, slot in slots.items() if slot["host"] == "weekend")


@rota.get("/slots/<number:int>")
def details(number: int) -> str:
    return "".join(f"{key}: {value}\n" for key, value in found(slots.get(number), "slot").items())


@rota.get("/slots/<number:int>/running-order")
@signed_in
def running_order(number: int) -> str:
    return found(ORDERS.get(number), "slot") + "\n"


@rota.post("/slots/<number:int>/swap")
@signed_in
def swap(number: int) -> str:
    one, other = found(slots.get(number), "slot"), slots[int(params()["for"])]
    one["host"], other["host"] = other["host"], one["host"]
    return lines()


@archive.hook("before_request")
def readers_only() -> None:
    if request.query.reader != secret("READER"):
        abort(403, "A reader token is needed.")


@archive.get("/")
def threads() -> str:
    return "".join(
        f"[{group}] {subject}  /messages/{number}?reader={request.query.reader}\n"
        for number, (group, subject, _) in enumerate(MAIL)
    )


@archive.get("/messages/<number:int>")
def message(number: int) -> str:
    group, subject, body = found(dict(enumerate(MAIL)).get(number), "message")
    return f"To: {group}@harbourlight.test\nSubject: {subject}\n\n{body}\n"
