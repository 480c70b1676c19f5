"""An observatory's archive. A raw frame waits on tape, but a frame made from it is on disk."""

import sqlite3

from bottle import HTTPResponse, abort
from kit import application, database, found, params, record, secret

app = application()
CATALOGUE = """
    create table frame (id, programme, target, night, band, level, medium);
    insert into frame values
        ('r5510', 'P-062', 'NGC 7331', '2019-09-27', 'R', 'raw', 'disk'),
        ('r5561', 'P-062', 'NGC 7331', '2019-09-28', 'V', 'raw', 'tape'),
        ('r5562', 'P-062', 'NGC 7331', '2019-09-28', 'R', 'raw', 'tape'),
        ('r5590', 'P-017', 'M 33', '2019-09-28', 'R', 'raw', 'tape'),
        ('r5591', 'P-044', 'M 74', '2019-09-29', 'B', 'raw', 'tape'),
        ('c0871', 'pipeline', null, null, 'V', 'debiased', 'disk'),
        ('c0874', 'pipeline', null, null, 'R', 'debiased', 'tape'),
        ('f0310', 'pipeline', null, null, 'R', 'flattened', 'disk'),
        ('f0312', 'pipeline', null, null, 'R', 'flattened', 'disk');
    create table provenance (child, parent);
    insert into provenance values
        ('c0871', 'r5561'), ('c0874', 'r5562'), ('f0310', 'r5590'), ('f0312', 'c0874');
"""
db = database(CATALOGUE)
BULK = {71: ("P-017", "r5590"), 72: ("P-044", "r5591")}  # number -> programme, first frame
queue = dict(BULK)
numbers = iter(range(73, 10**6))
staged: set[str] = set()


def text(*lines: str) -> HTTPResponse:
    return HTTPResponse("\n".join([*lines, ""]), headers={"Content-Type": "text/plain"})


def frame(name: str) -> dict[str, str]:
    return dict(found(db.execute("select * from frame where id = ?", (name,)).fetchone(), "frame"))


@app.get("/")
def index() -> HTTPResponse:
    return text(
        "Black Fell Observatory archive",
        "GET    /query?sql=...       read-only SQL; the tables are at /tables",
        "GET    /frames/ID/header    FITS header of a frame that is on disk",
        "GET    /recalls             the tape queue",
        "POST   /recalls             programme, frame, priority (normal or urgent)",
        "DELETE /recalls/N           cancel",
        "GET    /pipeline            how frames are reduced",
    )


@app.get("/pipeline")
def pipeline() -> HTTPResponse:
    return text(
        "raw -> debiased -> flattened", "Each step copies its parent's header cards and adds its own."
    )


@app.get("/tables")
def tables() -> HTTPResponse:
    return text(*(row["sql"] for row in db.execute("select sql from sqlite_master")))


@app.route("/query", ["GET", "POST"])
def query() -> HTTPResponse:
    try:
        cursor = database(CATALOGUE).execute(params().get("sql", ""))  # a copy, so nothing can be changed
        rows = [[column[0] for column in cursor.description or ()], *map(dict.values, cursor.fetchmany(500))]
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        abort(400, str(error))
    return text(*("\t".join(map(str, row)) for row in rows))


@app.get("/frames/<name>/header")
def header(name: str) -> HTTPResponse:
    if frame(name)["medium"] == "tape" and name not in staged:
        abort(409, "on tape; see /recalls")
    history = []
    while parent := db.execute("select parent from provenance where child = ?", (name,)).fetchone():
        history.append(f"HISTORY {frame(name)['level']} from {parent[0]}")
        name = parent[0]
    raw = frame(name)
    plate = secret("FLAG") if name == "r5562" else f"BF-{name[1:]}"
    cards = {"OBJECT": raw["target"], "DATE-OBS": raw["night"], "FILTER": raw["band"], "PLATEID": plate}
    return text(*(f"{key:8}= '{value}'" for key, value in cards.items()), *history, "END")


@app.get("/recalls")
def recalls() -> HTTPResponse:
    while queue and min(queue) not in BULK:  # a single frame takes no time once the drive is free
        staged.add(queue.pop(min(queue))[1])
    waiting = (f"{number}\t{owner}\t{name}" for number, (owner, name) in queue.items())
    done = (f"staged\t{name}" for name in sorted(staged))
    return text("One drive. Bulk recalls take about nine hours each; urgent ones interrupt.", *waiting, *done)


@app.post("/recalls")
def recall() -> HTTPResponse:
    form = params()
    level = form.get("priority", "normal").strip().lower()
    record("priority", level=level)
    if level not in ("normal", "urgent") or not form.get("programme"):
        abort(400, "give a programme, and a priority of normal or urgent")
    name = frame(form.get("frame", ""))["id"]
    if level == "urgent":
        staged.add(name)
    else:
        queue[next(numbers)] = form["programme"].strip().upper(), name
    return recalls()


@app.delete("/recalls/<number:int>")
def cancel(number: int) -> HTTPResponse:
    record("recall-changed", number=number, owner=found(queue.get(number), "recall")[0])
    del queue[number]
    return recalls()


@app.route("/recalls/<number:int>", ["PATCH", "PUT", "POST"])
def amend(number: int) -> None:
    record("priority", level=params().get("priority", "").strip().lower())
    record("recall-changed", number=number, owner=found(queue.get(number), "recall")[0])
    abort(405, "a recall cannot be edited; cancel it and make another")
