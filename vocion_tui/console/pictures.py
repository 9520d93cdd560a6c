"""Showing a customer's picture: in coloured blocks in a pane, or with the terminal's graphics."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

import click
from PIL import Image, ImageOps
from rich.console import Console
from rich.text import Text

from engine.domain.attachment import File
from engine.errors import BadInput

# Pillow would run a program for some other formats.
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "AVIF")
MAX_PIXELS = 50_000_000
KEPT_SIZE = (2000, 2000)
TOO_LARGE = f"the picture has over {MAX_PIXELS // 10**6} million pixels."


def read(file: File) -> Image.Image:
    """Its size is checked from its header, before anything is unpacked. Call this in a thread."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They would be printed over the console.
            image = Image.open(BytesIO(file.content), formats=FORMATS)
            image.draft("RGB", KEPT_SIZE)  # A JPEG can be unpacked at a fraction of its size.
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail(KEPT_SIZE)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise BadInput(TOO_LARGE) from None
    except Exception as error:  # On a damaged file, Pillow raises errors of every kind.
        raise BadInput("the picture is damaged, or of a kind that cannot be shown here.") from error
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def blocks(image: Image.Image, width: int, height: int) -> Iterator[Text]:
    """Each cell shows two pixels, one above the other."""
    scale = min(width / image.width, 2 * height / image.height)
    columns, rows = max(1, int(image.width * scale)), max(1, int(image.height * scale / 2))
    pixels = image.resize((columns, 2 * rows)).tobytes().hex(" ", 3).split()
    for top in range(0, len(pixels), 2 * columns):
        cells = range(top, top + columns)
        yield Text.assemble(*(("▀", f"#{pixels[at]} on #{pixels[at + columns]}") for at in cells))


def show_until_key(image: Image.Image) -> None:
    """Suspend the console first: the library asks the terminal for Sixel or Kitty graphics."""
    from textual_image.renderable import Image as Picture

    console = Console()
    with console.screen():
        picture = Picture(image, "auto", "auto")
        console.print(picture, height=console.height - 1)
        console.print("Press any key to go back.", end="")
        with suppress(KeyboardInterrupt, EOFError):
            click.getchar()
        picture.cleanup()
