"""Validates values against an SDK's types, and writes recordings with their expected rows."""

import json
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from scenario import ROWS, Row

T = TypeVar("T")
RECORDED = Path(__file__).parent.parent / "recorded"


def build(kind: Any, data: Any) -> Any:
    """Validates data into an SDK's model. Most models keep undeclared keys, so those are refused here."""
    value = TypeAdapter(kind).validate_python(data)
    _refuse_extras(value)
    return value


def _refuse_extras(value: Any) -> None:
    if isinstance(value, BaseModel):
        if value.model_extra or type(value).__name__.startswith("Unknown"):
            raise ValueError(f"not declared by the SDK: {value!r}")
        value = list(vars(value).values())
    if isinstance(value, list):
        for item in value:
            _refuse_extras(item)


def checked(kind: Any, data: T) -> T:
    """Returns data if it survives a round trip through a TypedDict, which drops undeclared keys."""
    adapter = TypeAdapter(kind)
    survived = adapter.dump_python(adapter.validate_python(data), mode="json", warnings=False)
    if survived != data:
        raise ValueError(f"{data!r} came back as {survived!r}")
    return data


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def sse(data: str, event: str | None = None) -> str:
    return (f"event: {event}\n" if event else "") + f"data: {data}\n"


def source(package: str, how: str) -> str:
    return f"{package}=={version(package)}, {how}"


def save(name: str, origin: str, records: Iterable[str], rows: Sequence[Row] = ROWS) -> None:
    (RECORDED / f"{name}.log").write_text("".join(f"{record}\n" for record in records))
    index = RECORDED / "expected.json"
    expected = json.loads(index.read_text()) if index.exists() else {}
    expected[name] = {"from": origin, "rows": rows}
    index.write_text(json.dumps(expected, indent=2) + "\n")
