"""`vocion policy` and `vocion apply`."""

import difflib

import click

from engine.domain.call import Risk, Verdict
from engine.errors import BadInput
from engine.policy.saved import has_policy, read_saved
from engine.policy.verdicts import judge
from engine.service.engine import Engine
from engine.text import Json, plural, span
from vocion_tui.cli.common import JsonObject, find_root, root, with_engine
from vocion_tui.cli.output import json_option, show, show_json, tell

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
    if not tool.strip():
        raise BadInput("TOOL is empty. Name one, such as gmail.send.")
    folder = find_root()
    if folder is None or not has_policy(folder):
        folder = root()
    rules, problems = read_saved(folder)
    for problem in problems:
        tell(f"warning: {problem}")
    judged = judge(rules, tool.strip(), arguments, risk)
    if as_json:
        show_json({"verdict": judged.verdict, "reason": judged.reason, "ttlSeconds": rules.ttl})
    else:
        wait = f". It would wait up to {span(rules.ttl)}" if judged.verdict is Verdict.HOLD else ""
        show(f"{judged.verdict}: {judged.reason}{wait}")


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what waits, and accept nothing.")
@with_engine()
async def apply(engine: Engine, dry_run: bool) -> None:
    """Accept the current policy, trust and outside access."""
    engine.config.require()
    changes = await engine.acceptance.pending()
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
        await engine.acceptance.accept(changes)
        show(f"Accepted {titles_line}. Version {engine.workspace.version[:7]} is live.")
