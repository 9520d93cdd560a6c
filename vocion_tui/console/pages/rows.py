"""A row of the queue, on one line or two."""

import time

from rich.text import Text

from engine.domain.labels import PRIORITY
from engine.domain.queue import QueueRow, RowStatus
from engine.domain.ticket import MOVES, Reason
from engine.text import one_line
from vocion_tui.console.text import age, left, line, spread, to_width

SOON, VERY_SOON = 24 * 3600, 3600  # With less time left than these a row warns, and then alarms.
URGENCY = {"urgent": ("‼", "bad"), "high": ("!", "warn")}
DISPUTE_NOTICE = MOVES[Reason.DISPUTE_NOTICE].explanation
FORWARD_ANSWERED = MOVES[Reason.FORWARD_ANSWERED].explanation
# Status → its sign, its word, and the style of both.
STATUSES = {
    RowStatus.NEW: ("…", "drafting", "muted"),
    RowStatus.ASK: ("?", "question", "accent"),
    RowStatus.ACTION: ("◆", "action", "accent"),
    RowStatus.EXPIRED: ("⊘", "expired", "warn"),
    RowStatus.FAILED: ("✗", "failed", "bad"),
    RowStatus.UNKNOWN: ("?", "unknown", "bad"),
    RowStatus.DELAYED: ("…", "delayed", "warn"),
    RowStatus.DELIVERING: ("…", "delivering", "good"),
    RowStatus.DRAFTED: ("◐", "drafted, not sent", "info"),
    RowStatus.UNSENT: ("◐", "not sent", "warn"),
    RowStatus.LEFTOVER: ("◐", "old draft", "warn"),
    RowStatus.NO_REPLY: ("◷", "no reply yet", "info"),
    RowStatus.PROMISE: ("◷", "promise", "warn"),
    RowStatus.APPROVED: ("✓", "approved", "good"),
    RowStatus.SENT: ("✓", "sent", "good"),
    RowStatus.DONE: ("✓", "done", "good"),
    RowStatus.AUTOMATIC: ("✓", "automatic", "good"),
    RowStatus.REJECTED: ("✗", "rejected", "muted"),
}


def draw(row: QueueRow, width: int, height: int, current: bool, marked: bool) -> list[Text]:
    edge = line(("▌", "info") if current else " ")
    sign = line(("●", "accent") if marked else URGENCY.get(row.priority, " "))
    name, subject = one_line(row.name, 60), one_line(row.subject, 120) or "(no subject)"
    if not name:  # No customer wrote it, so its title stands for it.
        name, subject = subject, ""
    old = line((f"{age(row.at):>3}", "muted"), " ")
    if height == 1:
        first_name = line((name.split("@")[0].split(" ")[0], "strong"))
        short = to_width(first_name, max(6, width // 5)) if subject else line((name, "strong"))
        badges = _badges(row, words=False)
        right = line(_labels(row, width // 4), badges, " " if badges else "", _deadline(row) or old)
        lines = [spread(line(edge, sign, short, " ", subject), right, width)]
    else:
        reason = one_line(row.explanation, width // 2) if row.status is RowStatus.SKIPPED else ""
        detail = line((reason, "info"), " ") if reason else _deadline(row)
        detail = line(_labels(row, width // 2 - detail.cell_len), detail)
        badges = line(_badges(row, words=True), " ", old)
        if row.status is RowStatus.DRAFTED and width - badges.cell_len < min(len(name), 8) + 4:
            badges, detail = line(_badges(row, words=True), " "), old  # The name needs the room.
        about = line(edge, "  ", (subject, "" if current else "muted"))
        lines = [
            spread(line(edge, sign, " ", (name, "strong")), badges, width),
            spread(about, detail, width) if detail else line(to_width(about, width - 1), " "),
        ]
    for text in lines:
        text.style = "cursor" if current else ""
    return lines


def _badges(row: QueueRow, *, words: bool) -> Text:
    badges = []
    if row.is_waiting or row.status is RowStatus.SNOOZED:
        if row.live:
            badges.append(("LIVE" if words else "▲", "alarm"))
        if row.flags:
            badges.append(("⚑" * min(row.flags, 3 if words else 1), "warn"))
        if row.stale:
            badges.append(("↻ stale" if words else "↻", "accent"))
        if row.edited:
            badges.append(("✎", "info"))
    if row.status is RowStatus.FAILED and row.explanation == DISPUTE_NOTICE:
        badges.append(("dispute" if words else "$", "bad"))
    elif row.status is RowStatus.FAILED and row.explanation == FORWARD_ANSWERED:
        badges.append(("answered" if words else "→", "accent"))
    elif row.status in STATUSES:
        sign, word, style = STATUSES[row.status]
        badges.append((word if words else sign, style))
    return Text(" ").join(line(badge) for badge in badges)


def _labels(row: QueueRow, room: int) -> Text:
    """Their values. The priority has its sign already."""
    said = " · ".join(value for name, value in row.labels if name != PRIORITY)
    return line((one_line(said, room), "info"), " ") if said and room > 3 else Text()


def time_left(row: QueueRow) -> str:
    return f"{left(row.until)} left" if row.is_waiting else ""


def _deadline(row: QueueRow) -> Text:
    is_reminder = row.status in (RowStatus.PROMISE, RowStatus.NO_REPLY)
    if row.status is RowStatus.SNOOZED or (is_reminder and row.until > time.time()):
        return line((f"in {left(row.until)} ", "info"))
    seconds = row.until - time.time()
    if row.is_waiting and seconds < SOON:
        return line((f"{time_left(row)} ", "bad" if seconds < VERY_SOON else "warn"))
    return Text()
