"""A position as PNG and a game as an animated GIF. resvg draws them from the SVG, and Pillow packs them."""

import io
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from PIL import Image, ImageColor, ImageFont
from resvg_py import svg_to_bytes

from harness.drawing.svg import COLOURS, position_svg
from harness.errors import InputError
from harness.rules.game import RefereedGame

#: Against the SVG's own size, in which a square has 50 pixels.
PNG_ZOOM, GIF_ZOOM = 2, 1.2
#: In milliseconds. The last position stays longer.
FRAME_TIME, LAST_FRAME_TIME = 800, 3200
MAX_GIF_PLIES = 2000
#: From one colour to another, for soft edges. With them all, the palette stays within 256.
_STEPS = 6


def as_png(svg: str) -> bytes:
    (png,) = _drawn([svg], PNG_ZOOM, None)
    return png


def game_gif(game: RefereedGame, pieces: str, flipped: bool) -> bytes:
    """The start, and the position after each ply, with its move marked."""
    moves = ("", *game.moves)
    if len(game.moves) > MAX_GIF_PLIES:
        raise InputError(
            f"a GIF holds at most {MAX_GIF_PLIES:,} plies, and this game has {len(game.moves):,}"
        )
    positions = zip(map(game.referee.fen, game.states), moves, strict=True)
    svgs = (position_svg(game.variant, fen, pieces, flipped, move) for fen, move in positions)
    frames = (Image.open(io.BytesIO(png)).convert("RGB") for png in _drawn(svgs, GIF_ZOOM, COLOURS[0]))
    palette = _palette()
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times = [*(FRAME_TIME for _ in others), LAST_FRAME_TIME]
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=others, duration=times, loop=0)
    return file.getvalue()


def _palette() -> Image.Image:
    """One for all frames, so that nothing flickers and a frame need hold only what has changed."""
    shades = (
        round(near + (far - near) * step / _STEPS)
        for pair in combinations(map(ImageColor.getrgb, COLOURS), 2)
        for step in range(1, _STEPS)
        for near, far in zip(*pair, strict=True)
    )
    pure = (part for colour in COLOURS for part in ImageColor.getrgb(colour))
    (image := Image.new("P", (1, 1))).putpalette([*pure, *shades])
    return image


def _drawn(svgs: Iterable[str], zoom: float, background: str | None) -> Iterator[bytes]:
    """Letters are set in the font that comes with Pillow, so a machine needs none, and all draw alike."""
    font = cast(ImageFont.FreeTypeFont, ImageFont.load_default(size=1))
    with TemporaryDirectory(prefix="harness-") as folder:
        (font_file := Path(folder, "font.ttf")).write_bytes(font.font_bytes)
        for svg in svgs:
            yield svg_to_bytes(
                svg,
                zoom=zoom,
                background=background,
                skip_system_fonts=True,
                font_files=[str(font_file)],
                sans_serif_family=font.getname()[0],
            )
