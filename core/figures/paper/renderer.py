"""Figure descriptions as PDF, SVG or PNG. The same input gives the same bytes."""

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
    "text.hinting": "no_hinting",  # so that text is as wide at every resolution
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "metabounds",
    "path.simplify": False,
}
_NO_DATES: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


def render(figures: Sequence[Figure], format: str, look: PrintOptions) -> bytes:
    """Several figures become the panels of one."""
    output = io.BytesIO()
    with MATPLOTLIB_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        face = typeface(look.font)
        if format != "svg":
            _check_titles(look.title + "".join(figure.title for figure in figures), face)
        chosen = {
            "font.family": [family.name for family in face.families],
            "mathtext.fontset": face.math,
            "text.parse_math": look.math,
        }
        with matplotlib.style.context(["default", _RC_PARAMS | chosen]):
            page = _laid_out(figures, look)
            if format == "png":
                Size(page.width / 72, page.height / 72).check_pixels(look.dpi)
            canvas = page.canvas
            assert isinstance(canvas, Canvas)
            for text in canvas.findobj(Text):
                if look.math and is_math_text(text.get_text()):
                    page.measure(*text.get_text().splitlines())  # which names a mistake in it
                    if format == "svg":  # as outlines: browsers would misread TeX's fonts
                        text.set_path_effects([Normal()])
            canvas.savefig(output, format=format, dpi=look.dpi, metadata=_NO_DATES[format])
        return (
            _with_fonts(output.getvalue(), canvas, face) if format == "svg" else output.getvalue()
        )


def _laid_out(figures: Sequence[Figure], look: PrintOptions) -> Panel:
    """In the first layout that leaves the plots room."""
    size, refusals = Size.of(look.size), []
    alone = [(1, font) for font in size.fonts]
    for columns, font in size.grids(len(figures), look.per_row) if figures[1:] else alone:
        matplotlib.rcParams["font.size"] = font
        page = Panel(Canvas(figsize=(size.width, size.height), dpi=72), font, math=look.math)
        try:
            if figures[1:]:
                draw_grid(page, figures, columns, look.title, size.is_free)
            else:
                draw(page, figures[0])
        except TooSmall as error:
            refusals.append(error)
        else:
            for text in page.canvas.findobj(Text):
                if "\n" in text.get_text():  # STIX's own spacing is wider than the room measured
                    text.set_linespacing(1.2)
            return page
    raise InputError(str(refusals[0]), "size")


def _check_titles(titles: str, face: Typeface) -> None:
    known = [get_font(family.files["bold"]).get_charmap() for family in face.families]
    missing = [x for x in dict.fromkeys(titles) if not any(ord(x) in codes for codes in known)]
    if missing:
        raise InputError(
            f"title has characters that the print font lacks: {quoted(''.join(missing))}. SVG and "
            "HTML can show them, with the viewer's own fonts.",
            "title",
        )


def _with_fonts(svg: bytes, canvas: Canvas, face: Typeface) -> bytes:
    """Matplotlib keeps text as text only by naming its font, so the glyphs are added here."""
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
    options = subset.Options(hinting=False, layout_features=["kern"])
    options.drop_tables += ["FFTM", "MATH"]
    subsetter, output = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(characters))
    with TTFont(path, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(output)
    return base64.b64encode(output.getvalue()).decode()
