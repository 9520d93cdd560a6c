"""`vocion policy` and `vocion apply`."""

import difflib
from typing import TYPE_CHECKING

import click

from engine.errors import BadInput
from engine.records import Risk
from engine.text import Json, plural, span
from vocion_tui.cli.common import (
    JsonObject,
    find_root,
    json_option,
    root,
    show,
    show_json,
    tell,
    with_engine,
)

if TYPE_CHECKING:
    from engine.context import Engine

SHOWN_CALLS = 20


@click.group()
def policy() -> None:
    """Try the policy."""


@policy.command("test")
@click.argument("tool")
@click.option("--args", "arguments", type=JsonObject(), default="{}", help="The call's arguments.")
@click.option(
    "--risk",
    type=click.Choice(["read", "write", "destructive"], case_sensitive=False),
    default="write",
    show_default=True,
)
@json_option
def try_call(tool: str, arguments: Json, risk: Risk, as_json: bool) -> None:
    """Say what the policy, as it is on disk, does with a call. Nothing runs."""
    from engine.gate import files
    from engine.gate.verdicts import judge
    from engine.workspace import policy_names
    from engine.workspace.documents import failed
    from engine.workspace.policy import PolicyFile, parse
    from engine.workspace.tree import peek

    if not tool.strip():
        raise BadInput("TOOL is empty. Name one, such as gmail.send.")
    folder = find_root()
    if folder is None or not any((folder / name).exists() for name in policy_names.POLICY_FILES):
        folder = root()
    names = [path.name for path in folder.iterdir()]
    file = policy_names.policy_file(names)
    rules, problems = parse(PolicyFile, files.read(folder / file), file)
    problems += policy_names.check(names, lambda name: peek(folder, name))
    if rules is None or failed(problems):
        raise BadInput("\n".join(str(each) for each in problems if each.severity == "error"))
    for problem in problems:
        tell(f"warning: {problem}")
    verdict = judge(rules, tool.strip(), arguments, risk)
    if as_json:
        show_json({"verdict": verdict.verdict, "reason": verdict.reason, "ttlSeconds": rules.ttl})
    else:
        wait = f". It would wait up to {span(rules.ttl)}" if verdict.verdict == "hold" else ""
        show(f"{verdict.verdict}: {verdict.reason}{wait}")


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what waits, and accept nothing.")
@with_engine()
async def apply(engine: "Engine", dry_run: bool) -> None:
    """Accept the current policy, trust and outside access."""
    from engine.gate import acceptance

    engine.config.require()
    changes = await acceptance.pending(engine)
    for change in changes:
        sides = change.before.splitlines(), change.after.splitlines()
        titles = f"{change.title} (accepted)", f"{change.title} (now)"
        show("\n".join(difflib.unified_diff(*sides, *titles, lineterm="")))
        if change.affected:
            show(f"This changes the verdict on {plural(len(change.affected), 'recent call')}:")
            show("\n".join(f"  {line}" for line in change.affected[:SHOWN_CALLS]))
        show()
    titles_line = ", ".join(change.title for change in changes)
    if not changes:
        show(f"Nothing waits to be accepted. Version {engine.workspace.version[:7]} is live.")
    elif dry_run:
        show(f"Waiting for `vocion apply`: {titles_line}.")
    else:
        await acceptance.accept(engine, changes)
        show(f"Accepted {titles_line}. Version {engine.workspace.version[:7]} is live.")
