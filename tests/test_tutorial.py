"""The tutorial, followed to the letter. The scripted model stands in for a language model."""

import re
import shlex
import shutil

from tests.fake_model import MODEL, fake_model
from tests.simulated.model import APOLOGISE, ScriptedModel
from tests.test_docs import FENCE, PAGES, TOP

__all__ = ["fake_model"]


def steps():
    """Each block's language and text, with the last file that the prose above it names."""
    page, start = PAGES["tutorial.md"].read_text("utf-8"), 0
    for block in FENCE.finditer(page):
        named = re.findall(r"`(\S+\.(?:md|yaml))`", page[start : block.start()])
        yield block[2], block[3], "".join(named[-1:])
        start = block.end()


def patched(text, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(each[1:] for each in lines if each[0] in marks) for marks in (" -", " +"))
    assert text.count(old) == 1, old
    return text.replace(old, new)


def test_the_tutorial(vocion, fake_model, tmp_path, monkeypatch):
    fake_model.script = ScriptedModel()
    shutil.copytree(TOP / "docs/tutorial", tmp_path / "docs/tutorial")
    monkeypatch.chdir(tmp_path)
    vocion.root = tmp_path / "practice"
    printed, drafters = "", []
    for language, text, file in steps():
        if language == "sh":
            printed = ""
            for program, *words in map(shlex.split, text.splitlines()):
                if program == "cp":
                    shutil.copytree(words[1], f"{words[2]}/tutorial")
                elif program == "cd":
                    monkeypatch.chdir(*words)
                else:
                    words += [MODEL] if words == ["connect", "model"] else []
                    printed += vocion(*words, input="y\n").stdout
        elif language == "text":
            assert text.strip() in printed
        elif language == "diff":
            vocion.write(file, patched((vocion.root / file).read_text("utf-8"), text))
        else:
            vocion.write(file, text)
        drafters.append((vocion.root / "skills/draft-reply/SKILL.md").read_text("utf-8"))

    starter, reworded, tuned = dict.fromkeys(drafters)
    assert "Warm wishes" in reworded and APOLOGISE in tuned and drafters[-1] == starter
    checked = vocion.json("check")
    assert (checked["problems"], "triage" in checked["skills"]) == ([], True)
