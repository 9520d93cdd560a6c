"""JSON Schemas of the workspace's files, for editors to complete and check them with."""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from engine.domain.file_names import MANIFESTS, POLICY, TRUST
from engine.errors import BadInput
from engine.text import Json
from engine.workspace import models
from engine.workspace.policy import PolicyFile, TrustFile
from engine.workspace.tree import Disk

FOLDER = "schemas"
# Name → the model, and the files that it describes. A skill's is for its frontmatter.
SCHEMAS: dict[str, tuple[type[models.Model], list[str]]] = {
    "workspace": (models.Manifest, [*MANIFESTS]),
    "policy": (PolicyFile, [POLICY]),
    "trust": (TrustFile, [TRUST]),
    "agent": (models.Agent, ["agents/*.yaml", "agents/**/agent.yaml"]),
    "skill": (models.Skill, []),
    "workflow": (models.Workflow, ["workflows/*.yaml", "workflows/**/workflow.yaml"]),
    "source": (models.Source, ["sources/*.yaml"]),
    "tool": (models.ToolServer, ["tools/*.yaml"]),
    "team": (models.Team, ["teams/*.yaml"]),
    "learning": (models.Learning, ["learnings/*.yaml"]),
    "object": (models.ObjectType, ["objects/*/type.yaml"]),
    "mission": (models.Mission, ["missions/*.yaml"]),
    "automation": (models.Automation, ["automations/*.yaml"]),
    "eval": (models.EvalSuite, ["evals/*.yaml", "**/evals.yaml"]),
}
IMPLIED = {"team": {"slug"}, "skill": {"slug"}, "eval": {"slug", "name"}}  # By the file's place.
PATCH = {
    "type": "object",
    "properties": {"$append": {"type": "array"}, "$remove": {"type": "array"}},
    "additionalProperties": False,
}


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Json:
        shape = super().model_schema(schema)
        unused = {"description": "Accepted, and has no effect.", "doNotSuggest": True}
        shape["properties"] |= dict.fromkeys(sorted(schema["cls"].ignored), unused)
        return shape | {"additionalProperties": False}


def schema_of(name: str) -> Json:
    model = SCHEMAS[name][0]
    schema = model.model_json_schema(schema_generator=_ForEditors)
    properties = schema["properties"]
    required = [key for key in schema.get("required", []) if key not in IMPLIED.get(name, ())]
    schema["required"] = required
    if name != "workspace" and "extends" in properties:
        # An override needs only its slug, and may patch a list.
        lists = [key for key, shape in properties.items() if '"array"' in json.dumps(shape)]
        schema["required"] = ["slug"]
        schema["if"] = {"not": {"required": ["extends"]}}
        schema["then"] = {"required": required}
        properties |= {key: {"anyOf": [properties[key], PATCH]} for key in lists}
    return {"$schema": _ForEditors.schema_dialect} | schema


def write(root: Path) -> dict[str, list[str]]:
    """Write every schema into the workspace. Returns each one's path and the files it fits."""
    paths = {name: f"{FOLDER}/{name}.json" for name in SCHEMAS}
    if any(map(Disk(root).escapes, paths.values())) or any(
        (root / path).is_symlink() for path in paths.values()
    ):
        raise BadInput(f"{FOLDER}/ is or holds a link. Remove the link, and try again.")
    (root / FOLDER).mkdir(exist_ok=True)
    for name, path in paths.items():
        (root / path).write_text(json.dumps(schema_of(name), indent=2) + "\n", "utf-8")
    return {f"./{path}": SCHEMAS[name][1] for name, path in paths.items() if SCHEMAS[name][1]}
