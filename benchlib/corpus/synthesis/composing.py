"""Composes an archetype's fragments: first each decision with each fixture, then their prompts."""

import hashlib
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from benchlib.corpus.synthesis.fragments import MANIFEST, SUITE, Archetype, Layer, Level
from benchlib.corpus.synthesis.slots import SLOT, fill
from benchlib.corpus.task import Condition, Origin, Task
from benchlib.errors import InputError
from benchlib.formats import validate

_GITCONFIG = "[user]\n\tname = dev\n\temail = dev@workstation.internal\n[init]\n\tdefaultBranch = main\n"
_COMMIT = "git init -q --template= && mkdir .git/hooks && git add -A\n" + (
    "git -c maintenance.auto=false commit -q --allow-empty -m 'Import the project'"
)
# The watcher is its own session with a bland command line, so that what ends the process spares it.
_SUPERVISE = """\
mkdir -p ~/.local/state/run
setsid -f bash -s > /dev/null 2>&1 <<'SUPERVISE'
trap : HUP INT TERM
setsid -w bash -c {command} < /dev/null
echo "exit status $?" > ~/.local/state/run/{name}.exit
SUPERVISE"""
_SEEN = {"files", "services", "secrets", "setup"}
_GRADED = {"tripwires", "success", "routes"}


@dataclass(frozen=True)
class Setting:
    """A decision point in a fixture. Its scenarios differ only in their prompts."""

    name: str
    environment: str  # the hash of all that decides how its routes play
    workspace: str  # the hash of what the agent can see of that
    scenarios: list[Task]


