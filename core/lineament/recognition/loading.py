"""Loads a recogniser by its name, and finds again the folder of one that a calibration names."""

from contextlib import suppress
from os import fsdecode, fsencode
from pathlib import Path
from pkgutil import resolve_name

from lineament.base.files import sha256_of, write_whole
from lineament.errors import LineamentError
from lineament.models.store import cache_folder, ensure_models
from lineament.progress import SILENT, Progress
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.recognisers import (
    BASIC,
    BUILTIN,
    RECOGNISERS,
    STANDARD,
    TRAINED,
    best_builtin,
    require_standard,
    resolved,
    split_name,
)

SIAMESE_FILE = "siamese.json"  # marks a folder of Siamese networks


def load_recogniser(recogniser: str | Path = BUILTIN, progress: Progress = SILENT) -> Recogniser:
    """Takes a name from `RECOGNISERS`, NAME=FOLDER, or a trained recogniser's folder."""
    name, folder = split_name(resolved(str(recogniser)))
    if name == STANDARD:
        require_standard()
    ensure_models(progress)
    progress.report(1, "Loading the recogniser")
    if name is None and folder and (folder / SIAMESE_FILE).is_file():
        loaded: Recogniser = resolve_name("lineament.recognition.backbones:read_siamese")(folder)
    else:
        name = name or best_builtin()
        loaded = resolve_name(RECOGNISERS[name].loader)(name, folder, progress)
    if folder:
        with suppress(OSError, LineamentError):  # it can always be named again
            _note_for(loaded.hashes).parent.mkdir(parents=True, exist_ok=True)
            write_whole(_note_for(loaded.hashes), fsencode(loaded.name))
    return loaded


def located(stored_name: str, hashes: dict[str, str]) -> str:
    """From a portable name to one that `load_recogniser` takes: the folder in which these weights were last used."""
    if stored_name in RECOGNISERS:
        return stored_name
    if not _note_for(hashes).is_file():
        option = "FOLDER" if stored_name.startswith(TRAINED) else f"{stored_name.partition('=')[0]}=FOLDER"
        raise LineamentError(
            f"The calibration is for the recogniser '{stored_name}', whose folder is not known on this computer. "
            f"Name it once, in any command, with --recogniser {option}."
        )
    return fsdecode(_note_for(hashes).read_bytes())


def judge_of_likeness(recogniser: Recogniser | None = None) -> Recogniser:
    """This one if it brings its own limits. Otherwise the basic one, which every computer has."""
    return recogniser if recogniser and recogniser.likeness else load_recogniser(BASIC)


def _note_for(hashes: dict[str, str]) -> Path:
    return cache_folder() / "recognisers" / sha256_of(repr(sorted(hashes.items())).encode())
