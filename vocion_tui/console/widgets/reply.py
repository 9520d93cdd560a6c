"""The pane with the outgoing message. It knows how long that has really been on screen."""

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip

from vocion_tui.console.pages import evidence
from vocion_tui.console.rhythm import now
from vocion_tui.console.widgets.watched import Watched

MAX_FOLLOWED = 300  # Lines.


class ReplyPane(Watched):
    def __init__(self) -> None:
        super().__init__(id="reply", classes="pane")
        self.hash: str | None = None  # Of the revision in the page. None for anything else.
        self._painted: str | None = None
        self._last_whole = ""  # The last revision of which every line was painted.
        self._typed, self._typed_over_whole = "", False

    @property
    def shown(self) -> set[str]:
        return {row.plain for row in self._rows}

    def reveal(self, before: set[str]) -> None:
        """Scroll to the first change that was not among the lines `shown` before."""
        self._pull(MAX_FOLLOWED)
        changed = (
            at
            for at, row in enumerate(self._rows)
            if row.plain not in before and any(s.style in ("added", "removed") for s in row.spans)
        )
        at = next(changed, self.top)
        if not self.top <= at < self.top + self.size.height - 1:
            self.move(at - self.size.height // 2 - self.top)

    def reveal_sentence(self) -> None:
        """Scroll to the sentence whose source is shown."""
        self._pull(MAX_FOLLOWED)
        rows = enumerate(self._rows)
        if found := [at for at, row in rows if evidence.POINTED in (s.style for s in row.spans)]:
            self.move(min(found[0], max(self.top, found[-1] + 1 - self.size.height)) - self.top)

    def reveal_quote(self) -> None:
        """Scroll to the quotation below the reply."""
        self._pull(MAX_FOLLOWED)
        at = next((at for at, row in enumerate(self._rows) if row.plain.startswith(">")), self.top)
        self.move(max(0, at - self.size.height // 2 - self.top))

    def render_lines(self, crop: Region) -> list[Strip]:
        """The signs of the evidence stand in the frame, so they take no room from the text."""
        strips = super().render_lines(crop)
        for at, y in enumerate(crop.line_range if crop.x == 0 else ()):
            row = self.row(y - 1) if 0 < y <= self.size.height else None
            if row and row.spans and (look := evidence.sign(row)):
                frame = next(iter(strips[at])).style or Style()
                sign = Segment(look.sign, frame + self.app.console.get_style(look.style))
                strips[at] = Strip([sign, *strips[at].crop(1)], strips[at].cell_length)
        return strips

    def painted(self) -> None:
        if self.hash != self._painted:
            self._painted = self.hash
            self.forget()
        if self.hash is None:
            return
        if self.hash == self._typed and self._typed_over_whole:
            self.whole_at = now()
        super().painted()
        if self.whole_at is not None:
            self._last_whole = self.hash

    def whole_for(self, shown: str, at: float) -> float | None:
        """How long ago, at that time, the last of that revision came on screen, if it has."""
        if not shown == self.hash == self._painted:
            return 0
        if self.whole_at is None:
            return None
        return float("inf") if shown == self._typed else at - self.whole_at

    def vouch(self, shown: str, over: str) -> None:
        """The reviewer typed this revision over that one, so knows what differs between them."""
        self._typed, self._typed_over_whole = shown, over == self._last_whole
