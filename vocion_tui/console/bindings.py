"""Declaring keys. A screen's Textual bindings feed its footer, help, the palette and the manual."""

from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from functools import partial, wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from textual.binding import Binding

if TYPE_CHECKING:
    from vocion_tui.console.screens.base import ConsoleScreen

P = ParamSpec("P")
S = TypeVar("S", bound="ConsoleScreen")
KeyGroups = Mapping[str, Sequence[Binding]]  # By their title in help.
_SHOWN = {"escape": "esc", "down": "↓", "up": "↑", "pagedown": "pgdn", "pageup": "pgup"}
_SHOWN |= {"comma": ",", "question_mark": "?"}


def bind(keys: str, action: str, does: str = "", footer: str = "") -> Binding:
    """`does` is the key's line in help, and `footer` its word in the footer. Both may be empty.

    It is a priority binding, because only those run in the order in which the keys were pressed.
    """
    first = key_names(keys)[0]
    return Binding(keys, action, footer, key_display=first, priority=True, tooltip=does, id=action)


def key_names(keys: str) -> list[str]:
    return [_SHOWN.get(key, key) for key in keys.split(",")]


def documented(group: Iterable[Binding]) -> list[tuple[list[str], str]]:
    """For people: each key's usual meaning, which is its last binding, then its special ones."""
    rows: list[tuple[list[str], str]] = []
    for keys, meanings in groupby((each for each in group if each.tooltip), lambda each: each.key):
        *special, usual = meanings
        rows += [(key_names(keys), usual.tooltip), *(([], each.tooltip) for each in special)]
    return rows


class Availability(NamedTuple):
    only_if: Callable[[Any], object] = bool
    otherwise: str = ""
    while_typing: bool | None = False


def in_turn(
    only_if: Callable[[Any], object] = bool,
    otherwise: str = "",
    *,
    while_typing: bool | None = False,
    needs_engine: bool = True,
) -> Callable[
    [Callable[Concatenate[S, P], Coroutine[Any, Any, object]]], Callable[Concatenate[S, P], None]
]:
    """Make an async `action_` method run as a worker that later keys wait for.

    `check_action` enables its keys while `only_if(screen)` is true, and else the screen says
    `otherwise`. They work while a text is being typed, while none is, or with None at both times.
    """

    def decorate(
        method: Callable[Concatenate[S, P], Coroutine[Any, Any, object]],
    ) -> Callable[Concatenate[S, P], None]:
        @wraps(method)
        def start(screen: S, /, *args: P.args, **kwargs: P.kwargs) -> None:
            screen.before_turn(method.__name__.removeprefix("action_"))
            work = partial(method, screen, *args, **kwargs)
            screen.app.run_in_turn(work, needs_engine=needs_engine)

        vars(start)["availability"] = Availability(only_if, otherwise, while_typing)
        return start

    return decorate
