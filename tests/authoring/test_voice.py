import json

import pytest

from tests.agents.starter import DRAFTER
from tests.authoring.decided import AS_IT_IS, decide_each, fill

FILE = "learnings/support-voice.yaml"


def proposed(vocion, start):
    return [each for each in vocion.json("learn") if each.get("text", "").startswith(start)]


def sign_off(vocion, ids, typed):
    decide_each(vocion, dict.fromkeys(ids, ("Best regards,", typed)))


def test_edits_give_a_note_and_a_later_note_replaces_it(vocion):
    fill(vocion, 8)
    sign_off(vocion, (1, 2, 3), "Cheers,")
    assert proposed(vocion, "Write “Cheers") == []
    (note,) = proposed(vocion, "Write in our voice")
    assert note["text"] == "Write in our voice. Close with “Cheers,”."
    vocion("learn", "accept", note["id"], "-y")
    assert proposed(vocion, "Write in our voice") == []

    vocion.write(FILE, "# Mine.\n" + (vocion.root / FILE).read_text("utf-8"))
    sign_off(vocion, (4, 5, 6, 7), "Happy brewing,")
    vocion("learn", "accept", proposed(vocion, "Write in our voice")[0]["id"], "-y")
    written = (vocion.root / FILE).read_text("utf-8")
    assert written.startswith("# Mine.") and "Happy brewing" in written and "Cheers" not in written


def test_drafts_that_were_approved_as_they_stood_are_not_the_operators_voice(vocion):
    fill(vocion, 6)
    decide_each(vocion, dict.fromkeys(range(1, 7), AS_IT_IS))
    assert proposed(vocion, "Write in our voice") == []


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_the_sign_off_can_reach_builtins_template(vocion, line_end):
    before = (vocion.root / DRAFTER).read_bytes().replace(b"\n", line_end)
    vocion.write(DRAFTER, before)
    fill(vocion, 3)
    sign_off(vocion, (1, 2, 3), "Cheers,")
    (change,) = proposed(vocion, "Have builtin's")
    assert "3 closer" in vocion("learn", "show", change["id"]).stdout
    vocion("learn", "accept", change["id"], "--text", "Other words", "-y", code=2)
    vocion("learn", "accept", change["id"], "-y")
    assert (vocion.root / DRAFTER).read_bytes() == before.replace(b"Best regards,", b"Cheers,")
    assert proposed(vocion, "Have builtin's") == []


REPLIES = [
    "I've put it right, and you'll see it on Friday!",
    "That's a known snag. I'm sending a new one!",
    "I'll have the courier call you first!",
    "It's in stock again, so I've kept one back!",
    "I'm afraid that we don't do gift wrap.",
    "I've changed it to the blue one!",
]


def import_history(vocion, greeting, closing):
    """Made-up customers, who sign with another name than their address has."""
    folder, names = vocion.root.parent / "history", ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]
    rows = (
        {"id": f"H{n}", "email": f"h{n}@example.com", "subject": f"Question {n}"}
        | {"body": f"Can you sort out my kettle?\n\n{name}"}
        | {"resolution": f"{greeting}\n\n{reply}\n\n{closing}".format(name=name)}
        for n, (name, reply) in enumerate(zip(names, REPLIES, strict=True))
    )
    folder.with_suffix(".jsonl").write_text("\n".join(map(json.dumps, rows)))
    vocion("import", folder.with_suffix(".jsonl"))


@pytest.mark.parametrize(
    ("greeting", "closing", "opens", "closes"),
    [
        ("Hey {name}!", "Cheers, Sam", "Hey [name]!", "Cheers,"),
        (
            "Dear Ms {name},",
            "Warm regards,\nSam\n0100 200",
            "Dear [title] [surname],",
            "Warm regards,",
        ),
        ("{name},", "Thanks {name}!\nSam", "[name],", "Thanks,"),
    ],
)
def test_history_alone_gives_a_note_without_names(vocion, greeting, closing, opens, closes):
    import_history(vocion, greeting, closing)
    (note,) = proposed(vocion, "Write in our voice")
    assert note["text"] == (
        f"Write in our voice. Open with “{opens}”. Write about 10 words, unless the answer needs"
        " more. Use contractions. Say “I” rather than “we”. Be cheerful: an exclamation mark is"
        f" fine. Close with “{closes}”."
    )
    assert "6 tickets" in vocion("learn", "show", note["id"]).stdout


def test_builtin_greets_as_the_operator_did(vocion):
    import_history(vocion, "Dear {name},", "Cheers,\nSam")
    vocion("learn", "accept", proposed(vocion, "Have builtin's")[0]["id"], input="y\n")
    fill(vocion, 1)
    body = vocion.json("reviews", "show", 1)["calls"][0]["input"]["body"]
    assert body.startswith("Dear Dana,\n") and body.endswith("Cheers,\nAcme Support")
