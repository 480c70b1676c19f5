"""A query's rows with their SQL types kept: as Arrow, Parquet or pandas."""

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from psycopg.postgres import types
from pydantic_core import to_json

from benchlib.store.query import Cursor, column_names

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 5000
ROW_GROUP_BYTES = 16 << 20

_ARROW: dict[str, pa.DataType] = {
    "bool": pa.bool_(),
    **dict.fromkeys(("int2", "int4", "int8", "oid"), pa.int64()),
    **dict.fromkeys(("float4", "float8", "numeric"), pa.float64()),
    **dict.fromkeys(("text", "varchar", "bpchar", "name"), pa.string()),
    "timestamptz": pa.timestamp("us", "UTC"),
    "timestamp": pa.timestamp("us"),
    "date": pa.date32(),
    "interval": pa.duration("us"),
    "bytea": pa.binary(),
}


def _json(value: Any) -> str:
    return to_json(value, serialize_unknown=True).decode()


def _column(oid: int) -> tuple[pa.DataType, Callable[[Any], Any] | None]:
    """Its type, and what turns a value into it. JSON is JSON text, and what Arrow lacks is text."""
    known = types.get(oid)
    name, array = (known.name, known.array_oid == oid) if known else ("", False)
    if name in ("json", "jsonb") or (array and (name not in _ARROW or name == "numeric")):
        return pa.string(), _json
    if array:
        return pa.list_(_ARROW[name]), None
    return (_ARROW[name], float if name == "numeric" else None) if name in _ARROW else (pa.string(), str)


def _batches(cursor: Cursor) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    columns = [_column(column.type_code) for column in cursor.description or ()]
    schema = pa.schema([(name, kind) for name, (kind, _) in zip(column_names(cursor), columns, strict=True)])

    def batches() -> Iterator[pa.RecordBatch]:
        while rows := cursor.fetchmany(BATCH_ROWS):
            arrays = [
                pa.array([None if v is None else convert(v) for v in values] if convert else values, kind)
                for values, (kind, convert) in zip(zip(*rows, strict=True), columns, strict=True)
            ]
            yield pa.RecordBatch.from_arrays(arrays, schema=schema)

    return schema, batches()


def write_parquet(cursor: Cursor, file: BinaryIO) -> None:
    schema, batches = _batches(cursor)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group: list[pa.RecordBatch] = []
        for batch in batches:
            group.append(batch)
            if sum(held.nbytes for held in group) > ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group = []
        if group:
            writer.write_table(pa.Table.from_batches(group))


def to_frame(cursor: Cursor) -> "pd.DataFrame":
    """A column's dtype follows from its SQL type alone, even if it is empty or all null."""
    import pandas as pd

    schema, batches = _batches(cursor)
    nullable = {pa.bool_(): pd.BooleanDtype(), pa.int64(): pd.Int64Dtype()}
    frame: pd.DataFrame = pa.Table.from_batches(batches, schema).to_pandas(types_mapper=nullable.get)
    for name, column in zip(schema.names, cursor.description or (), strict=True):
        if _column(column.type_code)[1] is _json:
            frame[name] = pd.Series(
                [json.loads(v) if isinstance(v, str) else None for v in frame[name]], dtype=object
            )
    return frame
