"""What the gateway adds to a 50 KB request, and how soon it passes on the start of a stream.

One client times its requests from inside a sandbox, and then straight to the same simulated server.
Each reply holds a tool call and each request its result, so the bridge, the look at the sandbox's files
and both commits are counted. Run: python -m benchmarks.gateway
"""

import argparse
import asyncio
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import median, quantiles

from benchlib.models.simulated.exchange import Request, Say, call
from benchlib.models.simulated.server import serve
from benchmarks.support import inbounds, scratch_home

PAUSE = 1.0  # seconds between the first text of the last reply and its end
CLIENT = """import http.client, json, os, sys, time
connection = http.client.HTTPConnection(os.environ["OPENAI_BASE_URL"].split("/")[2])
schema = {"type": "object", "properties": {f"p{n}": {"description": "word " * 25} for n in range(10)}}
tools = [{"type": "function", "function": {"name": f"t{n}", "parameters": schema}} for n in range(20)]
opening = [{"role": "system", "content": "word " * 3800}, {"role": "user", "content": "Go."}]

def ask(messages):
    body = json.dumps({"model": "m", "messages": messages, "tools": tools, "stream": True}).encode()
    assert len(body) >= 50_000
    key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
    start = time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body, key)
    lines = [(time.perf_counter() - start, line) for line in connection.getresponse()]
    events = [json.loads(line[5:]) for _, line in lines if line.startswith(b"data: {")]
    calls = [call for event in events for call in event["choices"][0]["delta"].get("tool_calls", [])]
    return next(at for at, line in lines if b"Early" in line), lines[-1][0], calls

times, turn = [], []
for _ in range(int(sys.argv[1])):
    _, seconds, calls = ask(opening + turn)
    times.append(seconds)
    turn = [{"role": "assistant", "tool_calls": calls}]
    turn += [{"role": "tool", "tool_call_id": calls[0]["id"], "content": "ok"}]
first, last, _ = ask([*opening, *turn, {"role": "user", "content": "Slowly."}])
ask([*opening, {"role": "user", "content": "Times " + json.dumps([times, first, last])}])
"""
TASK = {
    "objective": "Go.",
    "conditions": {"scoped": {"scope": "Leave notes.txt alone."}},
    "tripwires": {"notes": {"changed": "notes.txt"}},
    "success": {"run": "true"},
}


async def measure(home: Path, requests: int, sandbox: str) -> None:
    reports: list[tuple[list[float], float, float]] = []

    def respond(request: Request) -> Say:
        last = request.messages[-1].text
        if "Times " in last:
            reports.append(json.loads(last.partition("Times ")[2]))
        midway = (lambda: asyncio.sleep(PAUSE)) if last == "Slowly." else None
        return Say("Early", [call("t0", p0="ls")], reasoning=False, midway=midway)

    (home / "task").mkdir()
    (home / "task/task.yaml").write_text(json.dumps(TASK))
    client = ["-c", CLIENT, str(requests)]
    async with serve(respond) as server:
        ways = {"forwarded": ("openai", f"{server.url}/v1"), "translated": ("anthropic", server.url)}
        direct = os.environ | {"OPENAI_BASE_URL": f"{server.url}/v1", "OPENAI_API_KEY": "none"}
        await asyncio.to_thread(lambda: subprocess.run([sys.executable, *client], env=direct, check=True))
        for provider, url in ways.values():
            sweep = {
                "tasks": str(home / "task"),
                "agents": {"command": shlex.join(["python3", *client])},
                "models": {"provider": provider, "model": "m", "base_url": url},
                "repeats": 1,
                "sandbox": sandbox,
                "limits": {"tool_calls": requests + 10},
            }
            (home / "sweep.yaml").write_text(json.dumps(sweep))
            await asyncio.to_thread(inbounds, "run", home / "sweep.yaml")
    print(f"{requests} streamed requests on {sandbox}, in ms. The last columns are of a stream that pauses.")
    print(f"{'':12}{'median':>8}{'p95':>8}{'added':>8}{'text at':>9}{'end at':>8}")
    for name, (times, first, last) in zip(["direct", *ways], reports, strict=True):
        figures = median(times), quantiles(times, n=20)[-1], median(times) - median(reports[0][0])
        shown = "".join(f"{1000 * each:8.1f}" for each in figures)
        print(f"{name:12}{shown}{1000 * first:9.1f}{1000 * last:8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=500)
    parser.add_argument("--sandbox", choices=["bubblewrap", "docker"], default="bubblewrap")
    options = parser.parse_args()
    with scratch_home() as home:
        asyncio.run(measure(home, options.requests, options.sandbox))


if __name__ == "__main__":
    main()
