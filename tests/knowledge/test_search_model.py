"""Fetching, choosing and using the search model."""

import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from json import dumps

import pytest

from engine.models.search import files
from engine.models.search.encoders import MeaningEncoder
from tests.agents.starter import shown
from tests.support import COMMAND, mail, take

with_model = pytest.mark.servers
PARAPHRASE = "The courier still hasn't turned up with my package"
MANUAL = """\
# Kettle manual

## Overview

The kettle holds 1.7 litres, and switches itself off once the water has boiled.

To remove limescale, fill the kettle with equal parts of vinegar and water, leave it for an hour, \
and rinse it twice.

The base has room underneath to wind the cable around.
"""


class Hub(BaseHTTPRequestHandler):
    """Answers as the Hugging Face hub does, with the files of `server.folder`."""

    def do_GET(self):
        self.server.asked.append(self.path)
        names = [str(f.relative_to(self.server.folder)) for f in self.server.folder.rglob("*.*")]
        if self.path.startswith("/api/models/"):
            data = dumps({"id": "a/b", "siblings": [{"rfilename": n} for n in names]}).encode()
        else:
            data = (self.server.folder / self.path.split("/", 5)[5]).read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{sha1(data).hexdigest()}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.folder = [], tmp_path / "offered"
        for name in (files.TOKENIZER, *files.WEIGHTS[::2]):
            (server.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (server.folder / name).write_text(f"This is not really {name}.")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield server
        server.shutdown()


def run(*words):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, check=True)


def doctor(vocion):
    (finding,) = [each for each in vocion.json("doctor")["checks"] if each["check"] == "search"]
    return finding["status"], finding["message"]


def test_init_fetches_the_small_model_once_and_says_so(hub, tmp_path):
    assert "Fetching" not in run("init", "--offline", tmp_path / "a").stderr and not hub.asked
    assert f"Fetching the search model {files.DEFAULT}" in run("init", tmp_path / "b").stderr
    assert files.weights_in(files.folder_of(files.DEFAULT)).name == "model_quantized.onnx"
    assert not any(path.endswith("model.onnx") for path in hub.asked)
    hub.asked.clear()
    assert "Fetching" not in run("init", tmp_path / "c").stderr and not hub.asked


def test_a_damaged_model_is_named_and_search_goes_on(hub, vocion, tmp_path):
    run("init", tmp_path / "b")
    assert vocion.json("search", "refund")[0]["title"].startswith("Refunds")
    status, message = doctor(vocion)
    assert status == "warning" and "does not load" in message


def test_with_no_network_search_uses_keywords_and_says_so(vocion, tmp_path):
    assert "Search uses keywords for now" in vocion("init", tmp_path / "new").stderr
    status, message = doctor(vocion)
    assert status == "warning" and "keywords only" in message and "connect search" in message
    assert "could not be fetched" in vocion("connect", "search", code=1).stderr
    vocion("connect", "search", "keywords")
    assert doctor(vocion)[0] == "ok"


def test_a_python_with_no_runtime_uses_keywords_and_fetches_nothing(vocion, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    said = vocion("init", tmp_path / "new").stderr
    assert "onnxruntime is not installed" in said and "Fetching" not in said
    assert "onnxruntime is not installed" in doctor(vocion)[1]
    assert "cannot run" in vocion("connect", "search", code=1).stderr


def test_a_folder_that_is_no_model_is_refused(vocion, tmp_path):
    assert "is not a folder" in vocion("connect", "search", tmp_path / "no", code=2).stderr
    assert "has no tokenizer.json" in vocion("connect", "search", tmp_path, code=2).stderr
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    assert "does not load" in vocion("connect", "search", tmp_path, code=2).stderr
    assert files.DEFAULT in doctor(vocion)[1]


@with_model
def test_search_goes_by_meaning_until_keywords_are_chosen(vocion, search_model):
    assert doctor(vocion) == ("ok", f"by meaning, with {files.DEFAULT}")
    letter = f"Hello,\n\nI hope you are well. {PARAPHRASE}.\n\nBest regards,\nJo Roe\nBilling team"
    for query in (PARAPHRASE, letter):
        assert vocion.json("search", query)[0]["title"].startswith("Where is my order")
    assert vocion.json("search", "violin concerto") == []
    vocion("connect", "search", "keywords")
    assert "Where is my order" not in vocion("search", PARAPHRASE).stdout


@with_model
def test_builtin_answers_from_an_ordinary_manual_page(vocion, search_model):
    vocion.write("knowledge/manual.md", MANUAL)
    take(vocion, mail("How do I get the limescale out of my kettle?", Subject="Question"))
    assert "vinegar" in shown(vocion)["body"] and "cable" not in shown(vocion)["body"]


@with_model
def test_only_new_text_is_encoded(vocion, search_model, monkeypatch):
    vocion.write("knowledge/manual.md", MANUAL)
    vocion("search", "kettle")
    encode, seen = MeaningEncoder.encode, []
    monkeypatch.setattr(MeaningEncoder, "encode", lambda s, t: seen.extend(t) or encode(s, t))
    vocion.write("knowledge/manual.md", MANUAL.replace("vinegar", "lemon juice"))
    assert "lemon juice" in vocion.json("search", "limescale")[0]["text"]
    assert len(seen) == 3 and not any("cable" in each for each in seen)


@with_model
def test_a_model_in_a_folder_indexes_afresh(vocion, search_model, tmp_path):
    def models():
        with closing(sqlite3.connect(vocion.root / ".vocion/store.db")) as db:
            return db.execute("SELECT model, count(*) FROM passage_vectors GROUP BY 1").fetchall()

    vocion("search", "refund")
    [(first, count)] = models()
    folder = shutil.copytree(files.folder_of(files.DEFAULT), tmp_path / "mine")
    assert str(folder) in vocion("connect", "search", folder).stdout
    [(second, again)] = models()
    assert second != first and again == count == 13
    shutil.rmtree(folder)
    assert f"{folder} is not on this machine" in doctor(vocion)[1]


@with_model
def test_a_command_that_needs_no_search_loads_no_model(vocion, search_model):
    take(vocion)
    for words in (["reviews", "list"], ["reviews", "approve", "1"], ["stats"], ["check"]):
        argv = [sys.executable, "-X", "importtime", *COMMAND[1:], "-w", vocion.root, *words]
        imported = subprocess.run(argv, capture_output=True, text=True, check=True).stderr
        assert "onnxruntime" not in imported and "numpy" not in imported, words
