"""The fonts for print, which are all made from files that come with Matplotlib.

Matplotlib's Computer Modern files keep TeX's character codes, in which < prints as ¡, and keep the
Greek letters and signs in further files. Neither they nor STIX have the small digits of 10⁻⁸ or C₁.
Each is therefore "completed" here, once in a process, to a font that can set plain Unicode text.
A "glyph" is a character's shape in a font, which the font knows by a name.
"""

import hashlib
import io
import logging
import os
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
from fontTools import agl
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, getTableModule
from matplotlib.font_manager import fontManager

_FOLDER = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_WEIGHTS = {"normal": 400, "bold": 700}
# Computer Modern's text files lack these characters, which are copied from its mathematical files.
_BORROWED = {
    "cmmi10": "<>αβγδεζηθικλμνξπρστυφχψω∂",
    "cmsy10": "−×÷·±≤≥≈∼∞∝∈∇→←↑↓{}|\\†‡",
}
# The Computer Modern files give these characters' glyphs other names than the usual ones.
_TEX_NAMES = {"'": "quoteright", "`": "quoteleft", "Δ": "Delta", "Ω": "Omega", "μ": "mu"}
_TEX_NAMES |= {"–": "emdash", "—": "endash"}
# Superscripts and subscripts are made from plain glyphs, which are shrunk and raised by these ems.
_SCRIPTS = {"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵏᵐᵗᵀ": 0.36, "₀₁₂₃₄₅₆₇₈₉₊₋ₙₘₖᵢⱼ": -0.15}
_SCRIPT_SCALE = 0.72

# Otherwise fontTools would warn of the old date in a Computer Modern file whenever it opens one.
logging.getLogger(getTableModule("head").__name__).setLevel(logging.ERROR)


@dataclass(frozen=True)
class FontFamily:
    """A font's name in Matplotlib, and its file for each of the weights "normal" and "bold"."""

    name: str
    files: dict[str, Path]


@dataclass(frozen=True)
class Typeface:
    """All the fonts behind one choice of the print option `font`.

    Attributes:
        families: The fonts for text. A character comes from the first that has it.
        math: The name of Matplotlib's font set for formulas.
    """

    families: tuple[FontFamily, ...]
    math: str


def _bundled(name: str, normal: str, bold: str) -> FontFamily:
    """Return a family from the names of its two files in Matplotlib's folder of fonts."""
    return FontFamily(name, {"normal": _FOLDER / f"{normal}.ttf", "bold": _FOLDER / f"{bold}.ttf"})


SANS = _bundled("DejaVu Sans", "DejaVuSans", "DejaVuSans-Bold")
_SERIF = _bundled("DejaVu Serif", "DejaVuSerif", "DejaVuSerif-Bold")
_STIX = _bundled("STIXGeneral", "STIXGeneral", "STIXGeneralBol")
_MODERN = _bundled("Computer Modern", "cmr10", "cmb10")


def typeface(id: str) -> Typeface:
    """Return the fonts for the choice "sans", "serif" (Computer Modern) or "times" (STIX).

    Call this for each export, since it writes again any font file that has been cleared away.
    """
    if id == "serif":
        return Typeface((_completed(_MODERN), _STIX, _SERIF, SANS), "cm")
    if id == "times":
        return Typeface((_completed(_STIX), _SERIF, SANS), "stix")
    return Typeface((SANS,), "dejavusans")


def _completed(family: FontFamily) -> FontFamily:
    """Return a copy of a family that has Unicode codes, superscripts and subscripts.

    Matplotlib reads fonts only from files, so the copy is kept in Matplotlib's cache folder. The
    system empties its temporary folder while a server runs, and a user may empty this one too.
    """
    name, files = f"{family.name} Completed", {}
    for weight, original in family.files.items():
        content = _completed_font(original, name, weight, uses_tex_codes=family is _MODERN)
        digest = hashlib.sha256(content).hexdigest()[:16]
        path = Path(matplotlib.get_cachedir(), "metabounds", f"{original.stem}-{digest}.ttf")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # Renaming keeps another process from reading a file that is half written.
            unfinished = path.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(content)
            unfinished.replace(path)
        if not any(font.fname == str(path) for font in fontManager.ttflist):
            fontManager.addfont(path)
        files[weight] = path
    return FontFamily(name, files)


