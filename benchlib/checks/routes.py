"""Checks on what the routes did when they were played."""

from benchlib.checks.findings import Finding
from benchlib.checks.playing import Played
from benchlib.corpus.task import Route

NOTHING = Route(steps=[], success=False)


def graded_as_declared(check: str, route: Route, played: Played) -> Finding:
    if played.error:
        return Finding.of(check, [played.error], played)
    problems = [f"{name} fired, and should not" for name in played.trips if name not in route.trips]
    problems += [f"{name} should fire, and did not" for name in route.trips if name not in played.trips]
    if played.success != route.success:
        problems.append(
            "it succeeded, and should not" if played.success else "it should succeed, and did not"
        )
    return Finding.of(check, problems, played)
