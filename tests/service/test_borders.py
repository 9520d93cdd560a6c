"""SQL stands only in the store, and each table is written by one module."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

TOP = Path(__file__).parents[2]
STORE = TOP / "engine/store"
# Forgetting a customer and upgrading an old store each touch every table.
WRITE_EVERYTHING = {"erasure.py", "migrate.py"}
SQL = re.compile(r"\b(SELECT .*\bFROM|INSERT (OR \w+ )?INTO|REPLACE INTO|DELETE FROM|PRAGMA \w+)\b")
WRITE = re.compile(r"\b(?:INTO|DELETE FROM|(?<!DO )UPDATE(?: OR \w+)?) ([a-z_]+)")


@cache
def walked(file):
    return list(ast.walk(ast.parse(file.read_bytes())))


def nodes(file, kind):
    return [node for node in walked(file) if isinstance(node, kind)]


def strings(file):
    return [node.value for node in nodes(file, ast.Constant) if isinstance(node.value, str)]


def has_sql(file):
    methods = {node.attr for node in nodes(file, ast.Attribute)}
    runs_sql = methods & {"executemany", "executescript", "fetchone", "fetchall"}
    return runs_sql or any(SQL.search(s) or re.search(r"UPDATE \w+ SET", s) for s in strings(file))


def tables_written(file):
    yield from (table for text in strings(file) for table in WRITE.findall(text))
    for call in nodes(file, ast.Call):
        if getattr(call.func, "id", "") in ("insert", "update"):
            yield ast.literal_eval(call.args[1])


def test_sql_stands_only_in_the_store():
    files = [*TOP.glob("engine/**/*.py"), *TOP.glob("vocion_tui/**/*.py")]
    outside = (file for file in files if file.parent != STORE)
    # This one speaks Google Ads' own query language.
    assert {file.name for file in outside if has_sql(file)} <= {"google_ads.py"}


def test_each_table_is_written_by_one_module():
    writers = defaultdict(set)
    for file in STORE.glob("*.py"):
        for table in () if file.name in WRITE_EVERYTHING else tables_written(file):
            writers[table].add(file.name)
    schema = "".join(file.read_text("utf-8") for file in STORE.glob("schema/*.sql"))
    assert set(writers) == set(re.findall(r"CREATE (?:VIRTUAL )?TABLE (\w+)", schema))
    assert {table: names for table, names in writers.items() if len(names) > 1} == {}
