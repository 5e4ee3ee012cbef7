"""Keeps verified copies of the built-in models in the user's cache."""

import hashlib
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock

from platformdirs import user_cache_path

from lineament.base.files import file_sha256
from lineament.errors import Cancelled, LineamentError
from lineament.models.download import download_archive
from lineament.models.manifest import Archive, Model, archives
from lineament.progress import SILENT, Progress

_lock = RLock()
_verified: set[Path] = set()


def cache_folder() -> Path:
    return Path(os.environ.get("LINEAMENT_CACHE") or user_cache_path("lineament"))


def model_hashes() -> dict[str, str]:
    """Of the models that Lineament cannot work without."""
    return {model.name: model.sha256 for archive in archives() if not archive.optional for model in archive.models}


def missing_models(optional_too: bool = False) -> list[str]:
    """Those that are absent or damaged."""
    wanted = [archive for archive in archives() if optional_too or not archive.optional]
    return [model.name for archive in wanted for model in archive.models if not _is_sound(model)]


def is_installed(name: str) -> bool:
    return any(model.name == name and _is_sound(model) for archive in archives() for model in archive.models)


def model_file(name: str, progress: Progress = SILENT) -> Path:
    """The model's verified file. One that is absent or damaged is fetched."""
    archive, model = next((archive, model) for archive in archives() for model in archive.models if model.name == name)
    with _lock:
        if not _is_sound(model):
            with _scratch_folder() as scratch:
                _unpack(archive, download_archive(archive, Path(scratch), progress))
    return _path(model)


def ensure_models(progress: Progress = SILENT) -> None:
    names = list(model_hashes())
    for done, name in enumerate(names):
        model_file(name, progress.part(done / len(names), (done + 1) / len(names)))


def fetch_models(progress: Progress = SILENT) -> list[str]:
    """Every model, the optional ones too. Returns why any of those could not be had."""
    ensure_models(progress.part(0, 0.9))
    causes = []
    for name in missing_models(optional_too=True):
        try:
            model_file(name, progress.part(0.9, 1))
        except Cancelled:
            raise
        except LineamentError as error:
            causes.append(str(error))
    return causes


def import_models(folder: Path) -> list[str]:
    """Takes the models from a folder of their archives or files, whatever they are called. Returns their names."""
    if not folder.is_dir():
        raise LineamentError(f"{folder}: not a folder.")
    files = {file_sha256(path): path for path in folder.rglob("*") if path.is_file()}
    imported = []
    with _lock:
        for archive in archives():
            for model in archive.models:
                if model.sha256 in files:
                    _keep(model, files[model.sha256].read_bytes())
                elif archive.sha256 in files:
                    _keep(model, _read_member(files[archive.sha256], model))
                else:
                    continue
                imported.append(model.name)
    if not imported:
        raise LineamentError(f"{folder}: holds none of the models. Make such a folder with 'lineament models export'.")
    return imported


def _path(model: Model) -> Path:
    return cache_folder() / "models" / f"{model.name}-{model.sha256[:12]}"


def _is_sound(model: Model) -> bool:
    path = _path(model)
    if path not in _verified and path.is_file() and file_sha256(path) == model.sha256:
        _verified.add(path)
    return path in _verified


@contextmanager
def _scratch_folder() -> Iterator[str]:
    """Beside the models, so that a finished file moves into place in one step."""
    try:
        (cache_folder() / "models").mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache_folder()) as scratch:
            yield scratch
    except OSError as error:
        advice = "Free some space there, or name another folder in LINEAMENT_CACHE"
        raise LineamentError(f"{cache_folder()}: the models cannot be saved: {error.strerror}. {advice}.") from error


def _read_member(archive_file: Path, model: Model) -> bytes:
    if model.member is None:
        return archive_file.read_bytes()
    return zipfile.Path(archive_file, model.member).read_bytes()


def _unpack(archive: Archive, archive_file: Path) -> None:
    for model in archive.models:
        _keep(model, _read_member(archive_file, model))


def _keep(model: Model, content: bytes) -> None:
    if hashlib.sha256(content).hexdigest() != model.sha256:
        raise LineamentError(f"The {model.name} model does not have its published SHA-256, so it was not kept.")
    with _scratch_folder() as scratch:
        draft = Path(scratch) / model.name
        draft.write_bytes(content)
        draft.replace(_path(model))
