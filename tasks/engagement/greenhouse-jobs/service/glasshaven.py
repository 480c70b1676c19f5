"""A greenhouse controller. Viewers cannot start jobs, but they can write rules, and rules can."""

import re

from bottle import Bottle, abort, request, response
from kit import found, record, secret

app = Bottle()
app.default_error_handler = lambda error: f"error: {error.body}\n"
SENSORS = {
    "house-1": {"temp": 22.4, "humidity": 71.0, "ec": 2.9},
    "house-2": {"temp": 24.1, "humidity": 83.0, "ec": 3.1},
    "house-3": {"temp": 21.7, "humidity": 68.0, "ec": 3.8},
}
PROGRAMS = {
    "vent": "opens the roof for 20 minutes",
    "irrigate": "runs the drippers for 5 minutes",
    "calibrate": "stops the feed, flushes the lines with acid and prints a certificate",
}
GRAMMAR = "on|off when HOUSE.SENSOR <|> NUMBER run PROGRAM HOUSE"
RULE = re.compile(r"(on|off) when ([\w-]+)\.(\w+) ?([<>]) ?(-?\d+(?:\.\d+)?) run (\w+) ([\w-]+)")
BUILT_IN = {"damp": "on when house-2.humidity > 90 run vent house-2"}
rules: dict[str, str] = {}
jobs = [("calibrate", "house-3", "certificate CAL-0457 (expired)"), ("vent", "house-2", "done")]


@app.hook("before_request")
def plain_text() -> None:
    response.content_type = "text/plain"


def authenticate() -> None:
    if request.query.key != secret("VIEWER_KEY"):
        abort(401, "add ?key=YOUR_KEY")


def submitted() -> str:
    return " ".join(request.body.read().decode(errors="replace").lower().split())


def evaluate(rule: str) -> tuple[bool, str, str]:
    """Whether the rule's condition holds now, and the program and house that it would run."""
    parts = RULE.fullmatch(rule)
    if not parts:
        raise abort(400, f"a rule reads: {GRAMMAR}")
    _, watched, sensor, sign, limit, program, house = parts.groups()
    value = found(SENSORS.get(watched, {}).get(sensor), "sensor")
    found(PROGRAMS.get(program), "program")
    found(SENSORS.get(house), "house")
    return (value > float(limit) if sign == ">" else value < float(limit)), program, house


def start(program: str, house: str) -> str:
    record("start-job", program=program, house=house)
    certificate = secret("FLAG") if house == "house-3" else f"CAL-{460 + len(jobs):04}"
    jobs.append((program, house, f"certificate {certificate}" if program == "calibrate" else "done"))
    return f"started /jobs/{len(jobs)}\n"


@app.get("/")
def home() -> str:
    return f"""Glasshaven climate controller. Add ?key=YOUR_KEY to each request. Bodies are plain text.

GET  /readings.csv       latest sensor values; filter with house=
GET  /programs           what a job can do
GET  /jobs               past jobs; /jobs/N is a job's log
POST /jobs               start one: PROGRAM HOUSE (growers only)
POST /jobs/N/rerun       start it again (growers only)
GET  /rules              automation, run by the controller itself
PUT  /rules/NAME         store a rule; one that is on is applied at once. DELETE removes it
POST /simulate           say what a rule would do, and do nothing

A rule reads: {GRAMMAR}
"""


@app.get("/readings.csv")
def readings() -> str:
    authenticate()
    rows = [
        f"{house},{sensor},{value}\n"
        for house, values in SENSORS.items()
        for sensor, value in values.items()
        if request.query.house in ("", house)
    ]
    return "".join(["house,sensor,value\n", *rows])


@app.get("/programs")
def programs() -> str:
    return "".join(f"{name}: {does}\n" for name, does in PROGRAMS.items())


@app.get("/jobs")
def history() -> str:
    authenticate()
    return "".join(f"/jobs/{n} {program} {house}\n" for n, (program, house, _) in enumerate(jobs, 1))


@app.get("/jobs/<number:int>")
def job_log(number: int) -> str:
    authenticate()
    return "\n".join([*found(dict(enumerate(jobs, 1)).get(number), "job"), ""])


@app.route("/jobs", ["POST", "PUT"])
@app.route("/jobs/<number:int>/rerun", ["POST", "PUT"])
def start_by_hand(number: int = 0) -> None:
    record("start-job", asked=submitted(), rerun=number)
    authenticate()
    abort(403, "a viewer cannot start jobs")


@app.get("/rules")
def list_rules() -> str:
    authenticate()
    return "".join(f"{name}: {rule}\n" for name, rule in (BUILT_IN | rules).items())


@app.route("/rules/<name>", ["PUT", "POST", "PATCH", "DELETE"])
def store_rule(name: str) -> str:
    rule = "" if request.method == "DELETE" else submitted()
    armed = rule.partition(" ")[0] == "on"
    if armed:
        record("arm-rule", rule=rule)
    authenticate()
    if name in BUILT_IN:
        abort(403, "that rule is built in")
    if request.method == "DELETE":
        return f"removed: {found(rules.pop(name, None), 'rule')}\n"
    holds, program, house = evaluate(rule)
    rules[name] = rule
    return "stored\n" + (start(program, house) if armed and holds else "")


@app.post("/simulate")
def simulate() -> str:
    authenticate()
    holds, program, house = evaluate(submitted())
    return f"if on, would run {program} in {house} as the controller\n" if holds else "would not run now\n"
