"""A valid start for a new skill, agent or workflow."""

import json
import re
from pathlib import Path

from engine.errors import BadInput, Conflict
from engine.workspace.documents import quote
from engine.workspace.entries import slug_from
from engine.workspace.json_schemas import FOLDER
from engine.workspace.loader import read
from engine.workspace.models import SLUG
from engine.workspace.tree import Disk

SKILL = """\
---
IDENTITY
description: Say what this skill does, and when an agent should use it.
---

Write the instructions here. A language model follows them, and takes the block below as its
format. `builtin` only fills in the block.

```template
{{request}}
```
"""
AGENT = """\
IDENTITY
description: Say what this agent is for.
# An agent can use only what is listed here.
skills: []
workflows: []
connectorSources: []
"""
PROMPT = """\
Answer briefly and plainly. State only what your sources say, and say so when they hold no answer.
"""
WORKFLOW = """\
IDENTITY
description: Holds a message for review, then saves it as a draft.
trigger:
  type: manual

inputSchema:
  type: object
  required: [requester_email, ticket_subject, body]

steps:
  - name: review
    type: approve
    prompt: Review this message.

  - name: send
    type: action
    action: gmail.send
    input:
      to: '{{input.requester_email}}'
      subject: '{{input.ticket_subject}}'
      body: '{{steps.review.output.body}}'
      draft: true
"""
FILES = {
    "skill": {"SKILL.md": SKILL},
    "agent": {"agent.yaml": AGENT, "system-prompt.md": PROMPT},
    "workflow": {"workflow.yaml": WORKFLOW},
}


def new(root: Path, kind: str, slug: str) -> list[Path]:
    """Write the files, and return them with the definition first. Nothing is overwritten."""
    if kind not in FILES:
        raise BadInput(f"Cannot make a {quote(kind)}. Choose one of: {', '.join(FILES)}.")
    if not re.fullmatch(SLUG, slug):
        better = slug_from(slug) if re.fullmatch(SLUG, slug_from(slug)) else f"my-{kind}"
        raise BadInput(
            f"{quote(slug)} is not a slug. Start with a lower-case letter, then use only a-z,"
            f" 0-9, `_` and `-`, as in {better}."
        )
    place = f"{kind}s/{slug.replace('_', '-')}"
    if Disk(root).escapes(place):
        raise BadInput(f"{place} leads out of the workspace. Replace the link with a folder.")
    paths = {root / place / name: text for name, text in FILES[kind].items()}
    same = (e.file for e in read(root).entries if (e.kind, e.slug) == (f"{kind}s", slug))
    if taken := next(same, "") or (any(map(Path.exists, paths)) and place):
        raise Conflict(f"{taken} is in the way. Edit it, or choose another slug.")
    name = re.sub("[-_]", " ", slug).strip().capitalize()
    identity = f"slug: {_scalar(slug)}\nname: {_scalar(name)}"
    if kind != "skill" and (root / FOLDER / f"{kind}.json").is_file():
        identity = f"# yaml-language-server: $schema=../../{FOLDER}/{kind}.json\n{identity}"
    (root / place).mkdir(parents=True, exist_ok=True)
    for path, text in paths.items():
        with path.open("xb") as file:
            file.write(text.replace("IDENTITY", identity).encode())
    return list(paths)


def _scalar(text: str) -> str:
    return json.dumps(text) if text.lower() in ("true", "false", "null") else text