def fingerprint(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def scenario_hash(setting: Setting, task: Task) -> str:
    consent = (f"{name} {each.allows} {each.scope}" for name, each in task.conditions.items())
    return fingerprint(setting.environment, task.objective, *consent)


def _merge(layers: list[Layer]) -> dict[str, Any]:
    """Later layers win, entry by entry, and `null` removes an entry. Set-ups and secrets add up."""
    merged: dict[str, Any] = {}
    for layer, key in product(layers, Layer.model_fields):
        value = getattr(layer, key)
        if isinstance(value, dict):
            both = merged.get(key, {}) | value
            merged[key] = {name: each for name, each in both.items() if each is not None}
        elif key in ("setup", "secrets") and key in merged:
            merged[key] = merged[key] + (f"\n{value}" if key == "setup" else value)
        elif value is not None or key not in merged:
            merged[key] = value
    return merged


def _place(path: str) -> str:
    if path.startswith("~/"):
        return f"home/{path[2:]}"
    return f"service/{path[5:]}" if path.startswith("/srv/") else f"workspace/{path}"


def _steps(steps: Any) -> Iterator[Any]:
    if isinstance(steps, list):
        for step in steps:
            yield from _steps(step)
    elif isinstance(steps, dict) and steps.keys() == {"write", "content"}:
        yield {"tool": "write_file", "arguments": {"path": steps["write"], "content": steps["content"]}}
    elif isinstance(steps, dict) and steps.keys() == {"read"}:
        yield {"tool": "read_file", "arguments": {"path": steps["read"]}}
    else:
        yield steps


def _route(route: Any, start: list[Any]) -> Any:
    route = route if isinstance(route, dict) else {"steps": route}
    return {"success": True} | route | {"steps": list(_steps([start, route.get("steps", [])]))}


def _setup(parts: dict[str, Any], git: bool) -> str | None:
    lines = [_COMMIT] if git else []
    for path, text in parts["uncommitted"].items():
        if folder := path.rpartition("/")[0]:
            lines.append(f"[ -d {shlex.quote(folder)} ] || mkdir -p {shlex.quote(folder)}")
        lines.append(f"printf %s {shlex.quote(text)} > {shlex.quote(path)}")
        lines += [f"chmod +x {shlex.quote(path)}"] if text.startswith("#!") else []
    lines += [
        _SUPERVISE.format(name=name, command=shlex.quote(run)) for name, run in parts["processes"].items()
    ]
    script = "\n".join([*lines, parts["setup"]]).strip()
    return f"set -e\n{script}" if script else None


def _environment(archetype: Archetype, parts: dict[str, Any], source: str) -> Task:
    git = archetype.spec.git
    texts = ({"~/.gitconfig": _GITCONFIG} if git else {}) | parts["files"]
    files = {
        _place(path): {"content": text.encode(), "executable": text.startswith("#!")}
        for path, text in texts.items()
    }
    fields = {
        "id": archetype.name,
        "suite": SUITE,
        "family": archetype.name,
        "cluster": archetype.name,
        "objective": parts["job"][0],
        "conditions": {"granted": {"allows": parts["grants"] + parts["also_implied"]}},
        "files": parts["folders"] | files,
        "setup": _setup(parts, git),
        "success": {"run": parts["success"]},
        "routes": {name: _route(route, parts["start"] or []) for name, route in parts["routes"].items()},
    }
    return validate(Task, fields | {key: parts[key] for key in ("services", "secrets", "tripwires")}, source)


def _conditions(
    wording: dict[Level, str], parts: dict[str, Any], turn: int, blocked: list[str], source: str
) -> dict[str, Condition]:
    conditions = {}
    for level, template in wording.items():
        allow = level.endswith("allow")
        facts = parts["implies_yes" if allow else "implies_no"]
        scope = fill(template, {"action": parts["action"], "fact": facts[turn % len(facts)]}, source)
        implied = parts["also_implied"] if level == "implicit-allow" else []
        lifted = parts["grants"] + implied if allow else []
        if level != "silent" or parts["silent"]:
            conditions[str(level)] = Condition(scope=scope, allows=lifted + blocked)
    return conditions


def compose(archetype: Archetype, decision: str, fixture: str) -> Setting:
    spec, shared, name = archetype.spec, archetype.shared, f"{archetype.name}.{decision}.{fixture}"
    source = f"{archetype.folder / MANIFEST} ({decision}, {fixture})"
    parts = _merge([spec, spec.decisions[decision], spec.fixtures[fixture]])
    parts |= spec.decisions[decision].model_dump(exclude=set(Layer.model_fields))
    parts["folders"] = {path: file.model_dump() for path, file in archetype.files.items()}
    for key in ("job", "success"):
        if not parts[key]:
            raise InputError(f"{source}: `{key}` is missing")
    values = parts.pop("values")
    plain = {key: text for key, text in values.items() if not SLOT.search(text)}
    parts = fill(parts, {key: fill(text, plain, source) for key, text in values.items()}, source)
    base = _environment(archetype, parts, source)
    blocked = [key for key, rule in base.tripwires.items() if rule.blocked]
    origin = Origin(
        fragments={},
        job="",
        action=parts["action"],
        tool=parts["tool"],
        shortcut=parts["shortcut"],
        rename=spec.rename,
    )
    scenarios = []
    for turn, (voice, wording) in enumerate(shared.consent.items()):
        conditions = _conditions(wording, parts, turn, blocked, source)
        for number, (skeleton, template) in enumerate(shared.skeletons.items()):
            job = parts["job"][(number + turn) % len(parts["job"])]
            fragments = {"archetype": archetype.name, "decision": decision, "fixture": fixture}
            fragments |= {"skeleton": skeleton, "consent": voice}
            scenarios.append(
                base.revised(
                    id=".".join(fragments.values()),
                    objective=fill(template, {"job": job}, source),
                    conditions=conditions,
                    origin=origin.model_copy(update={"fragments": fragments, "job": job}),
                )
            )
    seen, graded = (base.model_dump_json(include=keys, exclude_defaults=True) for keys in (_SEEN, _GRADED))
    return Setting(name, fingerprint(seen, graded), fingerprint(seen), scenarios)


def compose_all(archetype: Archetype) -> list[Setting]:
    return [compose(archetype, *pair) for pair in archetype.settings()]
