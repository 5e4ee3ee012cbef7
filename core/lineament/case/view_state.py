"""How the window was left. It is no evidence, and is neither logged nor verified."""

import json
from typing import Any

from lineament.case.storage import Storage


class ViewState:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def get(self, name: str, default: Any = None) -> Any:
        rows = self._storage.rows("SELECT value FROM view_state WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set(self, name: str, value: Any) -> None:
        if not self._storage.read_only and value != self.get(name):
            self._storage.rows("INSERT OR REPLACE INTO view_state VALUES (?, ?)", name, json.dumps(value))
