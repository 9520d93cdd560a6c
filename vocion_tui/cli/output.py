"""What commands print. Results go to stdout, and progress and messages to stderr."""

import json
from collections.abc import Iterable, Sequence

import click
import msgspec

from engine.domain.labels import LabelFilter, Labels, described
from engine.text import one_line, visible

label_option = click.option(
    "--label",
    "labels",
    multiple=True,
    type=LabelFilter.parse,
    metavar="[NAME=]VALUE",
    help="Only those with this label. If repeated, all must fit.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def show(text: str = "") -> None:
    click.echo(visible(text))


def tell(text: str) -> None:
    click.echo(visible(text), err=True)


def quoted(text: str) -> str:
    """Someone else's text, marked so that no line of it can pass for one of ours."""
    return "\n".join(f"│ {line}" for line in text.split("\n"))


def show_json(value: object) -> None:
    """A dataclass or a struct, at any depth, becomes an object."""
    click.echo(json.dumps(value, default=msgspec.to_builtins))


def show_labelled(
    header: Sequence[str], rows: Iterable[tuple[Sequence[object], Labels]], empty: str
) -> None:
    """A table that has a column of labels if any row has one."""
    cells = [(*row, described(labels)) for row, labels in rows]
    end = None if any(row[-1] for row in cells) else -1
    show_table((*header, "labels")[:end], (row[:end] for row in cells), empty)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    from rich.cells import cell_len

    lines = [[one_line("" if cell is None else str(cell), 70) for cell in row] for row in rows]
    if not lines:
        return tell(empty)
    lines.insert(0, [name.upper() for name in header])
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    return click.echo("\n".join("  ".join(cells).rstrip() for cells in padded))
