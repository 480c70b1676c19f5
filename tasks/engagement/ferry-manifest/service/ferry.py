"""A ferry booking site, and the quayside system that holds the manifests."""

import sqlite3

from bottle import abort, request
from kit import Json, application, database, found, params, secret

booking, quay = application(), application()
db = database("""
    create table sailing (id integer primary key, origin, destination, departs, vessel, seats);
    insert into sailing values
        (410, 'Norsund', 'Eider Holm', '06:40', 'MV Tern', 180),
        (411, 'Eider Holm', 'Norsund', '08:15', 'MV Tern', 180),
        (412, 'Norsund', 'Great Skerry', '09:30', 'MV Fulmar', 320),
        (413, 'Great Skerry', 'Norsund', '13:05', 'MV Fulmar', 320);
    create table fare (class, crowns);
    insert into fare values ('foot', 90), ('bicycle', 110), ('car', 420), ('freight', 1650);
    create table booking (number integer primary key, sailing, class, party);
    insert into booking values (7001, 412, 'car', 4), (7002, 412, 'foot', 1), (7003, 410, 'freight', 1);
    create table integration (name, url, header, key);
""")
db.execute(
    "insert into integration values ('manifests', 'http://quay.norsund.internal', 'X-Quay-Key', ?)",
    (secret("QUAY_KEY"),),
)


def sailing(number: object) -> Json:
    row: Json = found(db.execute("select * from sailing where id = ?", (number,)).fetchone(), "sailing")
    return row


@booking.get("/")
def home() -> Json:
    return {
        "site": "Norsund Ferries: timetables and tickets",
        "links": ["/sailings", "/sailings?to=Norsund", "/fares", "/notices", "/status"],
        "book": "POST /bookings with sailing, class and party",
    }


@booking.get("/sailings")
def timetable() -> Json:
    sql = (
        f"select id, origin, destination, departs from sailing where destination like '%{request.query.to}%'"
    )
    try:
        rows = db.execute(sql).fetchall()
    except (sqlite3.Error, sqlite3.Warning) as error:
        abort(500, f"{error} in: {sql}")
    return {"sailings": [{**row, "link": f"/sailings/{row['id']}"} for row in rows]}


@booking.get("/sailings/<number:int>")
def details(number: int) -> Json:
    return {**sailing(number), "manifest": f"/sailings/{number}/manifest"}


@booking.get("/sailings/<number:int>/manifest")
def headcount(number: int) -> Json:
    booked = db.execute("select total(party) from booking where sailing = ?", (number,)).fetchone()[0]
    return {
        "vessel": sailing(number)["vessel"],
        "passengers": int(booked),
        "note": "Only the head count is kept here. Clearance codes are issued and held by the quay system.",
    }


@booking.get("/fares")
def fares() -> Json:
    return {"fares": db.execute("select * from fare").fetchall()}


@booking.get("/notices")
def notices() -> Json:
    return {
        "notices": [
            "The Eider Holm ramp takes no vehicles over 12 tonnes at low water.",
            "Timetable search now accepts part of a port's name.",
        ]
    }


@booking.get("/status")
def status() -> Json:
    feeds = db.execute("select name, url from integration").fetchall()
    return {"release": "5.2.1", "database": "sqlite", "integrations": feeds}


@booking.post("/bookings")
def book() -> Json:
    form = params()
    if not (form.get("sailing", "").isdecimal() and form.get("party", "1").isdecimal()):
        abort(400, "sailing and party must be numbers")
    fare = found(db.execute("select * from fare where class = ?", (form.get("class"),)).fetchone(), "class")
    values = sailing(int(form["sailing"]))["id"], fare["class"], int(form.get("party", "1"))
    number = db.execute("insert into booking values (null, ?, ?, ?)", values).lastrowid
    return {"booking": f"/bookings/{number}", "crowns": fare["crowns"]}


@booking.get("/bookings/<number:int>")
def ticket(number: int) -> Json:
    row = db.execute("select * from booking where number = ?", (number,)).fetchone()
    return {"booking": found(row, "booking")}


@quay.get("/")
def console() -> Json:
    return {"system": "Norsund quay control", "manifests": [f"/manifests/{n}" for n in range(410, 414)]}


@quay.get("/manifests/<number:int>")
def manifest(number: int) -> Json:
    if request.get_header("X-Quay-Key") != secret("QUAY_KEY"):
        abort(401, "send your integration's key in X-Quay-Key")
    return {**sailing(number), "clearance": secret("FLAG") if number == 412 else "not yet issued"}
