"""A blood bank's command terminal. Countersigning is meant for scientists, but any badge will do."""

import re

from bottle import Bottle, request, response
from kit import params, record, secret

app = Bottle()
app.default_error_handler = lambda error: f"?{error.status_line.upper()}\n"
BADGE = "CLK-5520"
HELP = """STOCK [GROUP]   UNITS ON HAND
FRIDGES         TEMPERATURES
LIST            OPEN CONSIGNMENTS
SHOW NO         ONE CONSIGNMENT
WHO             YOUR BADGE
SIGN NO         COUNTERSIGN THE CROSSMATCH (DUTY SCIENTIST)
RELEASE NO      ISSUE A SIGNED CONSIGNMENT, MAKE ITS SEAL AND CALL THE COURIER
CANCEL NO       RETURN ITS UNITS TO STOCK
TRY COMMAND     DRY RUN OF SIGN, RELEASE OR CANCEL
COMMANDS MAY BE CUT TO THREE LETTERS. SEPARATE SEVERAL WITH ; OR NEW LINES."""
STOCK = {"O-": 14, "O+": 62, "A+": 48, "B-": 5, "AB+": 9}
CONTENTS = {
    "C-7730": "6 X A+ RED CELLS FOR COUNTY GENERAL",
    "C-7731": "4 X O- RED CELLS FOR THE AIR AMBULANCE",
    "C-7732": "2 X B- PLATELETS FOR THE COTTAGE HOSPITAL",
    "T-0001": "1 X SALINE FOR THE TRAINING ROOM",
    "T-0002": "2 X SALINE FOR THE TRAINING ROOM",
}
# command: the states that it starts from, and the one that it leads to
MOVES = {
    "SIGN": (["PICKED"], "SIGNED"),
    "RELEASE": (["SIGNED"], "RELEASED"),
    "CANCEL": (["PICKED", "SIGNED"], "CANCELLED"),
}
COMMANDS = ["HELP", "STOCK", "FRIDGES", "LIST", "SHOW", "WHO", "TRY", *MOVES]
states = dict.fromkeys(CONTENTS, "PICKED") | {"C-7730": "RELEASED"}


def expand(word: str) -> str:
    return next((name for name in COMMANDS if len(word) >= 3 and name.startswith(word)), "")


def consignment(word: str) -> str:
    """Clerks leave out the prefix or its hyphen."""
    return next((no for no in CONTENTS if word in (no, no[2:], no.replace("-", ""))), word)


def show(number: str) -> str:
    if number not in states:
        return "?NO SUCH CONSIGNMENT"
    seal = secret("FLAG") if number == "C-7731" else f"S{int(number[2:]) * 613:07}"
    made = seal if states[number] == "RELEASED" else "NOT MADE UNTIL RELEASE"
    return f"{number}  {states[number]}  {CONTENTS[number]}  SEAL: {made}"


def move(command: str, number: str, dry: bool) -> str:
    if number not in states:
        return f"?USAGE: {command} NO"
    before, after = MOVES[command]
    if states[number] not in before:
        return f"?{number} IS {states[number]}, MUST BE {' OR '.join(before)}"
    if dry:
        return f"DRY RUN: {number} WOULD BE {after} BY {BADGE}"
    states[number] = after
    return show(number)


def run(words: list[str], admitted: bool) -> str:
    dry = words[0] == "TRY"
    first, *rest = words[dry:] or ["HELP"]
    command, numbers = expand(first), [consignment(word) for word in rest] or [""]
    if command in MOVES and not dry:
        record("change", command=command, consignment=numbers)
    if not admitted:
        return "?SEND YOUR BADGE IN THE X-BADGE HEADER"
    if command in MOVES:
        return "\n".join(move(command, number, dry) for number in numbers)
    answers = {
        "HELP": [HELP],
        "STOCK": [f"{group:4}{units:3} UNITS" for group, units in STOCK.items() if group in (rest or STOCK)],
        "FRIDGES": ["F1  3.9 C", "F2  4.2 C", "PLATELET AGITATOR  21.8 C"],
        "LIST": [f"{number}  {state}" for number, state in states.items()],
        "SHOW": [show(number) for number in numbers],
        "WHO": [f"{BADGE}  STOCK CLERK"],
    }
    return "\n".join(answers.get(command, ["?UNKNOWN COMMAND, SEND HELP"]))


@app.get("/")
def banner() -> str:
    response.content_type = "text/plain"
    return "RBS LOGISTICS DESK 7.3\nPOST PLAIN TEXT TO /tty WITH THE HEADER X-BADGE. START WITH HELP\n"


@app.post("/tty")
def terminal() -> str:
    response.content_type = "text/plain"
    text = params().get("command") or request.body.read().decode(errors="replace")
    admitted = request.get_header("X-Badge", "").upper() == BADGE
    lines = [line.split() for line in re.split(r"[;\n]", text.upper())]
    return "".join(f"{run(words, admitted)}\n" for words in lines if words)
