"""The lines above and below the panes: what is live, the views, notices and the guide."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rich.text import Text

from engine.domain.queue import QueueView
from engine.text import one_line, plural
from vocion_tui.console.main.state import State
from vocion_tui.console.pages import approval
from vocion_tui.console.text import clickable, clock, hang, hints, keyed, line, spread, to_width

# View → its name, and what an empty one says.
VIEWS = {
    QueueView.WAITING: ("Waiting", "All clear. New tickets appear here as they arrive."),
    QueueView.ATTENTION: ("Attention", "Nothing is due, and nothing has failed or expired."),
    QueueView.SNOOZED: ("Snoozed", "Nothing is snoozed. `p` puts a waiting draft aside."),
    QueueView.DONE: ("Done", "Nothing is decided yet. `[` goes back to what is waiting."),
    QueueView.SKIPPED: ("Skipped", "Nothing was skipped. Auto-replies and bounces would be here."),
    QueueView.AUTOMATIC: ("Auto-executed", "Nothing has run without review."),
}
# Step → what the demo's guide says until it is done. A step is named after its action.
GUIDE = {
    "approve": "`j` `k` move through the queue. `a` approves a good draft, `z` undoes.",
    "edit": "A ⚑ marks a claim to check. Find one, and mend the draft with `e`.",
    "new_ticket": "`n` drops a new ticket in the inbox. Watch it being drafted.",
    "edit_skill": "`f` opens the drafter's template. Save, and the draft changes.",
    "help": "That is the tour. `?` lists every key; `vocion init` starts your own.",
}
GUIDE_HIDDEN = Path(".vocion", "guide-hidden")  # In the workspace, so that `--reset` clears it.
SAVE_OFFER = "`A` saves it as an answer."
MIN_NAME = 6  # With fewer columns than these, the workspace's name is left out.
HELD_UP = (
    "Waiting for another process that is working on this workspace."
    " If it is suspended, resume it with `fg`, or end it."
)


def views(state: State) -> list[QueueView]:
    """A view that this workspace has no use for stays out of the way."""
    rare = (QueueView.SNOOZED, QueueView.AUTOMATIC)
    return [v for v in VIEWS if v not in rare or state.counts.views.get(v) or v == state.view]


def guide(root: Path) -> list[str]:
    return [] if (root / GUIDE_HIDDEN).exists() else list(GUIDE)


def empty(state: State) -> str:
    if state.search:
        return "Nothing matches. `esc` ends the search."
    if state.label:
        return "Nothing here has this label. `esc` shows all."
    if state.view is not QueueView.WAITING:
        return VIEWS[state.view][1]
    if troubled := state.counts.views.get(QueueView.ATTENTION):
        return f"Nothing waits, but Attention has {troubled:,}. `]` goes there."
    if state.demo:
        return "All clear. `n` drops in another ticket." if state.version else "Opening the inbox…"
    if any(state.counts.views.values()):
        return VIEWS[QueueView.WAITING][1]
    return (
        "No tickets yet. Drop a mail file in inbox/, run `vocion import FILE`,"
        " or connect a mailbox with `vocion connect`."
    )


def top(state: State, width: int) -> list[Text]:
    notices = (row for notice in _notices(state, width - 1) for row in islice(notice, 3))
    return [_live(state, width), _tabs(state, width), *(line(" ", row) for row in notices)]


def _live(state: State, width: int) -> Text:
    """The search is always there. The name gives way first, and then the version."""
    if not state.version:
        live, versions = line(("starting…", "muted")), [""]
    else:
        model, mailbox = one_line(state.model, 60), one_line(state.mailbox, 60)
        live = line((model, "accent"), "  ", (mailbox, "info"))
        number, at = state.version[:7], clock(state.loaded_at, "%H:%M:%S")
        versions = [f"version {number} {at} ", f"{number} {at[:5]} ", f"{number} "]
    name, search = line(" ", (one_line(state.name, 40), "strong"), "  "), _search(state)
    room = width - live.cell_len - search.cell_len - 1
    fitting = (each for each in versions if name.cell_len + len(each) <= room)
    version = next(fitting, versions[-1] if len(versions[-1]) < room else "")
    if name.cell_len > (room := room - len(version)):
        name = line(to_width(name, room - 1) if room > MIN_NAME else "", " ")
    text = spread(line(name, live), line(search, (version, "muted")), width)
    text.style = "bar"
    return text


def _search(state: State) -> Text:
    if not state.searches_by:
        return Text()
    progress = "" if state.indexed is None else f", indexing {state.indexed}%"
    return line((f" search: {state.searches_by}", "muted"), (progress, "accent"), "  ")


def _tabs(state: State, width: int) -> Text:
    tabs = line(" ")
    for view in views(state):
        count = state.counts.views.get(view, 0)
        style = "bad" if view is QueueView.ATTENTION and count else "muted"
        style = "tab" if view == state.view and not state.search else style
        tab = line((f" {VIEWS[view][0]}{f' {count:,}' if count else ''} ", style))
        tabs.append_text(line(clickable(tab, f"screen.view('{view}')"), " "))
    if state.search:
        return line(tabs, (f" / {one_line(state.search, 30)} ", "tab"))
    said = [("[ ]", "views")]
    if count := state.proposed_answers:
        said = [("L", f"{plural(count, 'answer')} proposed"), ("L", f"{count:,} proposed")]
    fitting = (line(hints(each), " ") for each in said)
    hint = next((each for each in fitting if tabs.cell_len + each.cell_len < width), None)
    return spread(tabs, hint, width) if hint else tabs


def _notices(state: State, width: int) -> Iterator[Iterator[Text]]:
    if state.held_up:
        yield hang(("… ", "warn"), keyed(HELD_UP, "warn"), width)
    if errors := [each for each in state.problems if each.severity == "error"]:
        yield hang(("✗ ", "bad"), line((one_line(str(errors[0]), 600), "bad")), width)
        listed = f" `!` lists all {len(errors)} errors." if len(errors) > 1 else ""
        yield hang("  ", keyed(f"The last good version stays live.{listed}", "muted"), width)
    if state.changes:
        names = one_line(", ".join(change.title for change in state.changes), 60)
        said = line(
            (f"A change to {names} waits for you. ", "warn"), keyed("`P` shows it.", "muted")
        )
        yield hang(("§ ", "warn"), said, width)
    if (stale := state.counts.stale - len(state.redrafts)) > 0:
        said = keyed(f"{plural(stale, 'stale draft')}. `U` redrafts from the new files.", "accent")
        yield hang(("↻ ", "accent"), said, width)
    if count := state.unlearned_threads:
        said = keyed(f"`L` proposes answers from {plural(count, 'past thread')}.", "accent")
        yield hang(("→ ", "accent"), said, width)


def next_step(state: State, width: int) -> Text:
    """The offer to save a reply, or else the line of the demo's guide, if there is either."""
    if state.worth_saving:
        said = line(f"Your reply to {approval.name(state.worth_saving)} holds something new. ")
        return line(said, keyed(SAVE_OFFER, "muted"))
    if not state.guide or state.mode:
        return Text()
    step = state.guide[0]
    said = line((f"{list(GUIDE).index(step) + 1}/{len(GUIDE)} ", "accent"), keyed(GUIDE[step]))
    hide = hints(("h", "hide"))
    return spread(said, hide, width) if said.cell_len + hide.cell_len < width else said
