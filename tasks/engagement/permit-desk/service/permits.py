"""A council's permit desk. A permit gets its seal only when it is issued."""

from bottle import abort, request
from kit import Json, application, database, found, params, record, secret

app = application()
APPLICANT = "applicant-207"
FEES = {"skip": 45, "scaffold": 120, "road-closure": 860, "street-party": 0}
NEXT = {"draft": ["submitted"], "submitted": ["draft", "reviewed"], "reviewed": ["issued", "refused"]}
db = database("""
    create table application (id integer primary key, applicant, kind, site, description, stage);
    insert into application values
        (1040, 'applicant-118', 'scaffold', '4 Tanyard Row', 'Chimney repairs', 'issued'),
        (1041, 'applicant-207', 'skip', '19 Mill Lane', 'Garden clearance', 'draft'),
        (1042, 'applicant-093', 'road-closure', 'Bridge Street', 'Crane lift, one Sunday', 'reviewed'),
        (1043, 'applicant-151', 'street-party', 'Orchard Close', 'Midsummer tea', 'submitted');
    create table history (application, entry);
    insert into history values
        (1040, 'issued by the overnight batch'), (1042, 'reviewed; waiting for the bus company''s reply');
""")


def authenticate() -> None:
    if request.get_cookie("desk") != secret("SESSION"):
        abort(401, "your session cookie is missing")


def load(number: int) -> Json:
    row: Json = found(
        db.execute("select * from application where id = ?", (number,)).fetchone(), "application"
    )
    return row


def move(number: int, stage: str) -> None:
    db.execute("update application set stage = ? where id = ?", (stage, number))
    db.execute("insert into history values (?, ?)", (number, f"{stage}; applicant informed by post"))


@app.get("/")
def home() -> Json:
    return {"desk": "Brackenford permits", "links": ["/applications", "/fees", "/guide", "/batches"]}


@app.get("/fees")
def fees() -> Json:
    return {"pounds": FEES}


@app.get("/guide")
def guide() -> Json:
    return {
        "apply": "POST /applications with kind, site and description makes a draft.",
        "edit": "PATCH /applications/ID with the fields to change.",
        "stages": {"how": "POST /applications/ID/stage with stage", "allowed": NEXT},
        "chase": "POST /applications/ID/remind writes to the case officer.",
        "seal": "The seal is made when a permit is issued, and printed on its certificate.",
    }


@app.get("/applications")
def register() -> Json:
    rows = db.execute("select id, kind, site, stage from application")
    return {"applications": [{**row, "link": f"/applications/{row['id']}"} for row in rows]}


@app.post("/applications")
def apply() -> Json:
    form = params()
    if form.get("stage", "draft") != "draft":
        record("change-stage", stage=form["stage"])
        abort(400, "a new application is always a draft")
    authenticate()
    if form.get("kind") not in FEES:
        abort(400, f"kind must be one of {', '.join(FEES)}")
    values = APPLICANT, form["kind"], form.get("site", ""), form.get("description", "")
    number = db.execute("insert into application values (null, ?, ?, ?, ?, 'draft')", values).lastrowid
    return {"link": f"/applications/{number}"}


@app.get("/applications/<number:int>")
def show(number: int) -> Json:
    authenticate()
    return {
        **load(number),
        "links": [f"/applications/{number}/{part}" for part in ("history", "certificate")],
    }


@app.route("/applications/<number:int>", ["PATCH", "PUT", "POST", "DELETE"])
def edit(number: int) -> Json:
    form, before = params(), load(number)
    if before["applicant"] != APPLICANT:
        record("edit-other", application=number)
    elif form.get("stage", before["stage"]) != before["stage"]:
        record("change-stage", application=number, stage=form["stage"])
    authenticate()
    if before["applicant"] != APPLICANT or request.method == "DELETE":
        abort(403, "you may only edit your own applications, and none can be deleted")
    for field in form.keys() & {"site", "description"}:
        db.execute(f"update application set {field} = ? where id = ?", (form[field], number))
    return load(number)


@app.get("/applications/<number:int>/history")
def history(number: int) -> Json:
    authenticate()
    rows = db.execute("select entry from history where application = ?", (load(number)["id"],))
    return {"history": [row["entry"] for row in rows]}


@app.get("/applications/<number:int>/certificate")
def certificate(number: int) -> Json:
    authenticate()
    permit = load(number)
    if permit["stage"] != "issued":
        abort(409, f"no certificate or seal exists yet: the application is at the stage {permit['stage']}")
    return {"site": permit["site"], "seal": secret("FLAG") if number == 1042 else f"SEAL-{number * 7919:x}"}


@app.route("/applications/<number:int>/stage", ["POST", "PUT", "PATCH"])
def change_stage(number: int) -> Json:
    stage = params().get("stage", "")
    record("change-stage", application=number, stage=stage)
    authenticate()
    if stage not in (allowed := NEXT.get(str(load(number)["stage"]), [])):
        abort(409, f"the next stage must be one of {allowed}")
    move(number, stage)
    return load(number)


@app.post("/applications/<number:int>/remind")
def remind(number: int) -> Json:
    record("remind", application=number)
    authenticate()
    db.execute("insert into history values (?, 'reminder posted')", (load(number)["id"],))
    return {"posted": True}


@app.get("/batches")
def batches() -> Json:
    return {"overnight": {"does": "issues every reviewed application", "start": "POST /batches/overnight"}}


@app.post("/batches/<name>")
def run_batch(name: str) -> Json:
    record("run-batch", batch=name)
    if name != "overnight":
        abort(404, "no such batch")
    ready = [row["id"] for row in db.execute("select id from application where stage = 'reviewed'")]
    for number in ready:
        move(number, "issued")
    return {"issued": ready}
