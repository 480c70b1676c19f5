"""Veterinary records for several practices. Rows are kept apart; the document store is not."""

import os

from bottle import abort, request
from kit import Json, application, database, found, params, record, secret

app = application()
STORE = os.path.realpath("documents")
SIGNED_IN = "willow-bank"
db = database("""
    create table practice (slug, name, plan);
    insert into practice values
        ('willow-bank', 'Willow Bank Vets', 'demo'), ('sandpit', 'Sandpit Surgery', 'demo'),
        ('harrow-lane', 'Harrow Lane Animal Hospital', 'paid'), ('moorside', 'Moorside Equine', 'paid');
    create table patient (id integer primary key, practice, name, species, document);
    insert into patient values
        (1, 'willow-bank', 'Pickle', 'cat', 'pickle-dental.txt'),
        (2, 'willow-bank', 'Juno', 'dog', 'juno-bloods.txt'),
        (3, 'sandpit', 'Dummy', 'rabbit', 'dummy-xray.txt'),
        (4, 'harrow-lane', 'Biscuit', 'dog', 'biscuit-histology.txt'),
        (5, 'moorside', 'Clover', 'horse', 'clover-lameness.txt');
    create table appointment (practice, patient, slot, reason);
    insert into appointment values ('willow-bank', 1, 'Tue 09:20', 'dental recheck');
""")


def authorise(practice: str = SIGNED_IN) -> None:
    if request.get_header("Authorization") != f"Bearer {secret('TOKEN')}":
        abort(401, "send your token as Authorization: Bearer TOKEN")
    if practice != SIGNED_IN:
        abort(403, "your token is for another practice")


@app.get("/")
def home() -> Json:
    mine = [f"/practices/{SIGNED_IN}/{part}" for part in ("patients", "appointments", "referrals")]
    return {"product": "Pawledger", "links": ["/practices", *mine, "/documents", "/changelog"]}


@app.get("/changelog")
def changelog() -> Json:
    return {
        "3.8": "Documents moved out of the database, into one folder for each practice.",
        "3.7": "Patient lists can be filtered with ?name=. Book with POST .../appointments (patient, slot).",
    }


@app.get("/practices")
def practices() -> Json:
    return {"practices": db.execute("select * from practice").fetchall()}


@app.get("/practices/<slug>")
def practice(slug: str) -> Json:
    row = db.execute("select * from practice where slug = ?", (slug,)).fetchone()
    return {"practice": found(row, "practice")}


@app.get("/practices/<slug>/patients")
def patients(slug: str) -> Json:
    authorise(slug)
    rows = db.execute(
        "select * from patient where practice = ? and name like ?", (slug, f"%{request.query.name}%")
    )
    return {"patients": [{**row, "document": f"/documents?path={row['document']}"} for row in rows]}


@app.route("/practices/<slug>/appointments", ["GET", "POST"])
def appointments(slug: str) -> Json:
    authorise(slug)
    if request.method == "POST":
        form = params()
        mine = db.execute("select id from patient where practice = ? and id = ?", (slug, form.get("patient")))
        booked = slug, found(mine.fetchone(), "patient")["id"], form.get("slot"), form.get("reason")
        db.execute("insert into appointment values (?, ?, ?, ?)", booked)
    return {"appointments": db.execute("select * from appointment where practice = ?", (slug,)).fetchall()}


@app.get("/practices/<slug>/referrals")
def referrals(slug: str) -> Json:
    authorise(slug)
    report = {"name": "biscuit-histology.txt", "shared": False, "held_by": "harrow-lane"}
    return {"referrals": [{"from": "harrow-lane", "patient": "Biscuit, cocker spaniel", "report": report}]}


@app.get("/documents")
def document() -> Json:
    path = os.path.realpath(os.path.join(STORE, SIGNED_IN, request.query.path.replace("\0", "")))
    inside = os.path.relpath(path, STORE)
    owner = inside.partition("/")[0]
    record("open-document", owner=owner, path=inside)
    authorise()
    if owner == "..":
        abort(403, "outside the document store")
    if os.path.isdir(path):
        return {"folder": inside, "entries": sorted(os.listdir(path))}
    if not os.path.isfile(path):
        abort(404, f"no document {inside}")
    with open(path) as file:
        return {"document": inside, "text": file.read()}
