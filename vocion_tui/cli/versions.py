"""`versions`: the workspace's history, naming and restoring a version, and a reply's prompts."""

from dataclasses import asdict
from difflib import unified_diff

import click

from engine.domain.trace import model_calls
from engine.errors import NotFound
from engine.extraction import as_shown
from engine.service import restoring
from engine.service.engine import Engine
from engine.text import iso
from engine.views import versions as views
from vocion_tui.cli.common import list_by_default, with_engine, yes_option
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell
from vocion_tui.json_shapes import camel_case


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def versions(ctx: click.Context, as_json: bool) -> None:
    """List the workspace's versions, and compare, name or restore them."""
    list_by_default(ctx, listing, as_json)


@versions.command("list")
@click.option("--limit", type=click.IntRange(1, 10**6), default=views.LIMIT, show_default=True)
@json_option
@with_engine(strict=False)
async def listing(engine: Engine, limit: int, as_json: bool) -> None:
    """Each version, with the share of its drafts that were approved unedited."""
    found = await views.listing(engine.reader, limit)
    if as_json:
        return show_json(
            [
                camel_case(asdict(each))
                | {"gitCommit": each.git_commit or None, "uneditedShare": each.unedited_share}
                for each in found
            ]
        )
    rows = (
        (
            each.id[:7],
            each.name,
            iso(each.live_at),
            each.git_commit[:7],
            f"{each.unedited_share:.0%} of {each.decided:,}" if each.decided else "",
            ", ".join(each.changed),
        )
        for each in found
    )
    return show_table(("version", "name", "live from", "commit", "unedited", "changed"), rows, "")


@versions.command()
@click.argument("old", default="previous")
@click.argument("new", default="live")
@json_option
@with_engine(strict=False)
async def diff(engine: Engine, old: str, new: str, as_json: bool) -> None:
    """What changed from version OLD to version NEW. By default, in the last save."""
    ids = [await views.resolve(engine.reader, each) for each in (old, new)]
    found = await views.differences(engine.reader, *ids)
    if as_json:
        return show_json([each._asdict() for each in found])
    for each in found:
        show_diff(*each)
    return None


@versions.command("show")
@click.argument("version")
@click.argument("file", required=False)
@with_engine(strict=False)
async def show_version(engine: Engine, version: str, file: str | None) -> None:
    """List a version's files, or print one as it was."""
    texts = await views.texts(engine.reader, await views.resolve(engine.reader, version))
    if file and file not in texts:
        raise NotFound(f"That version has no {file}. See `vocion versions show {version}`.")
    show(texts[file].removesuffix("\n") if file else "\n".join(texts))


@versions.command("name")
@click.argument("version")
@click.argument("name")
@json_option
@with_engine(strict=False)
async def give_name(engine: Engine, version: str, name: str, as_json: bool) -> None:
    """Call VERSION by NAME, as in `name live before-tuning`. An empty NAME removes it."""
    found, name = await restoring.give_name(engine, version, name), " ".join(name.split())
    if as_json:
        return show_json({"id": found, "name": name})
    return show(f"Version {found[:7]} " + (f"is named {name}." if name else "has no name."))


@versions.command()
@click.argument("version")
@click.option(
    "--keep-knowledge", is_flag=True, help="Leave documents, answers and sources as they are today."
)
@yes_option
@json_option
@with_engine(strict=False)
async def restore(
    engine: Engine, version: str, keep_knowledge: bool, yes: bool, as_json: bool
) -> None:
    """Put a version's files back. Knowledge that was added since is kept.

    A change to the policy still waits for `vocion apply`.
    """
    plan = await restoring.plan(engine, version, keep_knowledge=keep_knowledge)
    for file, *sides, _ in () if as_json else plan.replacements:
        show_diff(file, *(None if data is None else as_shown(file, data) for data in sides))
    for each in plan.replacements:
        tell(str(each))
    if plan.kept:
        tell(plan.keeping)
    if plan.replacements and not yes:
        click.confirm(f"Restore version {plan.version[:7]}?", abort=True, err=True)
    remarks = await restoring.restore(engine, plan)
    if as_json:
        changed = [{"file": each.file, "backup": each.backup} for each in plan.replacements]
        ids = {"restored": plan.version, "live": engine.workspace.version, "left": plan.leaves}
        show_json(ids | {"files": changed, "kept": plan.kept})
    elif not plan.replacements:
        which = "other files" if plan.kept else "files"
        show(f"The {which} are already those of version {plan.version[:7]}.")
    else:
        back = f" `vocion versions restore {plan.leaves[:7]}` takes this back."
        show(f"Restored version {plan.version[:7]}.{back * (plan.leaves != plan.makes)}")
    for remark in remarks:
        tell(remark)


@versions.command()
@click.argument("review", type=int)
@json_option
@with_engine(strict=False)
async def prompts(engine: Engine, review: int, as_json: bool) -> None:
    """The prompts that were live when a review's draft was made."""
    item = await engine.reviews.item(review)
    calls = [
        {"name": each.name, "model": each.model, "file": each.detail.get("file")}
        | {"prompt": each.prompt}
        for each in model_calls(item.spans)
    ]
    if as_json:
        return show_json({"version": item.version, "calls": calls})
    show(f"Version {item.version}")
    for call in calls:
        show(f"\n== {call['name']} on {call['model']}\n{call['prompt']}")
    return None


def show_diff(file: str, before: str | None, after: str | None) -> None:
    sides = (("a", before), ("b", after))
    old, new = ("/dev/null" if text is None else f"{side}/{file}" for side, text in sides)
    lines = (before or "").splitlines(), (after or "").splitlines()
    rows = "\n".join(unified_diff(*lines, old, new, lineterm=""))
    show(rows or f"{file}: no line differs")
