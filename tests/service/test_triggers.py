import sqlite3
import subprocess
import time
from contextlib import closing

import time_machine

from tests.support import APPROVE, COMMAND, add_workflow

HOURLY = {"type": "schedule", "cron": "0 * * * *", "input": {"body": "On the hour"}}


def test_a_schedule_catches_up_once_after_downtime(vocion):
    add_workflow(vocion, APPROVE, trigger=HOURLY)
    vocion("work", "--once")
    assert vocion.json("reviews", "list") == []
    with time_machine.travel(time.time() + 2 * 86_400, tick=False):
        vocion("work", "--once")
        vocion("work", "--once")
        [review] = vocion.json("reviews", "list")
        assert vocion.json("reviews", "show", review["id"])["body"] == "On the hour"


def test_a_schedule_fires_once_however_many_processes_run(vocion, root):
    add_workflow(vocion, APPROVE, trigger=HOURLY | {"cron": "0 0 1 7 *"})
    vocion("work", "--once")
    with closing(sqlite3.connect(root / ".vocion/store.db")) as db, db:
        db.execute("UPDATE firings SET at = at - 400 * 86400")
    workers = [subprocess.Popen([*COMMAND, "-w", root, "work", "--once"]) for _ in range(3)]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    vocion("work", "--once")
    assert len(vocion.json("reviews", "list")) == 1


def test_a_schedule_goes_on_after_a_clock_that_ran_ahead_is_corrected(vocion):
    add_workflow(vocion, APPROVE, trigger=HOURLY)
    with time_machine.travel(time.time() + 365 * 86_400):
        vocion("work", "--once")
    vocion("work", "--once")
    with time_machine.travel(time.time() + 3600):
        vocion("work", "--once")
        assert len(vocion.json("reviews", "list")) == 1
