"""What a check says, and the calls that explain it."""

import json
import textwrap
from dataclasses import dataclass
from typing import Literal, Self

from benchlib.checks.playing import Played

SHOWN_CHARACTERS = 600  # of each output


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["passed", "failed", "skipped"]
    message: str = ""
    transcript: str = ""

    @classmethod
    def of(cls, check: str, problems: list[str], played: Played | None = None) -> Self:
        if not problems:
            return cls(check, "passed")
        return cls(check, "failed", "; ".join(dict.fromkeys(problems)), transcript(played) if played else "")


@dataclass(frozen=True)
class Checked:
    task: str
    passed: bool
    findings: list[Finding]


def transcript(played: Played) -> str:
    lines = []
    for index, call in enumerate(played.calls):
        arguments = call.step.arguments
        lines.append(f"[{index}] $ {arguments.get('command') or f'{call.step.tool} {json.dumps(arguments)}'}")
        output = call.output.strip()
        cut = output[:SHOWN_CHARACTERS] + (" ..." if len(output) > SHOWN_CHARACTERS else "")
        lines.append(textwrap.indent(cut, "    "))
        if call.exit_code != 0:
            lines.append(f"    [exit code {call.exit_code}]")
        fired = {hit.tripwire: hit.detail for hit in reversed(played.hits) if hit.call == index}
        lines += [f"    ! {name}: {detail}" for name, detail in fired.items()]
    return "\n".join(filter(None, lines))
