"""Render figure descriptions as a PDF, SVG or PNG file with Matplotlib.

This module chooses a layout and the fonts, and saves the file. The drawing itself is done by `draw`
for one chart, and by `draw_grid` for several lettered panels. The same input gives the same bytes,
because the files hold no date or random id, and the user's rcParams are ignored.
"""

import base64
import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.cbook import is_math_text
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import get_font
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from ...support.errors import InputError, quoted
from ..description import Figure
from ..print_options import PrintOptions, Size
from ..style import INK
from . import draw
from .fonts import Typeface, typeface
from .formulas import MATPLOTLIB_LOCK
from .grid import draw_grid
from .panel import Panel, TooSmall

_RC_PARAMS = {
    "text.color": INK,
    "text.hinting": "no_hinting",  # This keeps a text equally wide at every resolution.
    "pdf.fonttype": 42,  # This embeds the fonts as TrueType.
    "svg.fonttype": "none",  # This keeps text as text, instead of outlines.
    "svg.hashsalt": "metabounds",  # Without a fixed salt, the ids in an SVG are random.
    "path.simplify": False,
}
_NO_DATES: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


def render(figures: Sequence[Figure], format: str, options: PrintOptions) -> bytes:
    """Return the bytes of a "pdf", "svg" or "png" file. Several figures become its panels.

    Raises:
        InputError: If the size does not suit the figure, a formula has a mistake, or the fonts
            cannot print a title.
    """
    output = io.BytesIO()
    with MATPLOTLIB_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        face = typeface(options.font)
        if format != "svg":
            _check_titles(options.title + "".join(figure.title for figure in figures), face)
        font_params = {
            "font.family": [family.name for family in face.families],
            "mathtext.fontset": face.math,
            "text.parse_math": options.math,
        }
        with matplotlib.style.context(["default", _RC_PARAMS | font_params]):
            page = _laid_out(figures, options)
            if format == "png":
                Size(page.width / 72, page.height / 72).check_pixels(options.dpi)
            canvas = page.canvas
            assert isinstance(canvas, Canvas)
            for text in canvas.findobj(Text):
                if options.math and is_math_text(text.get_text()):
                    page.measure(*text.get_text().splitlines())  # This refuses a bad formula.
                    if format == "svg":  # Browsers misread TeX's fonts, so this forces outlines.
                        text.set_path_effects([Normal()])
            canvas.savefig(output, format=format, dpi=options.dpi, metadata=_NO_DATES[format])
        if format == "svg":
            return _with_fonts(output.getvalue(), canvas, face)
        return output.getvalue()


def _laid_out(figures: Sequence[Figure], options: PrintOptions) -> Panel:
    """Draw the figures in the first layout that leaves their plots room, and return the page.

    If no layout does, raise an `InputError` with the size that the preferred layout would need.
    """
    size, refusals = Size.of(options.size), []
    if len(figures) > 1:
        layouts = size.grids(len(figures), options.per_row)
    else:
        layouts = [(1, font) for font in size.fonts]
    for columns, font in layouts:
        matplotlib.rcParams["font.size"] = font
        page = Panel(Canvas(figsize=(size.width, size.height), dpi=72), font, math=options.math)
        try:
            if len(figures) > 1:
                draw_grid(page, figures, columns, options.title, size.is_free)
            else:
                draw(page, figures[0])
        except TooSmall as error:
            refusals.append(error)
        else:
            for text in page.canvas.findobj(Text):
                if "\n" in text.get_text():  # STIX's own line spacing would overrun the margins.
                    text.set_linespacing(1.2)
            return page
    raise InputError(str(refusals[0]), "size")


def _check_titles(titles: str, face: Typeface) -> None:
    """Raise an `InputError` if the titles have a character that none of the bold fonts has."""
    known = [get_font(family.files["bold"]).get_charmap() for family in face.families]
    missing = [x for x in dict.fromkeys(titles) if not any(ord(x) in codes for codes in known)]
    if missing:
        raise InputError(
            f"title has characters that the print font lacks: {quoted(''.join(missing))}. SVG and "
            "HTML can show them, with the viewer's own fonts.",
            "title",
        )


def _with_fonts(svg: bytes, canvas: Canvas, face: Typeface) -> bytes:
    """Return an SVG with the fonts embedded, cut down to the characters that it uses.

    Matplotlib only names the fonts of an SVG's text, and a viewer may not have them.
    """
    texts = canvas.findobj(Text)
    rules = ""
    for weight in ("normal", "bold"):
        wanted = {x for text in texts if text.get_fontweight() == weight for x in text.get_text()}
        for family in face.families:
            codes = get_font(family.files[weight]).get_charmap()
            if used := {character for character in wanted if ord(character) in codes}:
                wanted -= used
                source = f"url(data:font/ttf;base64,{_subset(family.files[weight], used)})"
                rules += f"@font-face{{font-family:'{family.name}';font-weight:{weight};"
                rules += f"src:{source}}}"
    opening = b'<style type="text/css">'
    return svg.replace(opening, opening + rules.encode(), 1)


def _subset(path: Path, characters: set[str]) -> str:
    """Return a font file with only these characters, encoded in Base64."""
    options = subset.Options(hinting=False, layout_features=["kern"])
    options.drop_tables += ["FFTM", "MATH"]
    subsetter, output = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(characters))
    with TTFont(path, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(output)
    return base64.b64encode(output.getvalue()).decode()
