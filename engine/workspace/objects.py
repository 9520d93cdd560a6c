"""Object types: their schemas, and the records that must fit them."""

import re
from functools import partial

from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.text import Json
from engine.workspace.documents import ParsedFile, quote
from engine.workspace.entries import Definition, remember
from engine.workspace.models import ObjectType
from engine.workspace.templates import Key
from engine.workspace.tree import Tree

TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
RECORD_FILE = re.compile(r".*\.(ya?ml|json)", re.IGNORECASE)


def schema_fault(schema: Json) -> str:
    """Why this is no JSON Schema, with the cure, or nothing."""
    if _is_plain(schema):
        return ""
    from engine.schemas import check_schema

    try:
        check_schema(schema)
    except BadInput as error:
        return f"{error}. Correct that key."
    return ""


def complete(entry: Definition, tree: Tree, paths: list[str]) -> ObjectType:
    """An object type with its JSON Schema and records. `paths` are all the files under objects/."""
    item: ObjectType = entry.item
    schema = _from_fields(item.json_schema)
    if why := remember("schema", entry.file, schema, partial(schema_fault, schema)):
        tree.problems.append(entry.document.error(["schema"], f"`schema` is {why}"))
        return item
    # An inherited type has no folder of its own here, so its slug names one.
    folder = entry.folder if entry.file.startswith("objects/") else f"objects/{entry.slug}"
    records: dict[str, Json] = {}
    for path in paths:
        if not path.startswith(f"{folder}/records/"):
            continue
        if not RECORD_FILE.fullmatch(path):
            tree.warn(path, "this file is not read. Save records as .yaml or .json.")
        elif (data := tree.read(path)) is not None:
            read = partial(_read, path, data, schema)
            document, found, faults = remember("records", path, (data, schema), read)
            tree.problems += faults
            for at, record in found:
                if records.setdefault(record["id"], record) is not record:
                    message = f"another record has the id {quote(record['id'])}. Change one."
                    tree.problems.append(document.error((*at, "id"), message))
    return item.model_copy(update={"json_schema": schema, "records": list(records.values())})


def _read(
    path: str, data: bytes, schema: Json
) -> tuple[ParsedFile, list[tuple[Key, Json]], list[Problem]]:
    """A file holds one record or a list. One with no `id` is named after its place."""
    from engine.schemas import Mismatch, validate

    document = ParsedFile(path, data, lists=True)
    problems, name = list(document.problems), path.rpartition("/")[2].rpartition(".")[0]
    places: list[tuple[Key, str, object]] = [((), name, document.value)] if document.value else []
    if isinstance(document.value, list):
        places = [((at,), f"{name}-{at + 1}", each) for at, each in enumerate(document.value)]
    records = []
    for at, default, record in places:
        if not isinstance(record, dict):
            problems.append(document.error(at, "this is no record. Write `key: value` lines."))
            continue
        id = default if record.get("id") is None else record["id"]
        fields = {key: value for key, value in record.items() if key != "id" and value is not None}
        try:
            named = "id" in schema.get("properties", {})
            validate(fields | {"id": id} if named else fields, schema, "record")
        except Mismatch as error:
            message = f"{error}. Make it fit its type.yaml."
            problems.append(document.error((*at, *error.path[:1]), message))
        records.append((at, {"id": str(id)} | fields))
    return document, records, problems


def _from_fields(schema: Json) -> Json:
    """Vocion's samples describe `fields` in a form of their own. Give that as JSON Schema."""
    fields = schema.get("fields")
    if not isinstance(fields, dict) or not all(isinstance(f, dict) for f in fields.values()):
        return schema
    properties = {}
    for name, field in fields.items():
        rules = {key: field[key] for key in ("description", "default") if key in field}
        if field.get("type") == "enum":
            rules["enum"] = field.get("values")
        elif "type" in field:
            is_text = field["type"] in ("date", "datetime", "text", "email", "url")
            rules["type"] = "string" if is_text else field["type"]
        properties[name] = rules
    required = [name for name, field in fields.items() if field.get("required")]
    return {"type": "object", "properties": properties, "required": required}


def _is_plain(schema: object) -> bool:
    """Whether a schema is too simple to be wrong. Importing jsonschema would slow every start."""

    def is_plain(key: str, value: object) -> bool:
        if key == "properties":
            return isinstance(value, dict) and all(map(_is_plain, value.values()))
        if key == "required":
            names = value if isinstance(value, list) else [None]
            return len({name for name in names if isinstance(name, str)}) == len(names)
        if key == "type":
            return value in TYPES
        kinds = {"title": str, "description": str, "enum": list, "default": object}
        return key in kinds and isinstance(value, kinds[key])

    return isinstance(schema, dict) and all(is_plain(*item) for item in schema.items())
