"""Print the outlines of the Chinese pieces, as harness/drawing/assets/glyphs/chinese.json holds them.

    pip install fonttools
    python tools/trace_glyphs.py /usr/share/fonts/truetype/lxgw-wenkai/LXGWWenKai-Bold.ttf

The font is in Debian's fonts-lxgw-wenkai.
"""

import json
import sys

from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

CHARACTERS = "帥仕相傌俥炮兵將士象馬車砲卒楚河漢界"
#: The side of a character's box, where a square of the board has 100.
SIZE = 64


def outline(font: TTFont, character: str) -> str:
    """An SVG path, centred on the origin."""
    glyphs = font.getGlyphSet()
    glyph, bounds = glyphs[font.getBestCmap()[ord(character)]], BoundsPen(glyphs)
    glyph.draw(bounds)
    left, bottom, right, top = bounds.bounds
    scale = SIZE / font["head"].unitsPerEm
    path = SVGPathPen(glyphs, ntos=lambda number: f"{round(number, 1):g}")
    shift = -scale * (left + right) / 2, scale * (bottom + top) / 2
    glyph.draw(TransformPen(path, (scale, 0, 0, -scale, *shift)))
    return path.getCommands().replace(" -", "-")


if __name__ == "__main__":
    source = TTFont(sys.argv[1])
    print(json.dumps({each: outline(source, each) for each in CHARACTERS}, ensure_ascii=False, indent=0))
