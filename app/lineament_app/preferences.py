"""What the window remembers between runs. It holds no passphrase, PIN or image."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from lineament.base.destinations import unused_path
from lineament.base.files import write_whole
from lineament.base.laboratory import laboratory_file
from lineament.base.records import read_json
from lineament.errors import LineamentError

MOST_RECENT = 6


@dataclass(frozen=True)
class Preferences:
    dark: bool = False
    geometry: bytes = b""
    show_head: bool = True  # on the Examination page
    recent: tuple[str, ...] = ()  # cases, the latest first
    examiner: str = ""
    qualifications: str = ""
    use_token: bool = False
    key_file: str = ""
    token_module: str = ""
    token_label: str = ""
    key_label: str = ""
    timestamp_url: str = ""
    trust_root: str = ""
    learn_part: str = ""  # these two are where a trainee left off
    lesson_step: int = 0


def load_preferences() -> Preferences:
    """Nothing in it is worth not starting for. A damaged file is set aside, or the next save would replace it."""
    try:
        return read_json(_file(), Preferences, "file of preferences")
    except LineamentError:
        with suppress(OSError):
            _file().rename(unused_path(_file().parent, "window, damaged", ".json"))
        return Preferences()


def save_preferences(preferences: Preferences) -> None:
    _file().parent.mkdir(parents=True, exist_ok=True)
    write_whole(_file(), msgspec.json.format(msgspec.json.encode(preferences)))


def work_folder() -> Path:
    """Offered for new files. Not Documents, which many computers copy to a cloud."""
    return Path.home() / "Lineament"


def calibrations_folder() -> Path:
    return laboratory_file().with_name("calibrations")


def _file() -> Path:
    return laboratory_file().with_name("window.json")
