"""The files that a definition brings along: a prompt, resources, knowledge."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

from engine.decoding import detect
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.extraction import MEDIA_TYPES, media_type, without_page_parts
from engine.text import valid
from engine.workspace.documents import quote
from engine.workspace.entries import BESIDE, Definition
from engine.workspace.syntax import Malformed, decode
from engine.workspace.templates import Key
from engine.workspace.tree import Tree, is_absolute, within

KNOWLEDGE_FILES = (".md", ".txt", *MEDIA_TYPES)  # Unless a source names its `extensions`.
OTHER_DOCUMENTS = (
    *(".doc", ".docm", ".dotx", ".gdoc", ".odt", ".rtf", ".pages", ".ppt", ".pptx"),
    *(".mht", ".mhtml", ".webarchive", ".xhtml"),  # A browser can save a page as these too.
)
CANNOT_READ = "this kind of file cannot be read. Save it as docx, PDF, HTML or Markdown."
MAX_KNOWLEDGE_BYTES = 20_000_000  # In one file.
RESOURCE = re.compile(r"(?!license|readme).*\.(md|txt|csv|json|ya?ml)", re.IGNORECASE)
PLACES = {"local-files": "directory", "file-import": "path"}  # The key under `config`.
SCRIPTS = (
    "`scripts/` is not run: a skill only gives a model text. Remove the steps that need a script,"
    " or offer it as a tool server in tools/."
)
HOLDS_TICKETS = (
    "this folder holds the tickets of {}, so one customer's mail could be quoted to another."
    " Keep the two apart."
)


@dataclass(frozen=True, slots=True)
class KnowledgeFolder:
    paths: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # A path → why it was left out.


def suffixes_of(extensions: list[str]) -> tuple[str, ...]:
    return tuple(f".{ending.lower().lstrip('*.')}" for ending in extensions)


def prompt(entry: Definition, tree: Tree) -> str:
    """The file named wins, then the agent's own `systemPrompt`, then the file beside it."""
    text = entry.value.get("systemPrompt")
    named = entry.texts("systemPromptFile")
    if not named and not entry.document.value.get("systemPrompt"):
        beside = (f"{entry.file.rpartition('.')[0]}.", f"{entry.folder}/")
        paths = [f"{start}system-prompt.md" for start in beside]
        found = [path for path in paths if tree.read(path) is not None or path in tree.refused]
        named = [((), path.rpartition("/")[2]) for path in found[:1]]
    for key, name in named:
        if (text := _text(entry, key, name, tree)) is None:
            return ""
    if not str(text or "").strip():
        cure = "Write it in system-prompt.md beside this file, or under `systemPrompt`."
        missing = entry.document.error(["systemPromptFile"], f"there is no prompt. {cure}")
        tree.problems.append(missing)
    return str(text)


def siblings(skills: list[Definition], paths: list[str], tree: Tree) -> dict[str, list[str]]:
    """Each skill's folder → the text files in it, at any depth, that are its default resources."""
    folders, found = {skill.folder for skill in skills}, defaultdict(list)
    with_scripts = set()
    for path in sorted(set(paths) - {skill.file for skill in skills}):
        owner, in_scripts, _ = path.partition("/scripts/")
        if in_scripts and owner in folders:
            with_scripts.add(owner)
        folder, _, name = path.rpartition("/")
        if not RESOURCE.fullmatch(name) or BESIDE.fullmatch(path):
            continue
        while folder and folder not in folders:
            folder = folder.rpartition("/")[0]
        if folder:
            found[folder].append(path[len(folder) + 1 :])
        elif name.lower().endswith(".md"):
            cure = f"Save it as {path.partition('/')[0]}/NAME/SKILL.md."
            tree.warn(path, f"this file is not read. {cure}")
    for skill in (each for each in skills if each.folder in with_scripts):
        tree.warn(skill.file, SCRIPTS)
    return found


def resources(entry: Definition, tree: Tree, beside: list[str]) -> dict[str, str]:
    named = entry.texts("resources.*")
    if entry.value.get("resources") is None:
        named = [((), name) for name in beside]
    return {name: _text(entry, key, name, tree) or "" for key, name in named}


def ticket_places(sources: list[Definition], tree: Tree) -> list[PurePath]:
    inboxes = (_place(source, tree) for source in sources if source.value.get("inbox"))
    return [tree.real(path) for path in ("samples", *inboxes) if path]


