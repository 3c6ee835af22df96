"""Writes assets/lettering.woff2 from the game's own strokes. Needs `pip install fonttools brotli`."""

import math
import re
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

WEB = Path(__file__).resolve().parent.parent
SOURCE = (WEB / "../../client/src/ui/lettering.rs").read_text(encoding="utf-8")
HEIGHT, TRACKING, SLANT = (
    float(re.search(rf"const {name}: f32 = ([\d.]+)", SOURCE)[1])
    for name in ("HEIGHT", "TRACKING", "SLANT")
)
# Font units in one step of the strokes' grid, and half of a stroke's width in steps.
UNIT, RADIUS = 104, 0.46


def draw(pen, start, end):
    """One stroke with round ends, clockwise so that overlaps stay filled."""
    heading = math.atan2(end[1] - start[1], end[0] - start[0])
    outline = [
        (round(UNIT * (x + RADIUS * math.cos(angle))), round(UNIT * (y + RADIUS * math.sin(angle))))
        for (x, y), first in ((end, heading + math.pi / 2), (start, heading - math.pi / 2))
        for angle in (first - step * math.pi / 4 for step in range(5))
    ]
    pen.moveTo(outline[0])
    for point in outline[1:]:
        pen.lineTo(point)
    pen.closePath()


def place(x, y):
    rise = HEIGHT - int(y)
    return (int(x) + TRACKING / 2 + SLANT * (rise - HEIGHT / 2), rise + RADIUS)


glyphs, widths, characters = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": 0}, {}
for keys, width, strokes in re.findall(r"^ +('.+') => \(([\d.]+), \"([\d ]*)\"\)", SOURCE, re.M):
    name, pen = f"g{len(glyphs)}", TTGlyphPen(None)
    for stroke in strokes.split():
        points = [place(x, y) for x, y in zip(stroke[::2], stroke[1::2])]
        for start, end in zip(points, points[1:] or points):
            draw(pen, start, end)
    glyphs[name], widths[name] = pen.glyph(), round(UNIT * (float(width) + TRACKING))
    for key in re.findall(r"'\\?(.)'", keys):
        characters[ord(key)] = characters[ord(key.lower())] = name

font = FontBuilder(1000, isTTF=True)
font.setupGlyphOrder(list(glyphs))
font.setupCharacterMap(characters)
font.setupGlyf(glyphs)
font.setupHorizontalMetrics({name: (widths[name], getattr(glyphs[name], "xMin", 0)) for name in glyphs})
font.setupHorizontalHeader(ascent=920, descent=-200)
font.setupNameTable({"familyName": "Pulsegrid Lettering", "styleName": "Regular"})
font.setupOS2(sTypoAscender=920, sTypoDescender=-200, usWinAscent=920, usWinDescent=200)
font.setupPost()
font.font.flavor = "woff2"
font.save(WEB / "assets/lettering.woff2")
