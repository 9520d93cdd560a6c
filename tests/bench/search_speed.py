"""Search by meaning, beside Chroma's default embedder: `python -m tests.bench.search_speed`.

It needs Linux, uv and the search model. The passages are made of sentences from Python's manual.
"""

import asyncio
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from pydoc_data.topics import topics
from statistics import median

from huggingface_hub import hf_hub_download

from engine.models.search.files import DEFAULT
from tests.bench.console import console, mib
from tests.bench.search import count, opened
from tests.support import COMMAND, mail

PASSAGES, FOR_CHROMA = 10_000, 500
CHROMA = "chromadb==1.5.9", "tokenizers==0.23.3"
# Chroma fetches the same model from a bucket of its own. It is given the hub's files instead.
CHROMA_FILES = "config.json onnx/model.onnx special_tokens_map.json tokenizer_config.json"
CHROMA_FILES += " tokenizer.json vocab.txt"
TIME_CHROMA = """
import json, sys, time
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2
ONNXMiniLM_L6_V2.DOWNLOAD_PATH = sys.argv[1]
embed, texts = ONNXMiniLM_L6_V2(["CPUExecutionProvider"]), json.load(sys.stdin)
embed(texts[:1])
began = time.perf_counter()
embed(texts)
print(len(texts) / (time.perf_counter() - began))
"""
SENTENCES = [
    each
    for text in topics.values()
    for each in re.findall(r"[A-Z][a-z ,’-]{40,160}\.", " ".join(text.split()))
]
chance = random.Random(1)


def passage():
    return " ".join(chance.choice(SENTENCES).split()[:5]), " ".join(chance.sample(SENTENCES, 4))


def chroma(texts):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["uv", "venv", "-q", "--python", sys.executable, "v"], check=True, cwd=folder
        )
        install = ["uv", "pip", "install", "-q", "--python", "v", *CHROMA]
        subprocess.run(install, check=True, cwd=folder)
        (model := Path(folder, "onnx")).mkdir()
        for name in CHROMA_FILES.split():
            shutil.copy(hf_hub_download(DEFAULT, name), model)
        argv = [f"{folder}/v/bin/python", "-c", TIME_CHROMA, folder]
        return float(subprocess.check_output(argv, input=json.dumps(texts), text=True))


def console_memory(root):
    (root / "inbox/one.eml").write_text(mail(SENTENCES[0]), "utf-8")  # Drafting it is a search.
    with console(root) as terminal:
        terminal.wait_for("DRAFT")
        terminal.idle(3)
        return mib(terminal)


async def main():
    made = [passage() for _ in range(PASSAGES)]
    files = {
        f"knowledge/{at}.md": "".join(f"## {head}\n\n{text}\n\n" for head, text in made[at:][:100])
        for at in range(0, PASSAGES, 100)
    }
    async with opened(files) as engine:
        assert await engine.knowledge.model.load(), "Run `vocion connect search` first."
        began = time.perf_counter()
        await engine.knowledge.index()
        ours = await engine.store.read(count) / (time.perf_counter() - began)
        theirs = chroma([f"{head}\n{text}" for head, text in made[:FOR_CHROMA]])
        print(f"Passages indexed a second: {ours:.0f}, Chroma {theirs:.0f}, {ours / theirs:.1f}x")
        for length in (1, 4):
            times = []
            for _ in range(50):
                began = time.perf_counter()
                await engine.knowledge.search(" ".join(chance.sample(SENTENCES, length)))
                times.append(time.perf_counter() - began)
            print(f"A query of {length} sentences: {median(times) * 1000:.1f} ms")
        began, words = time.perf_counter(), ["-w", engine.root, "search", SENTENCES[0]]
        subprocess.run([*COMMAND, *words], check=True, capture_output=True)
        print(f"`vocion search`, in a new process: {time.perf_counter() - began:.2f} s")
        print(f"The console with the model loaded: {console_memory(engine.root):.0f} MiB")
    async with opened({}) as engine:
        print(f"The same with the starter's knowledge: {console_memory(engine.root):.0f} MiB")


if __name__ == "__main__":
    asyncio.run(main())
