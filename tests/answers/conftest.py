import pytest

from tests.answers.mailbox import Shop


@pytest.fixture
def shop(vocion):
    """A workspace with no knowledge and no mail yet."""
    for file in (vocion.root / "knowledge").glob("*.md"):
        file.unlink()
    return Shop(vocion)