def knowledge(sources: list[Definition], tree: Tree) -> dict[str, KnowledgeFolder]:
    """Read the documents of `local-files` sources. Tickets stay out, wherever they lie."""
    places = {source: path for source in sources if (path := _place(source, tree))}
    folders = {
        source: path
        for source, path in places.items()
        if source.value["kind"] == "local-files" and not source.value.get("inbox")
    }
    others = {source: tree.real(path) for source, path in places.items() if source not in folders}
    found = {}
    for source, folder in folders.items():
        if not (source.item and source.item.enabled):
            continue
        if is_absolute(folder):  # Its connector reads all of it.
            tree.problems += [
                source.document.error(["config", "directory"], HOLDS_TICKETS.format(other.file))
                for other, place in others.items()
                if other.value.get("inbox") and place.is_relative_to(tree.real(folder))
            ]
        else:
            apart = [tree.real("samples"), *others.values()]
            found[source.slug] = _documents(source, folder, apart, tree)
    return found


def _documents(
    source: Definition, folder: str, apart: list[PurePath], tree: Tree
) -> KnowledgeFolder:
    chosen = suffixes_of([name for _, name in source.texts("config.extensions.*")])
    suffixes, top = chosen or KNOWLEDGE_FILES, tree.real(folder)
    inner = (place.relative_to(top) for place in apart if place.is_relative_to(top))
    skipped = tuple(f"{PurePath(folder, place).as_posix()}/" for place in inner)
    is_apart = any(map(top.is_relative_to, apart))
    found = [] if is_apart else without_page_parts(tree.under(folder))
    found = [path for path in found if not f"{path}/".startswith(skipped)]
    paths = [path for path in found if path.lower().endswith(suffixes)]
    if not paths and (found or is_apart or not tree.is_folder(folder)):  # It may be empty as yet.
        message = (
            f"{quote(folder)} has no {' or '.join(chosen) or 'text, PDF, Word or HTML'} file,"
            " tickets aside. Add some, or correct `directory` or `extensions`."
        )
        tree.problems.append(source.document.warning(["config", "directory"], message))
    named = next((name for _, name in source.texts("config.encoding")), None)
    result = KnowledgeFolder()
    for path in paths if chosen else found:
        try:
            if media_type(path):
                tree.read_document(path)
            elif path.lower().endswith(OTHER_DOCUMENTS):
                raise BadInput(CANNOT_READ)
            elif not path.lower().endswith(suffixes):
                continue
            elif (data := tree.read(path, MAX_KNOWLEDGE_BYTES)) is not None:
                tree.problems += detect(data, fallback=named).warnings(path)
        except BadInput as error:
            result.unread[valid(path)] = str(error)
            tree.warn(valid(path), str(error))
        if path in tree.used:
            result.paths.append(path)
    return result


def _place(source: Definition, tree: Tree) -> str | None:
    """Where a local source's files are: from the workspace's root, or as an absolute path."""
    if not (key := PLACES.get(str(source.value.get("kind")))):
        return None
    document, at = source.document, ("config", key)
    written = next((text for _, text in source.texts(f"config.{key}")), "")
    if is_absolute(written) and "\0" not in written:
        if (real := tree.real(written)).is_relative_to(root := tree.real(".")):
            why = f"is inside the workspace. Write {quote(real.relative_to(root).as_posix())}."
            tree.problems.append(document.warning(at, f"{quote(written)} {why}"))
        return written
    if not written:
        message = f"`config.{key}` is missing. Say where the files are."
    elif (path := within("", written)) is None or tree.escapes(path):
        cure = "Move the files in, or give an absolute path and run `vocion apply`."
        message = f"{quote(written)} leaves the workspace. {cure}"
    else:
        return path
    tree.problems.append(document.error(at, message))
    return None


def _text(entry: Definition, key: Key, name: str, tree: Tree) -> str | None:
    path = within(entry.folder, name)
    if path in tree.refused:
        return None
    if path is None or (key and tree.escapes(path)):
        why = "leaves the workspace's visible files. Copy it in, and give its path from here."
    elif (data := tree.read(path)) is not None:
        try:
            text = decode(data)
        except Malformed as error:
            tree.problems.append(Problem("error", path, error.line, str(error)))
            return None
        tree.problems += detect(data).warnings(path)
        return text
    elif path in tree.refused:
        return None
    else:
        why = f"is not a file. Create {path}, or correct the name."
    tree.problems.append(entry.document.error(key, f"{quote(name)} {why}"))
    return None
