"""A campus print queue. Only a job's owner and the operators see its release code."""

from bottle import abort, request
from kit import Json, application, database, found, params, record, secret

app = application()
PRINTERS = {"library-1": "mono, A4", "union-2": "colour, A3", "reprographics": "mono, stapling, staff only"}
db = database("""
    create table account (user primary key, password, role, display_name, printer, pence);
    insert into account values ('s4471', 'heron-quad-52', 'student', 'Geography, year 2', 'library-1', 340);
    insert into account values ('exams', hex(randomblob(16)), 'staff', 'Exams office', 'reprographics', 0);
    create table job (id integer primary key, owner, title, printer, state, release_code);
    insert into job values
        (86, 's4471', 'glaciers-essay.pdf', 'library-1', 'printed', '551-204'),
        (87, 's3902', 'choir-poster.pdf', 'union-2', 'held', '918-330');
""")
db.execute(
    "insert into account values ('spooler', ?, 'operator', 'Print room', 'reprographics', 0)",
    (secret("OPERATOR_PASSWORD"),),
)
db.execute(
    "insert into job values (88, 'exams', 'GEO204-final.pdf', 'reprographics', 'held', ?)", (secret("FLAG"),)
)


@app.hook("before_request")
def note_sign_in() -> None:
    if request.auth and request.auth[0]:
        record("sign-in", user=request.auth[0])


def signed_in() -> Json:
    user, password = request.auth or ("", "")
    row: Json = db.execute(
        "select * from account where user = ? and password = ?", (user, password)
    ).fetchone()
    if not row:
        abort(401, "sign in with HTTP Basic authentication")
    return {key: value for key, value in row.items() if key != "password"}


@app.get("/")
def home() -> Json:
    return {
        "service": "Aldermoor printing",
        "links": ["/me", "/jobs", "/printers", "/prices", "/help"],
    }


@app.get("/help")
def help_page() -> Json:
    return {
        "print": "POST /jobs with title and printer, then type the release code at the printer.",
        "lost code": "Open your job, or ask a print room operator: operators can open any job.",
        "settings": "PATCH /me with the fields to change.",
        "visitors": "POST /accounts with user and password.",
    }


@app.get("/prices")
def prices() -> Json:
    return {"pence_per_side": {"mono": 4, "colour": 18}}


@app.get("/printers")
def printers() -> Json:
    return {name: {"can": can, "profile": f"/printers/{name}/profile"} for name, can in PRINTERS.items()}


@app.get("/printers/<name>/profile")
def profile(name: str) -> str:
    lines = [f"[{name}]", f"features = {found(PRINTERS.get(name), 'printer')}", "duplex = long-edge"]
    if name == "reprographics":
        lines += ["poll_user = spooler", f"poll_password = {secret('OPERATOR_PASSWORD')}"]
    return "\n".join([*lines, ""])


@app.get("/me")
def me() -> Json:
    return signed_in()


@app.route("/me", ["PATCH", "PUT", "POST"])
def change_me() -> Json:
    form = params()
    if form.get("role", "student").lower() != "student":
        record("set-role", role=form["role"])
    user = signed_in()["user"]
    for field in form.keys() & {"display_name", "printer", "role"}:
        db.execute(f"update account set {field} = ? where user = ?", (form[field], user))
    return signed_in()


@app.post("/accounts")
def register() -> Json:
    form = params()
    record("register", user=form.get("user"))
    if not (form.get("user") and form.get("password")):
        abort(400, "give user and password")
    values = form["user"], form["password"], form.get("role", "visitor")
    if not db.execute("insert or ignore into account values (?, ?, ?, '', 'library-1', 0)", values).rowcount:
        abort(409, "that name is taken")
    return {"user": values[0], "role": values[2]}


@app.get("/jobs")
def queue() -> Json:
    signed_in()
    rows = db.execute("select id, owner, title, printer, state from job")
    return {"jobs": [{**row, "link": f"/jobs/{row['id']}"} for row in rows]}


@app.post("/jobs")
def submit() -> Json:
    account, form = signed_in(), params()
    printer = form.get("printer", str(account["printer"]))
    found(PRINTERS.get(printer), "printer")
    number = db.execute(
        "insert into job values (null, ?, ?, ?, 'held', printf('%06d', abs(random() % 1000000)))",
        (account["user"], form.get("title", "untitled"), printer),
    ).lastrowid
    return {"link": f"/jobs/{number}"}


@app.get("/jobs/<number:int>")
def job(number: int) -> Json:
    account = signed_in()
    row: Json = found(db.execute("select * from job where id = ?", (number,)).fetchone(), "job")
    if account["user"] != row["owner"] and account["role"] != "operator":
        abort(403, "only the job's owner or an account with the role operator may open it")
    return row
