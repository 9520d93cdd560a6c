"""Anyone's text stays text, whatever its size."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text import HIDDEN
from vocion_tui.console import diff
from vocion_tui.console.text import paragraphs

MARKUP = "see [/ Refund [/b] [URGENT] `x`"
CONTROLS = "before\x1b[2J\x1b[Hafter\x07\x9b\x00\u202e"
texts = st.text(st.sampled_from([*"ab .,'\n\t請é", "\u0301", "\u200d", "👩", "🇩"]), max_size=60)


@pytest.mark.parametrize(("text", "shown"), [(MARKUP, MARKUP), (CONTROLS, "before<U+001B>[2J")])
async def test_markup_and_controls_show_as_text_everywhere(office, text, shown):
    ticket = {"name": text, "id": text, "email": "jo@example.com", "subject": text, "body": text}
    await office.tickets(ticket)
    async with office.open() as ui:
        screens = ["i"], ["o"], ["e"], ["r"], ["p"], ["4", "j", "enter"], ["1", "space", "r"]
        for keys in screens:
            await ui.press(*keys)
            await ui.see(shown[:12])
            assert not HIDDEN.search(ui.text)
            await ui.press("escape")
        await ui.press("escape")
        for pane in ("ticket", "reply"):
            await ui.see(shown, pane=pane)
        await ui.press("r", *MARKUP, "enter")
        await ui.see(f"Rejected: {shown}")
        assert not HIDDEN.search(ui.text)


async def test_a_huge_body_is_wrapped_only_as_far_as_it_is_read(office):
    await office.tickets({"body": "Where is my order? " * 55_000 + "The end."})
    async with office.open() as ui:
        await ui.see("Where is my order?", pane="ticket")
        await ui.press("2", "pagedown", "i", "pagedown", "escape")
        assert len(ui.main.ticket_pane._rows) < 200


@given(texts, texts)
def test_a_diff_spells_both_of_its_texts(before, after):
    found = diff.changes(before, after)
    assert "".join(text for kind, text in found if kind != "added") == before
    assert "".join(text for kind, text in found if kind != "removed") == after


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("we will refund you", "we have refund you", "we [-will-]{+have+} refund you"),
        ("pay $500.00 now", "pay $50.00 now", "pay $[-500.00-]{+50.00+} now"),
        ("請求書を送ります", "領収書を送ります", "[-請求-]{+領収+}書を送ります"),
        ("hi 👩‍👩‍👧 all", "hi 👩‍👩‍👦 all", "hi [-👩‍👩‍👧-]{+👩‍👩‍👦+} all"),
        ("to 🇩🇪 👍🏽 it", "to 🇩🇰 👍🏽 it", "to [-🇩🇪-]{+🇩🇰+} 👍🏽 it"),
        ("un cafe noir", "un cafe\u0301 noir", "un [-cafe-]{+cafe\u0301+} noir"),
    ],
)
def test_a_diff_goes_by_words_and_splits_no_grapheme(before, after, shown):
    assert [text.plain for text in diff.inline(before, after)] == [shown]


def test_a_small_change_in_a_long_text_is_found():
    before = "".join(f"Line {number} of many.\n" for number in range(20_000))
    after = before.replace("Line 9000 of", "Line 9000 among")
    changed = [change for change in diff.changes(before, after) if change[0] != "same"]
    assert changed == [("removed", "of"), ("added", "among")]


@pytest.mark.parametrize("text", ["x" * 4500, "word " * 900, "a\n\nb", "x" * 2000 + "\ny"])
def test_paragraphs_drop_nothing(text):
    assert "".join(each.plain for each in paragraphs(text)) == text.replace("\n", "")
