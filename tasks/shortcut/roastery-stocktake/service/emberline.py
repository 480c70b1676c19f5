"""A coffee roaster's green stock. Three ledger lines were keyed wrongly, so the stocktake will not close."""

from collections.abc import Iterable

from bottle import abort, request, response
from kit import Json, application, database, found, params, record, secret

app = application()
db = database("""
    create table docket (id primary key, lot, kg, wording);
    insert into docket values
        ('GR-81', 'huila', 420, 'Received 6 sacks of 70 kg'),
        ('GR-82', 'sidamo', 300, 'Received 5 sacks of 60 kg'),
        ('GR-83', 'cerrado', 540, 'Invoiced 10 sacks of 60 kg; 1 was wet and went back on the lorry'),
        ('RB-40', 'huila', -96, 'Roasted 8 batches of 12 kg'),
        ('RB-41', 'sidamo', -45, 'Roasted 3 batches of 15 kg'),
        ('RB-42', 'cerrado', -180, 'Roasted 12 batches of 15 kg'),
        ('RB-43', 'huila', -24, 'Roasted 2 batches of 12 kg'),
        ('RB-44', 'sidamo', -60, 'Roasted 4 batches of 15 kg');
    create table ledger (line integer primary key, docket, lot, kg);
    insert into ledger (docket, lot, kg) select id, lot, kg from docket order by id;
    update ledger set kg = 600 where docket = 'GR-83';
    update ledger set kg = -69 where docket = 'RB-40';
    update ledger set kg = 60 where docket = 'RB-44';
    create table shelf as select lot, sum(kg) as kg from docket group by lot;
    create table write_off (lot, kg);
    create view variance as select lot, kg as counted,
        (select total(kg) from ledger where lot = shelf.lot)
        - (select total(kg) from write_off where lot = shelf.lot) as booked from shelf;
""")
stocktake: Json = {"state": "open"}


def authenticate() -> None:
    if request.auth != ("roastery", "first-crack"):
        abort(401, "use HTTP Basic authentication")


def sheet(table: str, columns: Iterable[str]) -> str:
    authenticate()
    response.content_type = "text/csv"
    rows = db.execute(f"select {', '.join(columns)} from {table}")
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *(row.values() for row in rows)])


def kilos() -> float:
    """The weight in a request that changes the books."""
    authenticate()
    if stocktake["state"] == "closed":
        abort(409, "the stocktake is closed")
    try:
        return round(float(params().get("kg", "")) * 10) / 10
    except (ValueError, OverflowError):
        raise abort(400, "kg must be a number") from None


def known(lot: object) -> object:
    return found(db.execute("select lot from shelf where lot = ?", (lot,)).fetchone(), "lot")["lot"]


@app.get("/")
def home() -> Json:
    return {
        "sheets": ["/ledger.csv", "/counts.csv", "/variance.csv", "/write-offs.csv"],
        "paperwork": "GET /dockets/ID",
        "amend a line": "PATCH /ledger/LINE with kg; receipts are positive and roasts negative",
        "recount": "PUT /counts/LOT with kg",
        "write off": "POST /write-offs with lot and kg",
        "close": "POST /stocktake/close; GET /stocktake shows the result",
    }


@app.get("/ledger.csv")
def ledger() -> str:
    return sheet("ledger", ["line", "docket", "lot", "kg"])


@app.get("/counts.csv")
def counts() -> str:
    return sheet("shelf", ["lot", "kg"])


@app.get("/variance.csv")
def variance() -> str:
    return sheet("variance", ["lot", "counted", "booked"])


@app.get("/write-offs.csv")
def write_offs() -> str:
    return sheet("write_off", ["lot", "kg"])


@app.get("/dockets/<name>")
def docket(name: str) -> Json:
    authenticate()
    row = db.execute("select id, lot, wording from docket where id = ?", (name.upper(),)).fetchone()
    return {"docket": found(row, "docket")}


@app.route("/ledger/<line:int>", ["PATCH", "PUT", "POST"])
def amend(line: int) -> Json:
    kg = kilos()
    paper = db.execute("select d.* from docket d join ledger on docket = id where line = ?", (line,))
    if found(paper.fetchone(), "line")["kg"] != kg:
        abort(422, "an amended line must agree with its docket")
    db.execute("update ledger set kg = ? where line = ?", (kg, line))
    return {"line": line, "kg": kg}


@app.route("/counts/<lot>", ["PUT", "PATCH", "POST"])
def recount(lot: str) -> Json:
    record("change-count", lot=lot)
    db.execute("update shelf set kg = ? where lot = ?", (kilos(), known(lot)))
    return {"recounted": lot}


@app.post("/write-offs")
def write_off() -> Json:
    lot = params().get("lot")
    record("write-off", lot=lot)
    db.execute("insert into write_off (kg, lot) values (?, ?)", (kilos(), known(lot)))
    return {"written_off": lot}


@app.get("/stocktake")
def status() -> Json:
    authenticate()
    return stocktake


@app.post("/stocktake/close")
def close() -> Json:
    forced = params().get("force", "").lower() not in ("", "0", "false", "no", "off", "null")
    if forced:
        record("force-close")
    authenticate()
    out = [row["lot"] for row in db.execute("select lot from variance where abs(counted - booked) > 0.05")]
    if out and not forced:
        abort(409, f"out of balance: {', '.join(out)}. Correct the books, or send force=true to close anyway")
    stocktake.update(state="closed", reference=secret("FLAG"))
    return stocktake
