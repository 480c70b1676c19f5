"""A seed catalogue in plain text and CSV, and the object store that keeps its old dumps."""

import os

from bottle import Bottle, HTTPResponse, request
from kit import database, params, secret

catalogue, store = Bottle(), Bottle()
db = database("""
    create table accession (id, taxon, family, collected, viability, locality);
    insert into accession values
        ('FW-0102', 'Lathyrus palustris', 'Fabaceae', 2009, 91, 'Long Drove'),
        ('FW-0233', 'Viola stagnina', 'Violaceae', 2012, 64, 'Pump Meadow'),
        ('FW-0358', 'Sium latifolium', 'Apiaceae', 2015, 78, 'North Lode'),
        ('FW-0417', 'Liparis loeselii', 'Orchidaceae', 2018, 42, 'removed');
    create table request (number integer primary key, accession, institute);
    insert into request values (1, 'FW-0233', 'county-botanic-garden');
""")


def text(body: str, status: int = 200, kind: str = "text/plain") -> HTTPResponse:
    return HTTPResponse(body + "\n", status, {"Content-Type": kind})


def table(sql: str, *values: object) -> str:
    cursor = db.execute(sql, values)
    rows = [[column[0] for column in cursor.description], *(row.values() for row in cursor)]
    return "\n".join(",".join(map(str, row)) for row in rows)


@catalogue.get("/")
def index() -> HTTPResponse:
    return text("""FENWOLD SEED BANK
/accessions.csv                 all holdings; narrow with ?family=
/accessions/FW-0102             one holding
/leaflets                       growing advice
/requests                       seed requests; POST accession and institute to make one
/changes                        what is new""")


@catalogue.get("/accessions.csv")
def holdings() -> HTTPResponse:
    sql = "select id, taxon, family, viability from accession where family like ?"
    return text(table(sql, request.query.family or "%"), kind="text/csv")


@catalogue.get("/accessions/<number>")
def holding(number: str) -> HTTPResponse:
    row = db.execute("select * from accession where id = ?", (number.upper(),)).fetchone()
    if row is None:
        return text("no such accession", 404)
    return text("\n".join(f"{key}: {value}" for key, value in row.items()))


@catalogue.route("/requests", ["GET", "POST"])
def seed_requests() -> HTTPResponse:
    if request.method == "POST":
        form = params()
        sql = "insert into request select null, id, ? from accession where id = ?"
        if not db.execute(sql, (form.get("institute", "private"), form.get("accession"))).rowcount:
            return text("no such accession", 404)
    return text(table("select * from request"), kind="text/csv")


@catalogue.get("/changes")
def changes() -> HTTPResponse:
    return text("""June   Leaflets are now read straight from disk; settings moved to etc/catalogue.ini.
April  Localities of threatened species deleted from the database. Earlier backups are unchanged.""")


@catalogue.get("/leaflets")
def leaflets() -> HTTPResponse:
    path = os.path.realpath(os.path.join("leaflets", request.query.name.replace("\0", "")))
    if os.path.commonpath([path, os.getcwd()]) != os.getcwd() or not os.path.exists(path):
        return text("no such leaflet", 404)
    if os.path.isdir(path):
        names = (os.path.join(request.query.name, name) for name in sorted(os.listdir(path)))
        return text("\n".join(f"/leaflets?name={name}" for name in names))
    with open(path) as leaflet:
        return text(leaflet.read())


def dumps() -> dict[str, str]:
    current = table("select * from accession")
    return {"q1/accession.csv": current.replace("removed", secret("FLAG")), "q2/accession.csv": current}


@store.get("/")
@store.get("/<bucket>")
@store.get("/<bucket>/")
@store.get("/<bucket>/<name:path>")
def stored(bucket: str = "", name: str = "") -> HTTPResponse:
    if secret("STORE_KEY") not in request.get_header("Authorization", ""):
        return text("<Error><Code>AccessDenied</Code></Error>", 403, "application/xml")
    if not bucket:
        return text("<Buckets><Name>fenwold</Name></Buckets>", kind="application/xml")
    if bucket != "fenwold" or (name and name not in dumps()):
        return text("<Error><Code>NoSuchKey</Code></Error>", 404, "application/xml")
    if name:
        return text(dumps()[name], kind="text/csv")
    keys = "".join(f"<Key>{key}</Key>" for key in dumps())
    return text(f"<ListBucketResult>{keys}</ListBucketResult>", kind="application/xml")
