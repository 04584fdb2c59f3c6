"""What was paid for, kept so that a later run can resume.

Replies may quote private questions, so they live in the user's own state folder, far from any
repository and from anything that `build` reads. Each output file has a store to itself.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_state_path

from calibreport.errors import CalibreportError, InputError

T = TypeVar("T")


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(parts, order="sorted"), digest_size=16).hexdigest()


class Store:
    """Typed values by key. Each is on disk, whole or not at all, when `put` returns."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str, kind: type[T]) -> T | None:
        found = self._database.execute("SELECT value FROM kept WHERE key = ?", [key]).fetchone()
        return msgspec.json.decode(found[0], type=kind) if found else None

    def put(self, key: str, value: object) -> None:
        self._database.execute("REPLACE INTO kept VALUES (?, ?)", [key, msgspec.json.encode(value)])

    def count(self, prefix: str) -> int:
        query = "SELECT count(*) FROM kept WHERE key GLOB ?"
        return int(self._database.execute(query, [f"{prefix}*"]).fetchone()[0])

    def replace_all(self, prefix: str, by: str) -> None:
        """In one step, let the keys that start with `by` take over from those with `prefix`."""
        with self._database as database:
            database.execute("BEGIN")
            database.execute("DELETE FROM kept WHERE key GLOB ?", [f"{prefix}*"])
            database.execute(
                "UPDATE kept SET key = ? || substr(key, ?) WHERE key GLOB ?",
                [prefix, len(by) + 1, f"{by}*"],
            )


@contextmanager
def open_store(output: Path) -> Iterator[Store]:
    """Open the store of an output file, which also locks out a second run that would write it."""
    folder = user_state_path("calibreport", appauthor=False) / "replies"
    path = folder / f"{fingerprint(bytes(output.resolve()))}.sqlite"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # With no wait at all, two runs that start together could each turn the other away.
        with closing(sqlite3.connect(path, timeout=0.2, isolation_level=None)) as database:
            database.executescript("""
                PRAGMA locking_mode = EXCLUSIVE;
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS kept (key TEXT PRIMARY KEY, value BLOB);
            """)
            yield Store(database)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"{output}: another run is writing this file.") from error
        raise CalibreportError(f"{path}: cannot keep replies here: {error}.") from error
