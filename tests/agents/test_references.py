"""What a model is given of the files beside a SKILL.md."""

import pytest

from tests.agents.starter import DRAFTER, edit, kinds, shown, wire
from tests.fake_model import MODEL
from tests.support import take

FOLDER = "skills/draft-reply"
LATE = "An order that is a week late earns a voucher of $17."


def manual(*sections):
    filler = (f"## Widget {n}\n\nTurn dial {n} on the widget to calibrate it." for n in range(3000))
    return "\n\n".join([*filler, *sections])


@pytest.fixture
def model(fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    return fake_model


@pytest.mark.parametrize("folder", [FOLDER, "playbooks/house"])
def test_a_model_gets_short_files_whole_and_of_long_ones_what_fits(vocion, model, folder):
    vocion.write(
        "playbooks/house/SKILL.md",
        "---\nslug: house\nname: House\ndescription: Ways\n---\nBe kind.",
    )
    wire(vocion, playbooks=["house"])
    vocion.write(f"{folder}/tone.md", "Never use exclamation marks.")
    vocion.write(f"{folder}/reference/manual.md", manual(f"## Late orders\n\n{LATE}"))
    model.script = lambda asked: LATE if LATE in asked.prompt else None
    take(vocion)
    prompt = model.requests[-1].prompt
    assert "exclamation" in prompt and f"From reference/manual.md: Late orders\n{LATE}" in prompt
    assert "calibrate" not in prompt and len(model.requests) == 3
    review = shown(vocion)
    assert ("search", "references") in [(each["kind"], each["name"]) for each in review["trace"]]
    assert LATE in review["body"] and kinds(review) == []
    assert not vocion.json("search", "calibrate the widget")
    assert "reference:" not in vocion("doctor").stdout

    edit(vocion, f"{folder}/reference/manual.md", "$17", "$19")
    vocion("reviews", "redraft", 1)
    assert "$19" in model.requests[-1].prompt


def test_rows_of_a_long_table_come_with_its_header(vocion, model):
    rows = [f"widget {n},{n}" for n in range(2000)]
    vocion.write(f"{FOLDER}/prices.csv", "\n".join(["item,euros", *rows, "late order,17"]))
    take(vocion)
    prompt = model.requests[-1].prompt
    assert "item,euros\n" in prompt and "late order,17" in prompt and "widget 500," not in prompt


def test_check_gives_prompt_sizes_and_says_that_scripts_are_not_run(vocion):
    vocion.write(f"{FOLDER}/manual.md", text := manual())
    vocion.write(f"{FOLDER}/scripts/fill.py", "print()")
    report = vocion.json("check")
    drafter = report["prompts"][0]
    assert (drafter["skill"], drafter["searchedBytes"]) == ("draft_reply", len(text))
    assert 500 < drafter["bytes"] < 8_000
    (problem,) = report["problems"]
    assert problem["file"] == DRAFTER and "`scripts/` is not run" in problem["message"]
    assert f"parts of {len(text) / 1000:.0f} KB of reference files" in vocion("check").stdout

    edit(vocion, DRAFTER, "Write the body", f"{text}\n\nWrite the body")
    assert "every use of this skill sends a model" in vocion("check").stdout
