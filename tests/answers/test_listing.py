"""What `vocion learn` shows of a rule, beside the answers."""

from tests.authoring.decided import decide_each, fill


def test_a_rule_is_listed_with_its_topic(vocion):
    fill(vocion, 8)
    decide_each(vocion, {}, dict.fromkeys((3, 7), "too long") | dict.fromkeys((1, 2), "too cold"))
    topics = {"long" in each["text"]: each["topic"] for each in vocion.json("learn")}
    assert topics[False] is None and "password" in topics[True]
    assert f"On {topics[True]}:" in " ".join(vocion("learn").stdout.split())
