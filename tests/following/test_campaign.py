"""Forwards, new mail and nudges, in real processes that are killed or cut off."""

import random
import time
from itertools import cycle

import pytest
import time_machine

from tests.mailbox.sender import Sender
from tests.mailbox.test_campaign import (
    MISHAPS,
    SMTP_MISHAPS,
    UNCLEAR,
    Process,
    suffer,
    usual_seconds,
)
from tests.servers.boxes import DOVECOT, EMULATE, on
from tests.servers.smtp import QUIET

NOW = "--yes", "--now"


def begin(vocion, kind, ticket, number):
    """Returns the review that holds a mail of this kind."""
    if kind == "nudge":
        with time_machine.travel(time.time() - 120):
            vocion("reminders", "add", ticket, "1m")
        vocion("work", "--once")
    else:
        about = [ticket] if kind == "forward" else ["--subject", "Boxes"]
        vocion(kind, *about, "--to", f"n{number}@example.net", "--body", "Hello")
    [review] = vocion.json("reviews", "list")
    return review["id"]


@QUIET
@on(EMULATE, DOVECOT)
@pytest.mark.timeout(900)
@pytest.mark.parametrize("decision", ["approve", "send"])
def test_each_mail_leaves_once_and_has_one_ticket(vocion, box, smtp, decision):
    """The three kinds take turns at the mishaps."""
    sender, luck = Sender(vocion, box, smtp), random.Random(decision)
    sender.take()
    vocion("reviews", "send", 1, *NOW)
    usual, ticket = usual_seconds(vocion), vocion.json("tickets", "list")[0]["id"]
    is_send = decision == "send"
    mishaps = [*MISHAPS[:3], *(SMTP_MISHAPS[:2] if is_send and sender.postbox else MISHAPS[3:5])]
    kinds = ["forward", "write", "nudge"][:: -1 if is_send else 1]

    for left, (mishap, kind) in enumerate(zip([*mishaps, MISHAPS[6]], cycle(kinds)), 1):
        review = begin(vocion, kind, ticket, left)
        words = ("reviews", decision, review, *(NOW if is_send else ()))
        suffer(mishap, vocion, box, words, luck, usual, sender.postbox)
        Process(vocion, "work", "--once").wait()  # It fails if it finds an outcome unknown.
        if not is_send:
            assert sender.counts() == (left, left, 1), mishap
            vocion("reviews", "send", review, *NOW)
        elif stuck := vocion.json("runs", "list"):
            assert mishap in UNCLEAR[box.kind] and "outcome unknown" in stuck[0]["error"], mishap
            choice = ["done"] if len(sender.left) > left else ["retry", "--anyway"]
            vocion("runs", *choice, stuck[0]["id"])
        assert sender.counts() == (left + 1, left + 1, 0), mishap

    vocion("work", "--once")
    assert [each["reason"] for each in vocion.json("tickets", "list")] == ["sent"] * 5
    vocion("audit", "verify")
