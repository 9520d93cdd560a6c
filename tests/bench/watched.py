"""`vocion` with a 5 ms ticker on its event loop: python -m tests.bench.watched LOG ARGS...

LOG holds two figures in milliseconds: the longest stall since the first frame, and the most CPU
time spent within one stall, which a busy machine inflates less.
"""

import asyncio
import sys
import time
from pathlib import Path

from vocion_tui.cli import main
from vocion_tui.console.main.screen import MainScreen

log, run_engine = Path(sys.argv.pop(1)), MainScreen._run_engine


async def watch(screen):
    await screen.wait_for_refresh()
    worst = 0, 0
    while True:
        wall, cpu = time.perf_counter(), time.process_time()
        await asyncio.sleep(0.005)
        stall = (time.perf_counter() - wall - 0.005) * 1e3
        busy = min(stall, (time.process_time() - cpu) * 1e3)
        if stall > worst[0] or busy > worst[1]:
            worst = max(stall, worst[0]), max(busy, worst[1])
            log.write_text("{} {}".format(*worst))


async def watched(screen):
    screen.run_worker(watch(screen))
    await run_engine(screen)


MainScreen._run_engine = watched
main()
