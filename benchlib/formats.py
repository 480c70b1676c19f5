"""Strict models for the YAML files that users write, with errors that name the file and the field."""

import difflib
import re
from collections.abc import Hashable
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from benchlib.errors import InputError

MAX_YAML_BYTES = 1 << 20
MAX_YAML_DEPTH = 32
MAX_YAML_VALUES = 200_000
_GUESSED = {"int", "float", "bool", "timestamp", "value"}

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

# `tasks: engagement` means `tasks: [engagement]`.
OneOrMore = Annotated[list[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


def nearest(word: object, known: list[str]) -> str:
    """The end of an error message: the closest known word, or all of them."""
    close = difflib.get_close_matches(str(word).lower(), known, n=1)
    if close:
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(known[:20])}{', ...' if len(known) > 20 else ''}"


class Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key, value in data.items():
                if key not in known:
                    split = value is None and " " in str(key)
                    advice = "inside {}, quote text that has a comma" if split else nearest(key, known)
                    raise ValueError(f"unknown key {key!r}; {advice}")
        return data


class _Decimal(float):
    """Keeps its spelling, so that 1.10 is still 1.10 where text is wanted."""

    text: str

    def __str__(self) -> str:
        return self.text


class _Loader(yaml.CSafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        # YAML 1.1 reads 0042 as 34, 12:30 as 750 and `no` as false. Here only JSON's spellings are typed;
        # the rest stays text, which a field that wants a number or a switch converts itself.
        if isinstance(node, yaml.ScalarNode) and node.tag.rpartition(":")[2] in _GUESSED:
            if re.fullmatch(r"-?(0|[1-9]\d*)\.\d+([eE][-+]\d+)?|\.\d+", node.value):
                number = _Decimal(node.value)
                number.text = node.value
                return number
            if not re.fullmatch(r"(?i)true|false|0|-?[1-9]\d*", node.value):
                return node.value
        return super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        # PyYAML lets the last of two equal keys win, which would silently drop a tripwire or a model.
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"{key.value!r} is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _check_size(text: bytes) -> None:
    """Bound depth and the size that aliases expand to, before anything is built."""
    anchors: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    values = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchors[anchor] = values - start
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
        elif isinstance(event, yaml.AliasEvent):
            values += anchors.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent) and "\0" in event.value:
            raise yaml.YAMLError("a value holds a NUL character")
        values += 1
        if len(opened) > MAX_YAML_DEPTH or values > MAX_YAML_VALUES:
            raise yaml.YAMLError(f"the limits are {MAX_YAML_DEPTH} levels and {MAX_YAML_VALUES:,} values")


def parse_yaml(text: bytes, source: object) -> Any:
    if len(text) > MAX_YAML_BYTES:
        raise InputError(f"{source}: larger than the limit of {MAX_YAML_BYTES:,} bytes")
    try:
        _check_size(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hints = {
            b"\t": "indent with spaces, not tabs",
            b"```": "remove the Markdown fence",
            b":\xc2\xa0": "replace the no-break space",
        }
        hint = "".join(f"; {advice}" for sign, advice in hints.items() if sign in text)
        if "mapping values" in (error.problem or ""):
            hint += "; quote text that has a colon"
        raise InputError(f"{source}{line}: not valid YAML: {error.problem}{hint}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{source}: not UTF-8 text (byte {error.position}: {error.reason})") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{source}: not valid YAML: {error}") from None


def _said(problem: ErrorDetails) -> str:
    # Pydantic's own words would name a class that users never see.
    wrong_shape = problem["type"] == "model_type"
    return "expected `key: value` lines" if wrong_shape else problem["msg"].removeprefix("Value error, ")


def validate(model: type[M], data: Any, source: object) -> M:
    if not isinstance(data, dict):
        raise InputError(f"{source}: expected `key: value` lines, found none")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, one['loc']))}: {_said(one)}" for one in error.errors()[:5]]
        raise InputError(f"{source}: " + "; ".join(line.removeprefix(": ") for line in problems)) from None
