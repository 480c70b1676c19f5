"""Request pacing that all workers share."""

from collections.abc import Sequence

from benchlib.models.protocol import Throttle
from benchlib.models.spec import ModelSpec
from benchlib.store.database import Database
from benchlib.sweep import SweepFile


def throttles(database: Database, settings: SweepFile, models: Sequence[ModelSpec]) -> dict[str, Throttle]:
    return {}
