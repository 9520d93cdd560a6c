"""Which of a skill's reference files a model is given whole, and which are searched."""

from collections.abc import Collection

from engine.workspace.models import Skill
from engine.workspace.version import Workspace

WHOLE_CHARS = 8_000  # Of one skill's files, that every prompt carries.
SHORT_CHARS = 2_000


def whole(skill: Skill) -> dict[str, str]:
    """A short file, such as a guide to tone, bears on every ticket without sharing its words."""
    for longest in (WHOLE_CHARS, SHORT_CHARS):
        short = {path: text for path, text in skill.resource_texts.items() if len(text) <= longest}
        if sum(map(len, short.values())) <= WHOLE_CHARS:
            return short
    return {}


def searched(skill: Skill) -> dict[str, str]:
    given = whole(skill)
    return {path: text for path, text in skill.resource_texts.items() if path not in given}


def playbooks_in(workspace: Workspace, titles: Collection[str]) -> list[Skill]:
    """The playbooks among a prompt's guidance, which bring their own reference files."""
    return [each for each in workspace.playbooks.values() if each.name in titles]
