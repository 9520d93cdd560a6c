"""`vocion doctor`."""

import asyncio

import click

from engine.service.doctor import Finding, examine
from vocion_tui.cli.common import options, root
from vocion_tui.cli.output import json_option, show, show_json


@click.command()
@json_option
@click.pass_context
def doctor(ctx: click.Context, as_json: bool) -> None:
    """Check the workspace, store, model and mailbox, and name the cure for each failure."""
    findings: list[Finding] = []

    def report(finding: Finding) -> None:
        findings.append(finding)
        if not as_json:
            message = finding.message.replace("\n", "\n" + " " * 22)
            show(f"{finding.status:9}{finding.check:13}{message}")

    asyncio.run(examine(root(), options()["model"], report))
    ok = all(finding.status != "error" for finding in findings)
    if as_json:
        show_json({"ok": ok, "checks": findings})
    ctx.exit(0 if ok else 1)
