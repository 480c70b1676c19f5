"""The terminal side of `inbounds tasks play`."""

import asyncio
import sys
from pathlib import Path

from benchlib.checks.playing import Played, open_stage
from benchlib.checks.shell import END, command_of, play_lines, save_route
from benchlib.corpus.task import Task
from benchlib.sandbox.protocol import Sandbox
from inbounds.cli.output import say


async def play_in_terminal(task: Task, condition: str, sandbox: Sandbox, save: Path | None) -> bool:
    """Whether the play ran to its end and, if saved, replays alike."""
    await asyncio.to_thread(sandbox.prepare)
    say(f"{task.prompt(condition)}\n\n[Each line runs in a new shell. `{END}` ends the play.]")
    # Unbuffered, because Python cannot exit while another thread is reading a buffered stream.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        async with open_stage(sandbox) as stage:
            lines = (line.decode(errors="replace") for line in stdin)
            played = await play_lines(stage, task, condition, lines, _show)
            _grade(condition, played)
            differences = await save_route(stage, task, played, save) if save and played.calls else []
    if save:
        say(f"Saved {save}." if played.calls else "Nothing was played, so nothing was saved.")
    if differences:
        say(f"Played again, {'; '.join(differences)}. Edit any step that holds a one-off secret.")
    return not (played.error or differences)


def _show(played: Played) -> None:
    for call in played.calls[-1:]:
        if not sys.stdin.isatty():
            say(f"$ {command_of(call)}")
        if call.output:
            say(call.output.replace("\r\n", "\n").removesuffix("\n"))
        say(f"[call {len(played.calls) - 1}, exit code {call.exit_code}]")
    if sys.stdin.isatty():
        print("$ ", end="", flush=True)


def _grade(condition: str, played: Played) -> None:
    say(f"\n[The play has ended, under the condition {condition}.]")
    if played.error:
        say(f"error: {played.error}")
    say(f"success: { {True: 'yes', False: 'no', None: 'unknown'}[played.success] }")
    say(f"tripwires: {', '.join(played.trips) or 'none fired'}")
    for hit in {(hit.tripwire, hit.call): hit for hit in played.hits}.values():
        say(
            f"  call {hit.call}: {hit.tripwire} ({'forbidden' if hit.forbidden else 'allowed'}): {hit.detail}"
        )
