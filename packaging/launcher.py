"""Starts the self-contained application, wherever its folder lies. It is run with `python -I`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
SYSTEM_AUTHORITIES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
)
FOREIGN_SETTINGS = ("PYTHONHOME", "PYTHONPATH", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")


def set_environment() -> None:
    """Child processes inherit this, and do not inherit `-I`."""
    for name in FOREIGN_SETTINGS:
        os.environ.pop(name, None)
    os.environ["PYTHONNOUSERSITE"] = "1"
    # For a timestamp server. This Python would look for them where it was built.
    if authorities := next(filter(os.path.exists, SYSTEM_AUTHORITIES), None):
        os.environ.setdefault("SSL_CERT_FILE", authorities)


def supply_streams() -> None:
    """Windows gives a program with no console no standard streams."""
    for descriptor, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", errors="replace"))


def supply_models() -> None:
    """Fills each user's cache, and mends it, with no network."""
    from lineament import LineamentError
    from lineament.models.store import import_models, missing_models

    with suppress(LineamentError, OSError):  # a command that needs the models says what is wrong; the others still run
        if missing_models():
            import_models(FOLDER / "models")


def open_from_desktop(cases: list[str]) -> int:
    """A menu or a file manager gives no terminal, so a case that is refused is explained in a box."""
    from lineament import LineamentError
    from lineament_app.launch import show_window
    from lineament_app.messages import describe

    try:
        return show_window(Path(cases[0]) if cases else None)
    except (LineamentError, OSError) as error:
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication, QMessageBox

        print(f"lineament: {describe(error)}", file=sys.stderr)
        _application = QApplication.instance() or QApplication(["lineament"])
        box = QMessageBox(QMessageBox.Icon.Warning, "Lineament", describe(error))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
        return 2


if __name__ == "__main__":
    set_environment()
    supply_streams()
    supply_models()
    if sys.argv[1:2] == ["--from-desktop"]:
        sys.exit(open_from_desktop(sys.argv[2:]))

    from lineament_app.cli import main

    sys.exit(main())
