"""Recall, and `builtin`'s precision and coverage: `python -m tests.bench.search_quality FOLDER`.

Each set in FOLDER has `kb.jsonl`, with `{id, topic, title, text}`, and `dev.jsonl`, with
`{text, topics}`. docs/search.md says where such sets come from. Search models can be named after
FOLDER, to measure those instead of the default model and keywords.
"""

import asyncio
import json
import shutil
import sys
from collections import Counter
from pathlib import Path

from engine.knowledge.choosing import choose
from engine.knowledge.ranking import merge
from engine.models.search.files import DEFAULT
from engine.models.search.live import KEYWORDS, SETTING
from engine.service.lifecycle import reload
from tests.bench.search import opened

NO_TEXT = "Lorem ipsum dolor amet, consectetur adipiscing elit."  # Some sets have only questions.
NOT_ENGLISH = ("covid-faq-de", "xquad-cross")


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


async def searched(folder, model):
    """For each question: the names of the right documents, and what the agent's search finds."""
    entries, found = rows(folder / "kb.jsonl"), []
    async with opened({}) as engine:
        shutil.rmtree(knowledge := engine.root / "knowledge")
        knowledge.mkdir()
        for each in entries:
            text = (f"## {each['title']}\n\n" if each["title"] else "") + (each["text"] or NO_TEXT)
            (knowledge / f"{each['id']}.md").write_text(text, "utf-8")
        await reload(engine)
        engine.config.write(SETTING, {"model": model})
        workspace, search = engine.workspace, engine.knowledge.search_for_agent
        for question in rows(folder / "dev.jsonl"):
            right = {f"knowledge/{e['id']}.md" for e in entries if e["topic"] in question["topics"]}
            asked = workspace, workspace.agents["support"], question["text"]
            found.append((right, await search(*asked, for_ticket=True, objects=False)))
    return found


def counted(found):
    count = Counter()
    for right, rankings in found:
        places = [hit.passage.document in right for hit in merge(rankings, 3)]
        count.update(answerable=bool(right), first=any(places[:1]), in_three=any(places))
        if (choice := choose(rankings)).answers and not choice.unanswered:
            count.update(answered=1, right=choice.answers[0].passage.document in right)
    return count


def line(name, count):
    shares = ("first", "answerable"), ("in_three", "answerable")
    shares += ("right", "answered"), ("right", "answerable")
    return f"{name:20}" + "".join(f"{100 * count[a] / (count[b] or 1):10.1f}" for a, b in shares)


async def main(folder, *models):
    for model in models or (DEFAULT, KEYWORDS):
        print(f"{model}\n{'':20}  recall@1  recall@3 precision  coverage")
        pooled = Counter()
        for each in sorted(path.parent for path in folder.glob("*/kb.jsonl")):
            print(line(each.name, count := counted(await searched(each, model))))
            pooled += Counter() if each.name in NOT_ENGLISH else count
        print(line("English, pooled", pooled))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
