"""A small workspace that tests change one file at a time."""

from engine.workspace.loader import build

SKILL = "skills/draft/SKILL.md"
AGENT = "agents/helper.yaml"
FLOW = "workflows/reply/workflow.yaml"
MANIFEST = "version: 1\norgId: acme\nname: Acme\n"
FILES = {
    "workspace.yaml": MANIFEST,
    AGENT: "slug: helper\nname: Helper\nsystemPrompt: Help.\nskills: [draft_reply]\n",
    SKILL: "---\nslug: draft_reply\nname: Draft\ndescription: Writes replies\n---\nBe brief.\n",
    FLOW: """\
slug: reply
name: Reply
trigger: {type: manual}
steps:
  - {name: text, type: ask, prompt: Write it, outputAs: the-text}
  - {name: review, type: approve, prompt: Read it, reviews: text}
  - name: send
    type: action
    action: gmail.send
    input:
      to: '{{input.to}}'
      body: '{{steps.the-text.output}}'
      draft: true
""",
}


def files(changes=None):
    merged = FILES | (changes or {})
    return {
        p: t if isinstance(t, bytes) else t.encode() for p, t in merged.items() if t is not None
    }


def write(root, changes=None):
    for path, data in files(changes).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return root


def good(changes=None):
    workspace, problems = build(files(changes))
    assert problems == []
    return workspace


def only_problem(changes, severity="error"):
    """The one problem that the changes cause, as `file:line: message`."""
    workspace, problems = build(files(changes))
    assert [problem.severity for problem in problems] == [severity], problems
    assert (workspace is None) == (severity == "error")
    return str(problems[0])


def swap(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


def add(path, text):
    return {path: FILES[path] + text}


def source(slug, config, more="", kind="local-files"):
    text = f"slug: {slug}\nname: {slug}\nkind: {kind}\nconfig: {config}\n{more}"
    return {f"sources/{slug}.yaml": text}
