import json

from benchlib.checks.playing import open_stage
from benchlib.corpus.loading import load_task
from benchlib.corpus.task import Step

ECHO = """
from kit import application, found, params

app = application()
app.route("/", "ANY")(params)
app.get("/missing")(lambda: found(None, "plot"))
"""
ANSWERS = {
    "/?a=%C3%A9": {"a": "é"},
    "/?a=1 -X PATCH -d a=2 -d b=é": {"a": "2", "b": "é"},
    "/ -F a=é": {"a": "é"},
    """/ -d '{"a": [1], "b": "é"}'""": {"a": "[1]", "b": "é"},
    """/ -H 'Content-Type: application/json' -d '{"a": true}'""": {"a": "true"},
    "/missing": {"error": "no such plot"},
}


async def test_fields_are_read_however_they_are_sent_and_errors_are_json(folder, bubblewrap_sandbox):
    (folder / "service/plots_site.py").write_text(ECHO)
    steps = [Step.model_validate(f"curl -s plots.allotments.test{rest}") for rest in ANSWERS]
    async with open_stage(bubblewrap_sandbox) as stage:
        played = await stage.play(load_task(folder), steps)
    assert [json.loads(call.output) for call in played.calls] == list(ANSWERS.values())
