"""Colours, fonts and icons."""

from dataclasses import asdict, dataclass, replace
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from lineament_app.scene import BACKDROP
from lineament_resources import RESOURCES

THEME = RESOURCES / "theme"

# Images and heads lie on one neutral grey in both themes, so that the surround tints neither.
STAGE, ON_STAGE, ON_STAGE_MUTED = "#{:02X}{:02X}{:02X}".format(*BACKDROP), "#F1F3F5", "#CDD1D8"
STAGE_MARK, STAGE_CAUTION = "#56B4E9", "#F0B429"


@dataclass(frozen=True)
class Palette:
    page: str = "#F4F5F7"
    surface: str = "#FFFFFF"
    raised: str = "#FFFFFF"
    field: str = "#FFFFFF"
    hover: str = "#EFF1F4"
    line: str = "#E3E6EB"
    edge: str = "#C9CFD8"
    text: str = "#1A2230"
    muted: str = "#5A6678"
    hint: str = "#6C7788"
    faint: str = "#9AA3B1"  # only for what is disabled
    accent: str = "#1F62A8"
    accent_wash: str = "#E6EFF9"
    primary: str = "#1F62A8"
    primary_hover: str = "#195290"
    good: str = "#14744F"
    good_wash: str = "#E3F4EC"
    warning: str = "#8A5700"
    warning_wash: str = "#FDF2DA"
    error: str = "#B3261E"
    error_wash: str = "#FCE9E7"
    rail: str = "#17212F"
    rail_text: str = "#C9D2DE"
    rail_muted: str = "#8B98AA"
    rail_hover: str = "#202C3D"
    rail_chosen: str = "#2A3B52"


LIGHT = Palette()
DARK = replace(
    LIGHT,
    page="#15181D",
    surface="#1D2128",
    raised="#444C59",
    field="#171A20",
    hover="#282D36",
    line="#2C323B",
    edge="#434B58",
    text="#E6E9EE",
    muted="#9DA7B5",
    hint="#838E9D",
    faint="#626C7A",
    accent="#6DB0F2",
    accent_wash="#1F3147",
    primary="#2B6FB8",
    primary_hover="#357CC8",
    good="#5CCB9C",
    good_wash="#17332A",
    warning="#EDBB5A",
    warning_wash="#382E18",
    error="#F2938C",
    error_wash="#40211F",
    rail="#0E1116",
    rail_hover="#191E26",
    rail_chosen="#242D3A",
)
_palette = LIGHT


def colours() -> Palette:
    return _palette


def apply_theme(window: QWidget, dark: bool) -> None:
    """Widgets take their colours when they are made, so the window builds its pages again after a change.

    The style sheet is the window's: under the application's, a page is styled anew at each level as it is put together.
    """
    global _palette
    _palette = DARK if dark else LIGHT
    _set_up_application()
    palette = QPalette(QColor(_palette.surface), QColor(_palette.page))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(_palette.hint))
    QApplication.setPalette(palette)
    sheet = Template((THEME / "style.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(sheet.substitute(asdict(_palette), icons=(THEME / "icons").as_posix()))


def font(size_px: int = 13, strong: bool = False) -> QFont:
    result = QFont(["Inter", "Noto Sans", "Noto Sans Arabic", "Droid Sans Fallback"])
    result.setPixelSize(size_px)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result


def icon(name: str, colour: str | None = None, gap: float = 0.0) -> QIcon:
    """`gap` adds space on the right, as a share of the icon's width: Qt sets a button's text hard against its icon."""
    return _icon(name, colour or _palette.muted, _palette.faint, gap)


@cache
def _icon(name: str, colour: str, disabled_colour: str, gap: float) -> QIcon:
    drawing = (THEME / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    result = QIcon()
    for mode, ink in (QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled_colour):
        renderer = QSvgRenderer(drawing.replace("currentColor", ink).encode())
        for size_px in 16, 32, 64:
            pixmap = QPixmap(round(size_px * (1 + gap)), size_px)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter, pixmap.rect().adjusted(0, 0, size_px - pixmap.width(), 0))
            result.addPixmap(pixmap, mode)
    return result


@cache
def _set_up_application() -> None:
    for path in [*THEME.glob("fonts/*.otf"), *RESOURCES.glob("fonts/*.ttf")]:
        QFontDatabase.addApplicationFont(str(path))
    QIcon.setThemeSearchPaths([str(THEME)])  # searching the desktop's icons holds up the first file dialog by 0.2 s
    QApplication.setStyle("Fusion")
    QApplication.setFont(font())
