"""Finds an embedded font for each character, and puts right-to-left scripts in the order in which they are drawn."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from threading import RLock

from arabic_reshaper import ArabicReshaper
from bidi.algorithm import get_display
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from lineament.base.text import with_controls_shown
from lineament_resources import RESOURCES

REGULAR, BOLD, MONO = "NotoSans-Regular", "NotoSans-Bold", "NotoSansMono-Regular"
FALLBACKS = (REGULAR, "NotoSansArabic-Regular", "NotoSansHebrew-Regular", MONO, "DroidSansFallbackFull")
TYPESETTING = RLock()  # reportlab's fonts are shared, and not safe between threads


@cache
def loaded(name: str) -> TTFont:
    font = TTFont(name, RESOURCES / "fonts" / f"{name}.ttf", shapable=False)
    pdfmetrics.registerFont(font)
    return font


def printable(line: str) -> str:
    """Joins Arabic letters, drops invisible controls, and spells out a character that no font has, as [U+1F600]."""
    if line.isascii() and line.isprintable():
        return line
    line = unicodedata.normalize("NFC", with_controls_shown(line).expandtabs(4))
    line = _reshaper().reshape(line) if any(map(_is_right_to_left, line)) else line
    visible = (letter for letter in line if unicodedata.category(letter) != "Cf")
    return "".join(letter if _font_for(letter, REGULAR) else f"[U+{ord(letter):04X}]" for letter in visible)


def starts_right_to_left(line: str) -> bool:
    return _is_right_to_left(next((letter for letter in line if letter.isalpha()), " "))


def runs(line: str, font: str, right_to_left: bool) -> list[tuple[str, str]]:
    """The font and text of each stretch of a printable line, from left to right."""
    if right_to_left or any(map(_is_right_to_left, line)):
        line = get_display(line, base_dir="R" if right_to_left else "L")
    return [(name or font, "".join(letters)) for name, letters in groupby(line, lambda c: _font_for(c, font))]


@lru_cache(2**14)
def width_em(word: str, font: str) -> float:
    return sum(loaded(_font_for(letter, font) or font).stringWidth(letter, 1) for letter in word)


@cache
def _font_for(letter: str, preferred: str) -> str | None:
    if unicodedata.category(letter) in ("Cc", "Cs", "Cn"):
        return None
    return next((name for name in (preferred, *FALLBACKS) if loaded(name).face.charToGlyph.get(ord(letter))), None)


def _is_right_to_left(letter: str) -> bool:
    return unicodedata.bidirectional(letter) in ("R", "AL")


@cache
def _reshaper() -> ArabicReshaper:
    return ArabicReshaper({"delete_harakat": False, "shift_harakat_position": True})
