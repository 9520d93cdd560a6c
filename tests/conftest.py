import compileall
import gc
import json
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from huggingface_hub import constants as hub
from hypothesis import settings

from engine.config import Config
from engine.models.search import files as search_files
from engine.service.lifecycle import open_engine
from vocion_tui.cli import vocion as command

pytest_plugins = ["tests.fake_model", "tests.servers.emulate"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parents[1]
MEMORY = Path("/dev/shm")
HUB_CACHE = hub.HF_HUB_CACHE


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # With the default, the collector takes a seventh of the time, scanning imported libraries.
    gc.set_threshold(50_000, 20, 100)
    # A background job ignores ctrl+c, and so would each command that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(config, "workerinput"):
        return
    # Otherwise, where Python is told to write no bytecode, each new process compiles it all again.
    for package in ("engine", "vocion_tui"):
        compileall.compile_dir(CHECKOUT / package, quiet=2)
    if not config.option.basetemp and memory_will_do():  # Give --basetemp to keep the folders.
        config.option.basetemp = folder = tempfile.mkdtemp(prefix="vocion-tests-", dir=MEMORY)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_xdist_auto_num_workers():
    return (os.cpu_count() or 1) + 1  # Tests that drive other processes spend time waiting.


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name != "test_faults.py")  # The longest starts first.


def memory_will_do():
    """A commit there waits for no disk. A container's is often small, or runs no scripts."""
    if not os.access(MEMORY, os.W_OK):
        return False
    return shutil.disk_usage(MEMORY).free > 2**32 and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC


def isolate(monkeypatch, folder):
    for name in list(os.environ):
        if name.startswith(("VOCION_", "OTEL_")) or name.endswith(("_API_KEY", "_API_BASE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("VOCION_CONFIG_DIR", str(folder / "config"))
    use_hub_cache(monkeypatch, folder / "hub")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(hub, "HF_HUB_OFFLINE", True)


def use_hub_cache(monkeypatch, folder):
    monkeypatch.setenv("HF_HUB_CACHE", str(folder))
    monkeypatch.setattr(hub, "HF_HUB_CACHE", str(folder))


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """No test sees the user's configuration, keys, mailbox or search model."""
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def search_model(own_settings, monkeypatch):
    """Search goes by meaning, with the real model. A test that uses this is marked `servers`."""
    use_hub_cache(monkeypatch, HUB_CACHE)
    found = search_files.weights_in(search_files.folder_of(search_files.DEFAULT))
    assert found, "Run .ci/servers/search-model.sh first."


@pytest.fixture
def shared():
    """Third-party test inputs, which live beside the checkout."""
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


class Cli:
    """Runs `vocion -w ROOT ...` in this process. In an async test, use `asyncio.to_thread`."""

    def __init__(self, root):
        self.root = root

    def __call__(self, *args, code=0, input=None):
        words = ["-w", str(self.root), *map(str, args)]
        result = CliRunner().invoke(command, words, input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *args, code=0):
        return json.loads(self(*args, "--json", code=code).stdout)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file


@pytest.fixture(scope="session")
def initialised(tmp_path_factory):
    """The workspace and the folder of settings that one `vocion init` has made."""
    folder = tmp_path_factory.mktemp("initialised") / "desk"
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(monkeypatch, folder.parent)
        Cli(folder)("init", folder)
        return folder, Config(folder).folder


@pytest.fixture
def root(tmp_path, initialised):
    """A new starter workspace, with no tickets. Copying one is quicker than `vocion init`."""
    folder = shutil.copytree(initialised[0], tmp_path / "desk")
    config = Config(folder)
    config.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.copytree(initialised[1], config.folder)
    config.settle()
    return folder


@pytest.fixture
def vocion(root):
    return Cli(root)


@pytest.fixture
async def engine(root):
    async with open_engine(root) as opened:
        yield opened
