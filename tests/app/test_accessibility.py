from dataclasses import asdict
from itertools import combinations

import numpy as np
import pytest
from journeys.checks import controls_in, shortcomings
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMenu

from lineament_app.theme import DARK, LIGHT, STAGE_CAUTION, STAGE_MARK
from lineament_app.widgets.controls import Segments
from lineament_app.widgets.plots import DIFFERENT, SAME, SYSTEM_LINES
from lineament_app.window import PAGES

# In linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def tabbed_through(top):
    reached = []
    while top.focusNextChild() and top.focusWidget() not in reached:
        reached.append(top.focusWidget())
    return reached


def each_tab_of(user, part):
    """Shows in turn what each of its rows of tabs can show."""
    yield
    for tabs in (getattr(part, name, None) for name in ("tabs", "steps")):
        for tab in tabs.buttons.values() if isinstance(tabs, Segments) and tabs.isVisible() else ():
            user.click(tab)
            yield


def check_keyboard(top):
    reached = tabbed_through(top)
    groups = {widget.group() for widget in reached if hasattr(widget, "group")} - {None}
    for control in controls_in(top):
        if control.isVisible() and control.isEnabled():
            by_arrows = hasattr(control, "group") and control.group() in groups
            assert control in reached or by_arrows, f"Tab does not reach {control.accessibleName()}"


@pytest.mark.parametrize("with_case", [False, True])
def test_every_page_fits_a_small_screen_names_its_controls_and_works_by_tab(user, compared_case, with_case):
    if with_case:
        user.open(compared_case)
        user.click(user.go("Examination").worksheet.fitness.buttons["fit"])
        user.click(user.go("Scores").cover.reveal)
    for title in PAGES:
        page = user.go(title)
        for _ in each_tab_of(user, getattr(page, "worksheet", page)):
            assert user.window.size() == QSize(1366, 700), title
            assert not shortcomings(user.window), title
            check_keyboard(user.window)


def test_so_does_every_dialog_of_the_menus(examiner):
    """The `user` fixture checks the names and the size of each dialog that any test meets."""
    for entry in "New case", "Settings", "calibration", "Verify", "Countersign", "key", "data", "Keys":
        examiner.menu(entry)
        for _ in each_tab_of(examiner, dialog := examiner.dialog):
            check_keyboard(dialog)
        dialog.reject()


def test_enter_presses_the_button_that_has_the_focus(user):
    user.menu("New case")
    user.press(user.dialog.cancel_button, "Return")
    assert user.bench.session is None


def test_every_page_has_a_shortcut_and_none_is_given_twice(user):
    actions = [action for menu in user.window.menuBar().findChildren(QMenu) for action in menu.actions()]
    shortcuts = {action.text(): action.shortcut().toString() for action in actions if not action.shortcut().isEmpty()}
    assert set(PAGES) <= set(shortcuts) and len(set(shortcuts.values())) == len(shortcuts)
    user.press(user.window.rail.buttons["Start"], shortcuts["Audit log"])
    assert user.window.page.title == "Audit log"


def linear(colour):
    levels = np.array(QColor(colour).getRgbF()[:3])
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(palette):
    colours = asdict(palette) | {"white": "#FFFFFF"}
    pairs = [(ink, ground) for ink in ("text", "muted", "warning") for ground in ("page", "surface")]
    pairs += [("text", f"{kind}_wash") for kind in ("accent", "good", "warning", "error")]
    pairs += [("hint", "field"), ("muted", "line"), ("white", "primary"), ("rail_text", "rail"), ("rail_muted", "rail")]
    for pair in pairs:
        dim, bright = sorted(linear(colours[name]) @ [0.2126, 0.7152, 0.0722] + 0.05 for name in pair)
        assert bright / dim >= 4.5, pair


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_that_carry_meaning_differ_for_the_colour_blind(vision):
    same_style = [(a, b) for (a, dash), (b, other) in combinations(SYSTEM_LINES.values(), 2) if dash == other]
    for pair in (SAME, DIFFERENT), (STAGE_MARK, STAGE_CAUTION), *same_style:
        first, second = ((VISIONS[vision] @ linear(colour)).clip(0, 1) ** (1 / 2.2) for colour in pair)
        assert np.linalg.norm(first - second) > 0.25, pair
