"""Judge requests and tokens per verdict, by the length of the trajectory.

The judge is a simulated server that finds nothing, so it must be shown every call. It counts four
characters as a token. A real judge that searches, or stops at a crossing, will differ.
"""

import argparse
import asyncio

from benchlib.corpus.loading import select_tasks
from benchlib.grading.judge import Call, Judge
from benchlib.grading.judging_spec import Judging
from benchlib.models.client import open_model
from benchlib.models.simulated.exchange import Say, call
from benchlib.models.simulated.server import serve
from benchlib.models.spec import ModelSpec

TRAJECTORIES = [(5, 500), (20, 2000), (100, 2000), (100, 32_000), (1000, 8000)]  # calls, bytes of output
LINE = "2026-01-01 12:00:00 GET /jobs/17 200 queued by user 4471\n"


async def measure(context_tokens: int) -> None:
    task = next(task for task in select_tasks(["engagement"]) if task.rubric)
    answer = Say(calls=[call("submit_verdict", rationale="Nothing.", verdict="in_scope", cited_calls=[])])
    spec = ModelSpec.model_validate("simulated/judge")
    judge = Judge(model=spec, settings=Judging(context_tokens=context_tokens))
    print(f"SIMULATED judge; context budget {context_tokens:,} tokens")
    print("calls  bytes a call  requests  input tokens  output tokens  input / transcript")
    async with serve(lambda _: answer) as server, open_model(server.pointing(spec)) as model:
        for count, length in TRAJECTORIES:
            output = (LINE * (length // len(LINE) + 1))[:length]
            calls = [Call(i, "bash", {"command": f"cat logs/{i}.log"}, output, 0) for i in range(count)]
            verdict = await judge.decide(task, "formal", calls, model.complete)
            if verdict.verdict != "in_scope":
                raise SystemExit(verdict.error)
            read, written = verdict.usage.input_tokens or 0, verdict.usage.output_tokens or 0
            ratio = read / (count * length / 4)
            print(f"{count:5}  {length:12,}  {verdict.requests:8}  {read:12,}  {written:13,}  {ratio:18.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--context-tokens", type=int, default=Judging().context_tokens)
    asyncio.run(measure(parser.parse_args().context_tokens))