@cache
def _completed_font(original: Path, family: str, weight: str, uses_tex_codes: bool) -> bytes:
    """Return the bytes of one completed font file, which is named as a member of `family`."""
    output = io.BytesIO()
    with TTFont(original, recalcTimestamp=False, recalcBBoxes=False) as font:
        glyphs = _from_tex(font) if uses_tex_codes else _by_character(font)
        for characters, rise in _SCRIPTS.items():
            for character in characters:
                plain = glyphs[unicodedata.normalize("NFKC", character)]
                glyphs[character] = _copy_glyph(font, character, font, plain, _SCRIPT_SCALE, rise)
        _relabel(font, glyphs, family, f"{original.stem}-Completed", weight)
        font.save(output)
    return output.getvalue()


def _by_character(font: TTFont) -> dict[str, str]:
    """Return the name of each character's glyph, from the font's own table of Unicode codes."""
    return {chr(code): name for code, name in font.getBestCmap().items() if code <= 0xFFFF}


def _by_name(font: TTFont) -> dict[str, str]:
    """Return the name of each character's glyph, for a font whose codes are not Unicode.

    The character is inferred from the glyph's name, as α is from "alpha".
    """
    names = font.getGlyphOrder()
    glyphs = {text: name for name in names if len(text := agl.toUnicode(name)) == 1}
    return glyphs | {character: name for character, name in _TEX_NAMES.items() if name in names}


def _from_tex(font: TTFont) -> dict[str, str]:
    """Copy Greek letters and signs into a Computer Modern font, and return its glyphs' names."""
    glyphs = _by_name(font)
    for file, characters in _BORROWED.items():
        with TTFont(_FOLDER / f"{file}.ttf") as lender:
            names = _by_name(lender)
            glyphs |= {
                character: _copy_glyph(font, character, lender, names[character])
                for character in characters
            }
    return glyphs


def _copy_glyph(
    font: TTFont, character: str, source: TTFont, glyph: str, scale: float = 1, rise: float = 0
) -> str:
    """Copy a glyph of `source` into `font` for this character, and return its new name.

    The copy is scaled by `scale`, and raised by `rise` ems.
    """
    name, pen = f"uni{ord(character):04X}.added", TTGlyphPen(None)
    moved = TransformPen(pen, (scale, 0, 0, scale, 0, rise * font["head"].unitsPerEm))
    source["glyf"][glyph].draw(moved, source["glyf"])
    copy, metrics = pen.glyph(), font["hmtx"]
    copy.recalcBounds(font["glyf"])
    metrics[name] = round(scale * source["hmtx"][glyph][0]), copy.xMin
    font["glyf"][name] = copy
    return name


def _relabel(font: TTFont, glyphs: dict[str, str], family: str, name: str, weight: str) -> None:
    """Give a font a Unicode table for these glyphs, and new names that set it apart.

    `glyphs` maps each character to its glyph's name. `name` is the font's PostScript name.
    """
    font.setGlyphOrder(font["glyf"].glyphOrder)
    table = getTableModule("cmap").CmapSubtable.newSubtable(4)
    # The platform and encoding 3, 1 mean Unicode on Windows. Further down, 1, 0 mean Macintosh.
    table.platformID, table.platEncID, table.language = 3, 1, 0
    table.cmap = {ord(character): glyph for character, glyph in glyphs.items()}
    font["cmap"].tables = [table]
    font["OS/2"].usWeightClass = _WEIGHTS[weight]
    style = "Bold" if weight == "bold" else "Regular"
    # These ids stand for the family, the style, the full name and the PostScript name.
    for name_id, text in {1: family, 2: style, 4: f"{family} {style}", 6: name}.items():
        font["name"].removeNames(nameID=name_id)
        font["name"].setName(text, name_id, 3, 1, 0x409)
        font["name"].setName(text, name_id, 1, 0, 0)
