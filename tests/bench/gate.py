"""The gate cycle and the pending list: python -m tests.bench.gate. Prints JSON.

The peer's side effect appends a line to a file, so `same effect` does just that in place of the
mailbox. `local draft` writes and syncs a real .eml instead.
"""

import asyncio
import json
import statistics
import time
from unittest.mock import patch

from engine.actions.gmail_send import GmailSend
from engine.domain.review import Edit
from engine.runs import plans
from engine.service.lifecycle import open_engine
from engine.views import listings
from tests.bench.workspaces import new_workspace, scratch
from tests.support import REPLY

CYCLES, PAUSED = 300, 2000


async def start(engine):
    plan = plans.of_workflow(engine.workspace, "support-reply", REPLY | {"body": "draft " * 80})
    return (await engine.delivery.start(plan)).progress.review_id


async def cycles(engine):
    await engine.reviews.approve(await start(engine))  # The peer's imports are not timed either.
    began = time.perf_counter()
    for _ in range(CYCLES):
        run = await engine.reviews.approve(await start(engine), edit=Edit({"body": "edited " * 70}))
        assert run.state == "completed"
    return CYCLES / (time.perf_counter() - began)


async def measure(root):
    async def append(_, call):
        with (root / ".vocion/effects.log").open("a") as log:
            log.write(f"{call.key} {call.input['body']}\n")
        return {}

    async with open_engine(root) as engine:
        with patch.object(GmailSend, "perform", append):
            same = await cycles(engine)
        local = await cycles(engine)
        for _ in range(PAUSED):
            await start(engine)
        timings = []
        for _ in range(5):
            began = time.perf_counter()
            assert len(await listings.reviews(engine.reader)) == PAUSED
            timings.append((time.perf_counter() - began) * 1e3)
    return {"same effect": same, "local draft": local, "list_ms": statistics.median(timings)}


if __name__ == "__main__":
    with scratch() as folder:
        print(json.dumps(asyncio.run(measure(new_workspace(folder / "workspace")))))
