"""The pane with the outgoing message. It knows how long that has really been on screen."""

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
