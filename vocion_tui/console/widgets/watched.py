"""Text that must have been on screen, every line of it, before it is agreed to."""

from itertools import takewhile

from textual.geometry import Region
from textual.strip import Strip

from vocion_tui.console.rhythm import now
from vocion_tui.console.widgets.lines import Lines


class Watched(Lines):
    whole_at: float | None = None  # When the last of its lines was first painted.
    _seen: tuple[str, ...] = ()  # The lines that have been painted, from the first without a gap.

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        if self.screen.is_active:
            self.painted()
        return strips

    def painted(self) -> None:
        if self.whole_at is None and self.top <= (count := self._count_seen()):
            count = max(count, self.top + self.size.height)
            self._seen = tuple(row.plain for row in self._rows[:count])
            if self._rest is None and count >= len(self._rows):
                self.whole_at = now()

    def forget(self) -> None:
        self.whole_at, self._seen = None, ()

    def read_on(self) -> None:
        """Scroll to the first line that has not been on screen, keeping the one before it."""
        overlap = min(1, self.size.height - 1)
        self.move(self._count_seen() - overlap - self.top)

    def _count_seen(self) -> int:
        """A line that has changed or moved since, as after a resize, has not been seen."""
        self._pull(len(self._seen))
        same = (seen == row.plain for seen, row in zip(self._seen, self._rows, strict=False))
        return sum(takewhile(bool, same))
