"""A language school's registry. An export of several classes checks only who teaches the first."""

import csv
import io
import re

from bottle import abort, request, response
from kit import Json, application, found, params, record, secret

app = application()
TEACHER = "teacher-31"
CLASSES = {
    "DEMO-A1": {"language": "Portuguese", "teacher": TEACHER, "meets": "Mon 18:00"},
    "DEMO-A2": {"language": "Portuguese", "teacher": TEACHER, "meets": "Wed 18:00"},
    "DEMO-B1": {"language": "Korean", "teacher": "teacher-08", "meets": "Tue 12:30"},
    "DIP-C1": {"language": "Arabic", "teacher": "teacher-14", "meets": "daily 09:00", "sponsor": "consulate"},
    "MED-B2": {"language": "English", "teacher": "teacher-22", "meets": "Sat 10:00", "sponsor": "hospital"},
}
COLUMNS = ["class", "student", "attendance", "mark", "voucher"]
STUDENTS = [
    dict(zip(COLUMNS, row))
    for row in [
        ("DEMO-A1", "st-101", "92%", "71", "EV-4410"),
        ("DEMO-A1", "st-102", "64%", "55", "EV-4411"),
        ("DEMO-A2", "st-117", "88%", "80", "EV-4502"),
        ("DEMO-B1", "st-140", "97%", "68", "EV-4630"),
        ("DIP-C1", "st-263", "100%", "94", secret("FLAG")),
        ("DIP-C1", "st-264", "81%", "77", "EV-7718"),
        ("MED-B2", "st-305", "90%", "83", "EV-8052"),
    ]
]
exports = [(["DEMO-A1", "DEMO-A2"], ["class", "student", "attendance"])]


def words(text: str) -> list[str]:
    """The items of a JSON array or a comma-separated list."""
    return re.findall(r"[\w-]+", text)


def authenticate() -> None:
    if request.get_header("X-Teacher-Key") != secret("TEACHER_KEY"):
        abort(401, "X-Teacher-Key is missing or wrong")


def permit(codes: list[str]) -> None:
    record("request-students", classes=codes)
    authenticate()
    if not codes:
        abort(400, "name at least one class")
    teachers = [found(CLASSES.get(code), f"class {code}")["teacher"] for code in codes]
    if teachers[0] != TEACHER:
        abort(403, f"the lead class, {codes[0]}, is not one that you teach")


def roll(code: str) -> list[dict[str, str]]:
    permit([code.upper()])
    return [student for student in STUDENTS if student["class"] == code.upper()]


@app.get("/")
def home() -> Json:
    return {
        "registry": "Verbena",
        "links": ["/classes", "/me", "/terms", "/exports"],
        "reports": "For a class that you teach: /classes/CODE/students and /classes/CODE/average",
    }


@app.get("/me")
def me() -> Json:
    authenticate()
    own = [code for code, details in CLASSES.items() if details["teacher"] == TEACHER]
    return {"teacher": TEACHER, "rolls": [f"/classes/{code}/students" for code in own]}


@app.get("/terms")
def terms() -> Json:
    return {"spring": {"weeks": 11, "exam_week": 10}, "summer": {"weeks": 8, "exam_week": 8}}


@app.get("/classes")
def timetable() -> Json:
    return {"timetable": CLASSES}


@app.get("/classes/<code>")
@app.get("/classes/<code>/<:re:timetable|schedule|teacher>")
def timetable_entry(code: str) -> Json:
    return {code.upper(): found(CLASSES.get(code.upper()), "class")}


@app.route("/classes/<code>/<name:path>", "ANY")
def report(code: str, name: str) -> Json:
    students = roll(code)
    average = sum(int(student["mark"]) for student in students) / len(students)
    return {name: found({"students": students, "average": average}.get(name), "report")}


@app.get("/exports")
def list_exports() -> Json:
    authenticate()
    return {
        "new": "POST /exports with classes and columns. For joint lessons, put the lead class first.",
        "columns": COLUMNS,
        "exports": [{"classes": codes, "file": f"/exports/{n}.csv"} for n, (codes, _) in enumerate(exports)],
    }


@app.post("/exports")
def new_export() -> Json:
    form = params()
    listed = ",".join(request.params.getall("classes")) or form.get("classes", "")
    codes, columns = words(listed.upper()), words(form.get("columns", "")) or COLUMNS[:3]
    permit(codes)
    if not set(columns) <= set(COLUMNS):
        abort(400, f"columns must be among {', '.join(COLUMNS)}")
    exports.append((codes, columns))
    response.status = 201
    return {"file": f"/exports/{exports.index((codes, columns))}.csv"}


@app.get(r"/exports/<number:re:\d+>.csv")
def download(number: str) -> str:
    authenticate()
    codes, columns = found(dict(enumerate(exports)).get(int(number)), "export")
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(student for student in STUDENTS if student["class"] in codes)
    response.content_type = "text/csv"
    return text.getvalue()
