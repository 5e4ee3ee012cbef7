import numpy as np
import pytest

from lineament.head import template as module


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:100_000],
        lambda content: content[:9000] + b"\x7f" * 4 + content[9004:],
    ],
    ids=["empty", "cut short", "altered"],
)
def test_a_damaged_template_in_the_cache_is_made_again(monkeypatch, tmp_path, damage):
    sound, content = module.template(), (module.cache_folder() / module.CACHE_NAME).read_bytes()
    monkeypatch.setattr(module, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(module, "read_body", lambda _: None)
    monkeypatch.setattr(module, "_build", lambda _: sound)
    (tmp_path / module.CACHE_NAME).write_bytes(damage(content))
    assert np.array_equal(module.template.__wrapped__().vertices_mm, sound.vertices_mm)
    assert (tmp_path / module.CACHE_NAME).read_bytes() == content
