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
