import pytest

from engine.sources.files import syncing


@pytest.fixture(autouse=True)
def files_need_no_rest(monkeypatch):
    monkeypatch.setattr(syncing, "SETTLE_SECONDS", 0)
