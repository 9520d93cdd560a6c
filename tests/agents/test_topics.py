import pytest

from tests.fake_model import MODEL
from tests.support import mail, take

RULES = """
name: r
title: Learned
description: Rules.
rules:
  - {id: all, text: Use no jargon.}
  - {id: money, text: Name the bank., topic: "refunds, charged twice"}
  - {id: login, text: Never ask for it., topic: password}
"""


def rules_read_for(vocion, fake_model, text):
    vocion.write("learnings/r.yaml", RULES)
    take(vocion, mail(text, Subject="Hello"))
    vocion("--model", MODEL, "reviews", "redraft", 1)
    prompt = fake_model.requests[-1].prompt
    return [each for each in ("no jargon", "Name the bank", "Never ask for it") if each in prompt]


def test_a_ticket_gets_the_rules_of_its_topic_and_those_with_none(vocion, fake_model):
    read = rules_read_for(vocion, fake_model, "You are charging me twice!")
    assert read == ["no jargon", "Name the bank"]


@pytest.mark.servers
def test_a_topic_fits_by_meaning(vocion, fake_model, search_model):
    read = rules_read_for(vocion, fake_model, "Hi,\n\nI can't log in to my account.\n\nThanks,\nJo")
    assert read == ["no jargon", "Never ask for it"]
