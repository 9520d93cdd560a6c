"""`vocion connect hubspot` and the like: one command for each service that sources read."""

import sys
from pathlib import Path

import click

from engine.errors import BadInput
from engine.service.engine import Engine
from engine.text import plural
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.connect import asking
from vocion_tui.cli.output import show, tell

SHOWN = ("email", "accountId", "clientId", "accessKeyId")  # Fields that are no secret.


def command_for(kind: str) -> click.Command:
    @click.command(
        kind,
        help=f"Try and store a credential for {kind} sources.\n\n"
        "Its parts are asked for, or read from standard input, one on each line.",
    )
    @click.option("--url", default="", help="The only address that the credential may be sent to.")
    @click.option(
        "--client",
        type=asking.FILE,
        help="For Google: a desktop OAuth client's JSON file, to sign in through the browser.",
    )
    @click.option(
        "--profile",
        metavar="NAME",
        default="",
        help="For S3: sign with this AWS profile. `default` is AWS's whole credential chain.",
    )
    @click.option("--forget", is_flag=True, help="Delete the stored credentials of this kind.")
    @with_engine(strict=False)
    async def command(
        engine: Engine, url: str, client: Path | None, profile: str, forget: bool
    ) -> None:
        from engine.sources import credentials, google
        from engine.sources.paging import connected

        about = credentials.service(kind)
        if forget:
            return show(f"Forgot {plural(credentials.forget(engine, kind), 'credential')}.")
        if client and not about.google_scope:
            raise BadInput(f"--client is for Google. {about.help}")
        if profile and kind != "s3":
            raise BadInput(f"--profile is for S3. {about.help}")
        if not (client or profile):
            tell(about.help)
        if not (url or about.url) and sys.stdin.isatty():
            url = click.prompt("Address", err=True)
        given = {"url": credentials.address(kind, url), "profile": profile}
        if client:
            given |= await google.sign_in(client.read_bytes(), about.google_scope, asking.visit)
        for name, label in about.fields.items():
            if not profile and (not client or name in about.optional):
                words = f"{label}, if any" if name in about.optional else label
                given[name] = asking.ask(words, secret=name not in SHOWN)
        credential = credentials.checked(kind, given)
        async with connected(kind, credential) as api:
            await about.probe(api)
        credentials.store(engine, kind, credential)
        show(f"Connected to {about.name} at {credential['url']}.")
        slugs = [slug for slug, source in engine.workspace.sources.items() if source.kind == kind]
        if slugs:
            return tell(f"Next: vocion sync {' '.join(slugs)}")
        return tell(f"Next: add a file under sources/ with `kind: {kind}`, and run `vocion sync`.")

    return command
