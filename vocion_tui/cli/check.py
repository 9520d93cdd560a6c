"""Help with writing the files: `check`, `new` and `schema`. They open no store."""

import json
from pathlib import Path

import click

from engine.errors import BadInput
from engine.text import plural
from vocion_tui.cli.common import find_root, options, root
from vocion_tui.cli.output import json_option, show, show_json, tell

LARGEST_PROMPTS = 5
NEXT = {
    "skill": "List {slug} under an agent's `skills` to use it.",
    "agent": "List its skills and sources, then try it with `vocion chat {slug}`.",
    "workflow": "List {slug} under an agent's `workflows`, or start it with `vocion run {slug}`.",
}


@click.command()
@json_option
@click.pass_context
def check(ctx: click.Context, as_json: bool) -> None:
    """Check the workspace's files, and list every problem."""
    from engine.agents import prompt_sizes
    from engine.service import checking

    reading = checking.check(find_root() or Path.cwd(), options()["model"], open_documents=True)
    workspace, problems = reading.workspace, reading.problems
    slugs = {
        kind: sorted({each.slug for each in reading.entries if each.kind == kind and each.item})
        for kind in ("agents", "skills", "workflows")
    }
    sizes = prompt_sizes.of(workspace) if workspace else []
    if as_json:
        report = {"ok": bool(workspace), "version": workspace and workspace.version}
        prompts = [
            {"skill": each.skill, "bytes": each.bytes, "searchedBytes": each.searched_bytes}
            for each in sizes
        ]
        show_json(report | slugs | {"problems": problems, "prompts": prompts})
    else:
        for problem in problems:
            show(f"{problem.file}:{problem.line}: {problem.severity}: {problem.message}")
        for size in sizes[:LARGEST_PROMPTS]:
            show(size.described)
        errors = sum(problem.severity == "error" for problem in problems)
        verdict, counts = "Failed", [plural(errors, "error")]
        if workspace:
            verdict = f"OK, version {workspace.version}"
            counts = [plural(len(found), kind.removesuffix("s")) for kind, found in slugs.items()]
        if len(problems) > errors:
            counts.append(plural(len(problems) - errors, "warning"))
        show(f"{verdict}: {', '.join(counts)}.")
    ctx.exit(0 if workspace else 2)


@click.command()
@click.argument("kind", type=click.Choice(list(NEXT)))
@click.argument("slug")
def new(kind: str, slug: str) -> None:
    """Write a valid start for a skill, an agent or a workflow."""
    from engine.workspace import scaffold

    for path in scaffold.new(root(), kind, slug):
        show(str(path))
    tell(NEXT[kind].format(slug=slug))


@click.command()
@click.argument("kind", required=False)
def schema(kind: str | None) -> None:
    """Write JSON Schemas for your editor to schemas/, or print that of one KIND of file."""
    from engine.workspace import json_schemas

    if kind is None:
        settings = {"yaml.schemas": json_schemas.write(root())}
        tell("Wrote schemas/. Give your editor's YAML language server these settings:")
        show(json.dumps(settings, indent=2))
    elif kind in json_schemas.SCHEMAS:
        show_json(json_schemas.schema_of(kind))
    else:
        raise BadInput(f"No schema for {kind!r}. Choose one of: {', '.join(json_schemas.SCHEMAS)}.")
