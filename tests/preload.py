"""What the fork server of `forks.py` imports once."""

import gc
import os
from importlib import import_module
from pkgutil import walk_packages

import engine
from engine.mail.transport import tls
from engine.models.llm.wire import SWITCHES

os.environ.update(SWITCHES)
gc.disable()  # Imports make many objects and no garbage, and no fork should scan them.
for name in (
    *(module.name for module in walk_packages(engine.__path__, "engine.")),
    *(f"vocion_tui.cli.{command}" for command in ("check", "policy", "reviews", "work")),
    "litellm._service_logger",
    "anyio._backends._asyncio",
    "tests.test_faults",
    "tests.test_limits",
):
    import_module(name)
tls()
gc.freeze()
gc.enable()
