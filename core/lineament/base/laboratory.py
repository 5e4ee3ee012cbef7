"""What a laboratory sets once for all its reports."""

import os
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

import msgspec
from platformdirs import user_config_path

from lineament.base.files import write_whole
from lineament.base.records import read_json
from lineament.errors import LineamentError

NOUN = "file of laboratory settings"
REMARKS = ("comment", "_comment", "$comment", "//")  # JSON has none, so people use keys that begin like this
DECLARATIONS = """\
I understand that my duty is to help the court by giving an objective and unbiased opinion on matters within my \
expertise, and that this duty overrides any obligation to the party who instructed me. I have complied with it and \
will continue to do so.

I have stated which facts are within my own knowledge, whose work I have relied on, and every matter known to me \
that might qualify my opinion. I will tell those who instructed me at once if my opinion changes.

This report is true to the best of my knowledge and belief."""


@dataclass(frozen=True)
class Laboratory:
    """The letterhead, the wording and the safeguards that a laboratory sets."""

    name: str = ""
    address: str = ""
    logo: str = ""  # the path of an image file
    paper: Literal["A4", "Letter"] = "A4"
    declarations: str = DECLARATIONS  # the wording differs between jurisdictions
    scores_need_conclusion: bool = False  # a case shows no score until the examiner has concluded
    certificate_authority: str = ""  # the path of the laboratory's own root certificates, in PEM form


def laboratory_file() -> Path:
    return Path(os.environ.get("LINEAMENT_CONFIG") or user_config_path("lineament")) / "laboratory.json"


def load_laboratory(path: Path | None = None) -> Laboratory:
    """The settings in `path`; by default, this user's."""
    if path is None:
        return load_laboratory(laboratory_file()) if laboratory_file().exists() else Laboratory()
    known = [field.name for field in fields(Laboratory)]
    unknown = (name for name in read_json(path, dict, NOUN).keys() - known if not name.startswith(REMARKS))
    for name in sorted(unknown):  # or a slip would silently switch a rule off
        meant = get_close_matches(name.lower(), known, 1, 0.75)
        advice = f"Did you mean '{meant[0]}'?" if meant else f"The settings are: {', '.join(known)}."
        raise LineamentError(f"{path}: there is no setting '{name}'. {advice}")
    return read_json(path, Laboratory, NOUN)


def save_laboratory(laboratory: Laboratory) -> None:
    laboratory_file().parent.mkdir(parents=True, exist_ok=True)
    write_whole(laboratory_file(), msgspec.json.format(msgspec.json.encode(laboratory)))
