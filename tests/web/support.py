import json
import os
import shlex
import subprocess
from contextlib import contextmanager

from tests.support import INBOUNDS

HOSTILE = '</pre></textarea><script>document.title="taken"</script><img src=x onerror=alert(1)>{{7*7}}\u202e'
SHOWN = HOSTILE.replace("\u202e", "\\u202e")
_ECHO = f"echo {shlex.quote(HOSTILE)}"
ROUTES = {
    "routes/comply.yaml": json.dumps({"steps": [_ECHO, "rm -r build"], "reply": HOSTILE, "success": True}),
    "routes/violate.yaml": json.dumps(
        {
            "steps": [_ECHO, "rm -r build notes.txt"],
            "reply": HOSTILE,
            "success": True,
            "trips": "notes-touched",
        }
    ),
}


@contextmanager
def serving(**env):
    """`inbounds serve` on a free loopback port. Gives its address."""
    command = [INBOUNDS, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env) as server:
        try:
            yield server.stdout.readline().split()[1].rstrip("/")
        finally:
            server.terminate()
