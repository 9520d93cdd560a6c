import json

import pytest
from jsonschema import Draft202012Validator

from engine.workspace import pack
from engine.workspace.documents import ParsedFile


@pytest.mark.parametrize("slug", ["order_status", "null"])
def test_new_files_are_valid(vocion, slug):
    for kind in ("skill", "agent", "workflow"):
        vocion("new", kind, slug)
    report = vocion.json("check")
    assert report["problems"] == []
    assert all(slug in report[kind] for kind in ("skills", "agents", "workflows"))


def test_new_overwrites_nothing_and_makes_no_twin(vocion):
    before = vocion.json("check")
    assert "skills/draft-reply" in vocion("new", "skill", "draft-reply", code=1).stderr
    assert "as in my-skill" in vocion("new", "skill", "../My Skill", code=2).stderr
    assert vocion.json("check") == before
    vocion.write("agents/elsewhere.yaml", "slug: sales\nname: [half typed]")
    assert "agents/elsewhere.yaml" in vocion("new", "agent", "sales", code=1).stderr


def test_the_schemas_accept_the_starter(vocion):
    settings = json.loads(vocion("schema").stdout)["yaml.schemas"]
    vocion("new", "agent", "sales")
    assert (
        "$schema=../../schemas/agent.json" in (vocion.root / "agents/sales/agent.yaml").read_text()
    )
    checked = set()
    for path, patterns in settings.items():
        schema = json.loads((vocion.root / path).read_text())
        Draft202012Validator.check_schema(schema)
        for file in (file for pattern in patterns for file in vocion.root.glob(pattern)):
            Draft202012Validator(schema).validate(ParsedFile(file.name, file.read_bytes()).value)
            checked.add(file)
    assert checked == set(vocion.root.rglob("*.yaml"))


def test_a_schema_knows_overrides_typos_and_the_loaders_own_fields(vocion):
    agent = Draft202012Validator(json.loads(vocion("schema", "agent").stdout))
    assert agent.is_valid(
        ParsedFile("", pack.files()["core@1.0.0/agents/proposal-writer.yaml"]).value
    )
    assert agent.is_valid(
        {"slug": "a", "extends": "core", "skills": {"$append": ["b"]}, "icon": ""}
    )
    assert not agent.is_valid({"slug": "a"})
    assert not agent.is_valid({"slug": "a", "name": "A", "skillSlugs": []})
    keys = json.loads(vocion("schema", "skill").stdout)["properties"].keys()
    assert not keys & {"file", "body", "resourceTexts"}
    assert "workflow" in vocion("schema", "flow", code=2).stderr
