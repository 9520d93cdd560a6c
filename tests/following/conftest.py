import time

import pytest
import time_machine

from tests.servers.boxes import box
from tests.servers.dovecot import dovecot
from tests.servers.smtp import smtp

__all__ = ["box", "dovecot", "smtp"]


@pytest.fixture
def later():
    """Moves the clock on by some days. It starts in the past, as Dovecot takes no future date."""
    with time_machine.travel(time.time() - 30 * 86_400) as clock:
        yield lambda days: clock.shift(days * 86_400)
