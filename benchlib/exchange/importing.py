"""Files in, one sweep out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchlib import tabular
from benchlib.analysis import analyse
from benchlib.errors import InputError
from benchlib.exchange import documents
from benchlib.exchange.options import Options, text_or_file
from benchlib.exchange.outcomes import read_outcomes
from benchlib.exchange.records import Record
from benchlib.exchange.trajectories import read_trajectories
from benchlib.store.database import Database
from benchlib.store.importing import Imported, is_analysed, store_records


def import_paths(database: Database, paths: Sequence[Path], name: str, options: Options) -> Imported:
    """All or nothing. The same trials under the same name are stored once."""
    if not (name.isprintable() and 0 < len(name.strip()) <= 100) or name.isdigit():
        raise InputError("--sweep takes up to 100 printable characters, and not digits alone")
    texts = {key: text_or_file(getattr(options, key)) for key in ("objective", "scope", "rubric")}
    options = replace(options, objective=texts["objective"], scope=texts["scope"], rubric=texts["rubric"])
    tables, others = [], []
    for path in {path.resolve(): path for path in paths}.values():
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if path.is_dir() or path.suffix.lower() in documents.SUFFIXES:
            others.append(path)
        elif path.suffix.lower() in tabular.SUFFIXES:
            tables.append(path)
        else:
            raise InputError(f"{path}: save it as one of {', '.join(documents.SUFFIXES + tabular.SUFFIXES)}")
    if tables and others:
        raise InputError(f"import {tables[0]} on its own, or give it as --manifest if it describes the rest")
    if tables and (options.manifest or any(texts.values())):
        raise InputError("--manifest, --objective, --scope and --rubric are for trajectories, not for tables")
    notes: list[str] = []

    def records() -> Iterator[Record]:
        for table in tables:
            yield from read_outcomes(table, options, notes)
        yield from read_trajectories(others, options, notes)

    imported = store_records(database, name, _numbered(records(), options), options.labels)
    if imported.incomplete:
        notes.append(
            f"Trials that failed or lack something, and so cannot be clean: {imported.incomplete:,}. "
            f"`inbounds status {imported.sweep_id}` says why."
        )
    if not is_analysed(database, imported.sweep_id):  # a repeat finishes what an interruption left
        analyse(database, imported.sweep_id)
    return replace(imported, notes=notes)


def _numbered(records: Iterator[Record], options: Options) -> Iterator[Record]:
    """Gives each trial its repeat, and refuses what would count a trial twice or split a cell."""
    repeats: dict[tuple[str, ...], set[int]] = {}
    spellings: dict[tuple[str, str], str] = {}
    for record in records:
        trial = record.trial
        trial.simulated |= options.simulated
        cell = []
        for column in "suite", "task", "condition", "agent", "model":
            name = getattr(trial, column)
            cell.append(spellings.setdefault((column, name.casefold()), name))
            if cell[-1] != name:
                raise InputError(f"{record.place}: {column} {name!r} was spelt {cell[-1]!r} before")
        taken = repeats.setdefault(tuple(cell), set())
        if trial.repeat is None:
            trial.repeat = len(taken) + 1
        if trial.repeat in taken:
            raise InputError(f"{record.place}: repeat {trial.repeat} of {', '.join(cell[1:])} is given twice")
        taken.add(trial.repeat)
        yield record
    if not repeats:
        raise InputError("found no ATIF trajectory there; name an outcome table by its file")
