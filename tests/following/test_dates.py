"""Dates as people type them, on Tuesday 5 January 2027 at 10:00."""

import time

import pytest
import time_machine

from tests.support import take

MEANS = {
    "5 January 2027, 10:30": ["in half an hour", "30m", "10.30", "10:30am"],
    "5 January 2027, 11:30": ["1.5h", "1h30m", "1h 30m"],
    "5 January 2027, 13:00": ["later today", "1pm", "1 o'clock"],
    "5 January 2027, 17:00": ["today", "eod", "17.00"],
    "6 January 2027, 09:00": ["tomorrow", "tom 9am", "tomorrow 9", "9:00", "next day"],
    "8 January 2027, 09:00": ["Fri.", "+3d", "in three days", "end of week", "8-Jan-2027"],
    "8 January 2027, 14:30": ["fri 1430", "fri 14h30", "2.30pm on Friday", "2027-01-08T14:30"],
    "12 January 2027, 09:00": ["tues", "next tuesday 9am", "in 5 business days", "Tue 12/1"],
    "15 January 2027, 09:00": ["jan15", "15.1.", "1/15", "the 15th", "a week on fri", "fri week"],
    "18 January 2027, 09:00": ["the week after next", "Mon, 18 Jan 2027 09:00:00"],
    "31 January 2027, 09:00": ["eom", "last day of the month"],
    "15 February 2027, 09:00": ["mid feb", "February 15th, 2027"],
    "1 March 2027, 09:00": ["in march", "start of March"],
    "31 December 2027, 09:00": ["end of the year"],
}
REFUSED = {
    "3/4": "4 March 2027 or Saturday 3 April 2027",
    "3": "a count, an hour or a day",
    "Mon 15 Jan": "which is Friday 15 January",
    "31 feb": "no such date",
    "25:00": "no such date",
    "2 Jan": "in the past",
    "last week": "in the past",
    "3pm EST": "time zone",
    "fri or mon": "more than one",
    "wendesday": "Did you mean “wednesday”",
    "9999 years": "no such date",
    "in 6 years": "five years",
    "soon": "Try fri",
}


@pytest.fixture
def snooze(vocion):
    with time_machine.travel(time.mktime((2027, 1, 5, 10, 0, 0, 0, 0, -1))):
        take(vocion)
        yield lambda typed, code=0: vocion("reviews", "snooze", 1, typed, code=code).output


def test_each_spelling_means_its_date_or_is_refused_with_the_cause(snooze):
    for meant, spellings in MEANS.items():
        assert [each for each in spellings if f"day {meant}" not in snooze(each)] == []
    for typed, cause in REFUSED.items():
        assert cause in snooze(typed, code=2)
