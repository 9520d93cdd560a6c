"""What all screens share, and the frame of a tool that opens over the main screen."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Self

from rich.text import Text
from textual import actions, events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import Worker

from engine.text import one_line
from engine.views.reader import Reader
from vocion_tui.console.bindings import Availability, KeyGroups, bind, in_turn
from vocion_tui.console.pages import help
from vocion_tui.console.text import hang, line, message, spread
from vocion_tui.console.widgets.footer import KeyFooter
from vocion_tui.console.widgets.lines import Bar, Lines

if TYPE_CHECKING:
    from engine.events import Event, Reloaded
    from engine.service.engine import Engine
    from vocion_tui.console.app import Console

WIDE = 120  # From this many columns on, a screen has room for one more pane.
MAX_MESSAGE_LINES = 4
BACK = bind("escape,q,ctrl+c", "leave", "Back", "back")
HELP = bind("?,f1", "help", "The keys of this screen", "help")
PAGING = (
    bind("ctrl+d,pagedown", "page_down", "Scroll the page down", "scroll"),
    bind("ctrl+u,pageup", "page_up", "Scroll the page up"),
)


class ConsoleScreen(Screen[None]):
    """`KEYS` become its only bindings. Of those for one key, the first that is enabled runs."""

    AUTO_FOCUS = ""
    KEYS: ClassVar[KeyGroups] = {}
    app: "Console"

    def __init_subclass__(cls, **options: Any) -> None:
        cls.BINDINGS = [binding for group in cls.KEYS.values() for binding in group]
        super().__init_subclass__(inherit_bindings=False, **options)

    def __init__(self) -> None:
        super().__init__()
        self.top_bar, self.message_bar, self.message = Bar(), Bar(), Text()

    @property
    def engine(self) -> "Engine":
        return self.app.engine

    @property
    def reader(self) -> Reader:
        return self.app.session.reader

    @property
    def is_typing(self) -> bool:
        """Whether letters go to a text field."""
        return self.app.text_field(self) is not None

    def say(self, text: str, style: str = "", advice: str = "") -> None:
        """Show anyone's text, then our own advice with its `keys`, until the next key."""
        if self.is_running:
            self.message = message(text, style, advice)
            self.draw_bars()
        else:  # The work has outlasted this screen.
            self.app.main.say(text, style)

    def draw_bars(self) -> None:
        """Bring the message and the footer up to date. A subclass also fills the top bar."""
        self.show_message(self.message)

    def show_message(self, said: Text) -> None:
        rows = islice(hang(" ", said, self.app.size.width), MAX_MESSAGE_LINES)
        self.message_bar.show(list(rows) if said else [Text()])
        self.refresh_bindings()

    def start_worker(self, function: Callable[[], Coroutine[Any, Any, None]]) -> Worker[None]:
        """Given a coroutine instead, a worker that is cancelled early would leave it unawaited."""
        return self.run_worker(function)

    def before_turn(self, action: str) -> None:
        self.say("")

    def after_turn(self) -> None:
        self.draw_bars()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        found = self._availability(action)
        return found is None or (self._suits_typing(found) and bool(found.only_if(self)))

    def key_not_taken(self, event: events.Key) -> None:
        """No enabled binding took this key. If its usual meaning is disabled, say why."""
        if bindings := self._bindings.key_to_bindings.get(event.key):
            found = (self._availability(actions.parse(each.action)[1]) for each in bindings)
            reasons = [each.otherwise for each in found if each and self._suits_typing(each)]
            if reasons and reasons[-1]:
                self.say("", advice=reasons[-1])

    def _availability(self, action: str) -> Availability | None:
        return getattr(getattr(self, f"action_{action}", None), "availability", None)

    def _suits_typing(self, availability: Availability) -> bool:
        return availability.while_typing in (None, self.is_typing)


class ToolScreen(ConsoleScreen):
    """A named screen with a page, which opens over the main one once the engine has loaded."""

    NAME: ClassVar[str]
    KEYS: ClassVar[KeyGroups] = {"Moving": (*PAGING, BACK, HELP)}

    def __init__(self) -> None:
        super().__init__()
        self.page = Lines(id="page", classes="pane")
        self.page.can_focus = False
        self.body = Horizontal(*self.panes(), classes="body")
        self._listening = ExitStack()

    def panes(self) -> Iterator[Widget]:
        yield self.page

    def headline(self) -> Text:
        return Text()

    def notices(self, width: int) -> Iterator[Text]:
        if error := next((p for p in self.engine.problems if p.severity == "error"), None):
            yield from islice(hang(("✗ ", "bad"), line((str(error), "bad")), width), 2)
            yield line(("  This is the last good version.", "muted"))

    async def begin(self) -> None:
        """Read what the screen shows."""

    async def reloaded(self, event: "Reloaded") -> None:
        """The workspace's files were read again."""
        self.draw_bars()

    def hear(self, event: "Event") -> None:
        """Called for each of the engine's events."""
        from engine.events import Reloaded

        if isinstance(event, Reloaded):
            self.start_worker(partial(self.reloaded, event))

    def draw_bars(self) -> None:
        width = self.app.size.width
        live = line((one_line(self.app.main.state.model, 40), "accent"), "  ")
        live.append(f"version {self.engine.workspace.version[:7]} ", "muted")
        top = spread(line(" ", (self.NAME, "strong"), "  ", self.headline()), live, width)
        top.style = "bar"
        self.top_bar.show([top, *(line(" ", each) for each in self.notices(width - 2))])
        super().draw_bars()

    @in_turn(while_typing=None)
    async def action_help(self) -> None:
        await self.app.view("Help", [("Keys", partial(help.keys, self.KEYS))])

    @in_turn(lambda screen: screen.page.border_subtitle)
    async def action_page_down(self) -> None:
        self.page.move(max(1, self.page.size.height // 2))

    @in_turn()
    async def action_page_up(self) -> None:
        self.page.move(-max(1, self.page.size.height // 2))

    @in_turn()
    async def action_leave(self) -> None:
        await self.leave()

    async def leave(self) -> None:
        await self.app.pop_screen()

    def refresh(self, *regions: Region, **options: Any) -> Self:
        """Regions come only from the main screen, which this one hides. Painting them is slow."""
        return self if regions else super().refresh(**options)

    def compose(self) -> ComposeResult:
        self.body.set_class(self.app.size.width >= WIDE, "-roomy", update=False)
        yield from (self.top_bar, self.body, self.message_bar, KeyFooter())

    async def on_mount(self) -> None:
        self._listening.enter_context(self.engine.events.listening(self.hear))
        with self.app.reporting_errors():
            await self.begin()
        self.draw_bars()

    def on_resize(self, event: events.Resize) -> None:
        self.body.set_class(event.size.width >= WIDE, "-roomy")
        self.call_after_refresh(self.draw_bars)  # By then it is known whether the page scrolls.

    def on_unmount(self) -> None:
        self._listening.close()
