"""Recall on the starter, and a sync's memory: `python -m tests.bench.search [recall|memory]`."""

import asyncio
import os
import random
import sys
import tempfile
import tracemalloc
from contextlib import asynccontextmanager
from itertools import accumulate
from pathlib import Path
from pydoc_data.topics import topics

import yaml

from engine.service.lifecycle import open_engine
from engine.workspace.starter import write_starter
from tests.sources.vendor import TOKEN, Vendor


@asynccontextmanager
async def opened(files):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VOCION_CONFIG_DIR"] = f"{folder}/config"
        write_starter(root := Path(folder, "workspace"))
        for path, text in files.items():
            (root / path).write_text(text, encoding="utf-8")
        async with open_engine(root) as engine:
            yield engine


def count(db):
    return db.execute("SELECT count(*) FROM passages").fetchone()[0]


async def recall():
    file = Path(__file__).with_name("search_questions.yaml")
    labelled = yaml.safe_load(file.read_bytes())
    questions = [(question, heading) for heading, some in labelled.items() for question in some]
    noise = {f"knowledge/python-{name}.md": text for name, text in topics.items()}

    async def score(engine):
        found = [
            [hit.title.startswith(heading) for hit in await engine.knowledge.search(question)]
            for question, heading in questions
        ]
        first, three = (sum(any(hits[:n]) for hits in found) for n in (1, 3))
        return f"of {len(found)}, {first} first and {three} in three"

    for name, files in (("the starter", {}), ("with Python's reference as noise", noise)):
        async with opened(files) as engine:
            print(f"{name}: {await score(engine)}; {await engine.store.read(count)} passages")


def vocabulary(size, seed=1):
    """Made-up words whose frequencies follow Zipf's law, less its commonest words."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("abcdefgiklmnoprtu", k=7)) for _ in range(size)]
    weights = list(accumulate(1 / (rank + 50) for rank in range(size)))
    return lambda length: " ".join(chance.choices(words, cum_weights=weights, k=length))


async def memory():
    say, total = vocabulary(30_000), 0

    def hubspot(vendor, request):
        vendor.requests.clear()
        start = int(request.args.get("after", 0))
        results = [
            {"id": str(n), "properties": {"description": say(30)}, "updatedAt": "2027-01-01"}
            for n in range(start, start + 100)
        ]
        more = {"next": {"after": start + 100}} if start + 100 < total else {}
        return {"results": results, "paging": more}

    source = "{slug: crm, name: CRM, kind: hubspot, config: {objectType: companies}}"
    with Vendor(hubspot) as vendor:
        os.environ.update(VOCION_HUBSPOT_TOKEN=TOKEN, VOCION_HUBSPOT_URL=vendor.url)
        for total in (100, 10_000, 100_000):  # The first pays for the imports.
            async with opened({"sources/crm.yaml": source}) as engine:
                tracemalloc.start()
                report = (await engine.syncs.sync(["crm"]))["crm"]
                peak = tracemalloc.get_traced_memory()[1] / 2**20
                tracemalloc.stop()
            print(f"{total:,} records: {report}, at most {peak:.1f} MiB of Python objects")


if __name__ == "__main__":
    parts = {"recall": recall, "memory": memory}
    for part in sys.argv[1:] or parts:
        asyncio.run(parts[part]())
