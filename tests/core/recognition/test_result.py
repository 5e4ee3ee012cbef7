import pytest

from lineament.recognition.result import format_lr, verbal_strength


@pytest.mark.parametrize(
    ("log10_lr", "text"), [(0, "1"), (-0.001, "1"), (0.53, "3.4"), (3.08, "1,200"), (-1.75, "1/56")]
)
def test_an_lr_has_two_figures(log10_lr, text):
    assert format_lr(log10_lr) == text


def test_the_verbal_scale_runs_both_ways():
    assert "no support" in verbal_strength(0.2)
    assert "moderate support to the proposition that the probe shows the person" in verbal_strength(1.5)
    assert "moderately strong support to the proposition that the probe shows someone else" in verbal_strength(-2.5)
