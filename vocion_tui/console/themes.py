"""The two themes, and the named styles that all text is written in."""

from rich.theme import Theme as Styles
from textual.theme import Theme


def _theme(name: str, *, dark: bool, extra: dict[str, str], **colours: str) -> Theme:
    variables = extra | {
        "input-selection-background": extra["cursor"],
        "block-cursor-background": extra["cursor"],
        "block-cursor-foreground": colours["foreground"],
        "footer-key-foreground": colours["primary"],
        "footer-description-foreground": extra["muted"],
        "scrollbar": extra["line"],
        "scrollbar-background": colours["background"],
    }
    return Theme(
        name,
        dark=dark,
        ansi=False,
        text_alpha=1,
        luminosity_spread=0.15,
        variables=variables,
        **colours,
    )


DARK = _theme(
    "vocion-dark",
    dark=True,
    primary="#7fb0ff",
    accent="#c3a1ff",
    success="#86d294",
    warning="#f0bf65",
    error="#ff8585",
    foreground="#d9dee8",
    background="#14171e",
    surface="#14171e",
    panel="#1f2430",
    extra={
        "muted": "#8d96a8",
        "line": "#3a4254",
        "cursor": "#28344d",
        "added": "#1b3626",
        "removed": "#3d2026",
        "flagged": "#40331a",
    },
)
LIGHT = _theme(
    "vocion-light",
    dark=False,
    primary="#1d5bc4",
    accent="#7340c4",
    success="#176e33",
    warning="#8a5600",
    error="#bd2430",
    foreground="#222834",
    background="#fcfcfa",
    surface="#fcfcfa",
    panel="#eceef2",
    extra={
        "muted": "#606a7b",
        "line": "#bfc5d0",
        "cursor": "#dce7fa",
        "added": "#dcf4e1",
        "removed": "#fde3e3",
        "flagged": "#fdefc6",
    },
)

# Name → the style in colour, and what stands in for it under NO_COLOR.
STYLES = {
    "strong": ("bold", "bold"),
    "muted": ("{muted}", "none"),
    "line": ("{line}", "none"),
    "key": ("bold {primary}", "bold"),
    "info": ("{primary}", "none"),
    "accent": ("{accent}", "none"),
    "good": ("{success}", "none"),
    "warn": ("{warning}", "bold"),
    "bad": ("{error}", "bold"),
    "cursor": ("on {cursor}", "reverse"),
    "bar": ("on {panel}", "none"),
    "tab": ("bold {background} on {primary}", "bold reverse"),
    "alarm": ("bold {background} on {error}", "bold reverse"),
    "added": ("{success} on {added}", "bold"),
    "removed": ("strike {error} on {removed}", "strike"),
    "flag": ("bold underline {warning} on {flagged}", "bold underline"),
    "banner": ("bold {background} on {accent}", "bold reverse"),
    # A reply's sentences, by what each rests on, and the one whose source is shown.
    "supported": ("none", "none"),
    "courtesy": ("{muted}", "italic"),
    "typed": ("none", "none"),
    "unsupported": ("{warning} on {flagged}", "underline"),
    "reversed": ("{error} on {removed}", "underline"),
    "unchecked": ("none", "none"),
    "pointed": ("reverse", "reverse"),
}


def styles(theme: Theme, *, colour: bool) -> Styles:
    colours = vars(theme) | theme.variables
    return Styles(
        {
            name: coloured.format_map(colours) if colour else plain
            for name, (coloured, plain) in STYLES.items()
        },
        inherit=False,
    )
