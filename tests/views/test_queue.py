import pytest

from engine.domain.queue import QueueView, RowStatus
from engine.errors import Unavailable, Uncertain, VocionError
from engine.views import queue
from tests.support import start


@pytest.fixture
def review(vocion):
    return start(vocion)


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (Uncertain("The line dropped."), RowStatus.UNKNOWN),
        (Unavailable("outcome unknown, says the server"), RowStatus.DELAYED),
        (VocionError("outcome unknown, says the server"), RowStatus.FAILED),
    ],
)
async def test_a_rows_status_comes_from_its_call_and_not_from_words(
    review, engine, monkeypatch, error, status
):
    async def perform(*_):
        raise error

    monkeypatch.setattr(type(engine.actions.get("gmail.send")), "perform", perform)
    await engine.reviews.approve(review)
    [key] = await queue.keys(engine.reader, QueueView.ATTENTION)
    assert (await queue.rows(engine.reader, [key]))[key].status is status
    assert (await queue.counts(engine.reader)).views[QueueView.ATTENTION] == 1
