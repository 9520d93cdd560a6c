"""`vocion connect model`."""

import sys

import click

from engine.errors import BadInput
from engine.models.llm import routes
from engine.models.llm.default_model import set_default
from engine.service.engine import Engine
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.connect import asking
from vocion_tui.cli.output import show, tell

SUGGESTED = """\
  anthropic/claude-sonnet-5-5   hosted, needs a key
  openai/gpt-6.1-terra          hosted, needs a key
  gemini/gemini-3.8-flash       hosted, needs a key
  ollama/llama3.1               on this machine, free
  openai/local                  llama.cpp or any server like it
  builtin                       rule-based, needs nothing"""


@click.command("model")
@click.argument("name", required=False)
@click.option("--url", default="", help="The server's address, such as http://localhost:8080/v1.")
@click.option("--ask-key", is_flag=True, help="Ask for a key even if one is known or none needed.")
@click.option(
    "--default/--no-default",
    default=None,
    help="Whether the queue drafts with it. Unless you say, it does only if it is the first.",
)
@with_engine(strict=False)
async def model(
    engine: Engine, name: str | None, url: str, ask_key: bool, default: bool | None
) -> None:
    """Try a model, store its key or address, and make the first one the workspace's default.

    The key is asked for, or read from standard input.
    """
    if name is None:
        tell(SUGGESTED)
        name = str(click.prompt("Model", err=True)).strip()
    live = engine.workspace.manifest.defaults.model
    if default is None and name in ("builtin", live):
        default = True
    if name != "builtin":
        route = routes.parse(name, url) if url else routes.lookup(engine, name)
        unknown = route.provider == "openai" and not routes.family(route.name)
        if unknown and not (url or route.source) and sys.stdin.isatty():
            url = click.prompt("The server's address", "http://127.0.0.1:8080/v1", err=True)
            route = routes.parse(name, url.strip())
        if ask_key or (route.url and not route.key and not route.nearby):
            key = asking.ask(f"Key for {route.host}", secret=True)
            route = routes.parse(name, route.url, key)
        if route.needs_key:
            raise BadInput(
                f"{name} needs a key. Type or pipe one in, or set {route.variable}_API_KEY."
            )
        if route.key and route.url.startswith("http:") and not route.nearby:
            raise BadInput(f"The key would travel to {route.host} unencrypted. Use https.")
        if default is None:
            default = live == "builtin" and not routes.has_another(engine, route)
        tell(f"Trying {route.model}…")
        show(await engine.models.connect(route, beside=not default))
    if not default:
        show(f"The default is still {live}.")
        tell(f"Compare them with `vocion replay --from-model {live} --to-model {name}`.")
        tell(f"Switch with `vocion connect model {name} --default`.")
        return
    show(f"{name} is now the default in {set_default(engine.root, name)}.")
    for entities in (engine.workspace.agents, engine.workspace.skills):
        for each in entities.values():
            if each.model not in (None, name):
                tell(f"{each.file} keeps its own `model: {each.model}`.")
    if engine.model not in (None, name):
        tell(f"While --model or VOCION_MODEL is {engine.model}, that overrides the default.")
