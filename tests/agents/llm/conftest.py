import pytest

from engine.models.llm import backend


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(backend, "PAUSE", 0)
