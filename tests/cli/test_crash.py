import sys

import pytest

from engine import log
from vocion_tui.cli import main


def test_an_unexpected_error_is_logged_and_the_user_is_told_where(root, monkeypatch):
    def fail(*_):
        raise KeyError("jo@example.com")

    monkeypatch.setattr("engine.views.listings.tickets", fail)
    monkeypatch.setattr("vocion_tui.cli._set_up_streams", lambda: None)
    monkeypatch.setattr(sys, "argv", ["vocion", "-w", str(root), "tickets", "list"])
    with pytest.raises(SystemExit) as stopped:
        main()
    [message] = stopped.value.code.splitlines()  # Python prints it, and exits with 1.
    written = log.path(root).read_text()
    assert str(log.path(root)) in message
    assert "KeyError" in written and "in list_" in written
    assert "jo@example.com" not in message + written
