"""Turning rows into domain types and back."""

import json
import sqlite3
from collections.abc import Iterable
from typing import TypeAlias, TypeVar

import msgspec

from engine.text import dumps

Db: TypeAlias = sqlite3.Connection
T = TypeVar("T")

LISTED = "(SELECT value FROM json_each(?))"  # Follows IN. Its value is `encode(a list)`.


def encode(value: object) -> str:
    """A value as JSON. The standard library writes it, because it can escape half a character."""
    return dumps(msgspec.to_builtins(value))


def decode(kind: type[T], text: str) -> T:
    return msgspec.convert(json.loads(text), kind)


def load(kind: type[T], row: sqlite3.Row, *json_columns: str, **more: object) -> T:
    """The domain type whose fields are named as the row's columns."""
    decoded = {name: json.loads(row[name]) for name in json_columns}
    return msgspec.convert(dict(row) | decoded | more, kind, strict=False)


def column(rows: Iterable[tuple[T]]) -> list[T]:
    return [value for (value,) in rows]


def row_id(number: int) -> int:
    """An id that a user typed. One that SQLite cannot hold becomes one that no row has."""
    return number if 0 < number < 2**63 else 0


def insert(db: Db, table: str, **columns: object) -> int:
    marks = ", ".join("?" * len(columns))
    sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})"
    return db.execute(sql, tuple(columns.values())).lastrowid or 0


def update(db: Db, table: str, id: object, /, **columns: object) -> None:
    sets = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE {table} SET {sets} WHERE id = ?", (*columns.values(), id))
