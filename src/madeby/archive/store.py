"""The archive: one SQLite file of sources, their words' hashes and an index of fingerprints."""

import hashlib
import json
import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from madeby.archive.dates import predates_chatbots
from madeby.archive.fingerprints import MIN_PASSAGE_WORDS, Hashes, Words, fingerprints
from madeby.errors import MadebyError, UsageError

FILE_NAME = "archive.sqlite"
FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"mdbA")
# Sources are kept in overlapping pieces, so a chance hit in a book costs what one in a note does.
_PIECE_STEP, _PIECE_OVERLAP = 448, 64
_COMMIT_WORDS, _COMMIT_SECONDS = 1_000_000, 5
_PIECES_SORTED_AT_ONCE = 10_000
_WAIT_SECONDS = 120
_MAX_PIECES_PER_FINGERPRINT = 64
_LISTED_AT_ONCE = 1000
_WORD_TYPE = "<u4"
_LIST = "(SELECT value FROM json_each(?))"
_SCHEMA = [
    """CREATE TABLE sources (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, date TEXT, url TEXT, words INTEGER NOT NULL,
        path TEXT NOT NULL, digest BLOB NOT NULL, UNIQUE (path, digest))""",
    "CREATE TABLE pieces (id INTEGER PRIMARY KEY, source INTEGER NOT NULL, words BLOB NOT NULL)",
    "CREATE INDEX pieces_of_source ON pieces (source)",
    # Only the first rows of a common fingerprint are read: `recent` puts old sources there.
    """CREATE TABLE fingerprints (
        hash INTEGER, recent INTEGER, piece INTEGER, PRIMARY KEY (hash, recent, piece))
        WITHOUT ROWID""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
]

Outcome = Literal["added", "updated", "unchanged", "too short"]


class ArchiveError(MadebyError):
    """The archive is damaged, busy, read-only or of a later format."""


class Entry(NamedTuple):
    """A text to add. `date` is as `dates.parse_date` gives it."""

    name: str
    text: str
    date: str | None = None
    url: str | None = None


class Source(NamedTuple):
    id: int
    name: str
    date: str | None
    url: str | None
    words: int


class Candidate(NamedTuple):
    piece: int
    source: Source
    fingerprints: list[int]


class Archive:
    """Each call opens its own connection, so threads and processes can share an archive."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self._file = folder.absolute() / FILE_NAME
        if folder.is_file():
            raise UsageError(f"{folder} is a file; an archive is a folder.")
        if create:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._file.exists():
                self._file.touch(mode=0o600)
        elif not self._file.is_file():
            raise UsageError(f"{folder} holds no archive. Make one with: madeby archive add")
        with self._connect() as db:
            if self._is_blank(db):
                db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA if self._is_blank(db) else []:
                    db.execute(statement)
            header = db.execute("SELECT * FROM pragma_application_id, pragma_user_version")
            application, version = header.fetchone()
        if application != _APPLICATION_ID:
            raise ArchiveError(f"{self._file} is not a madeby archive.")
        if version > FORMAT_VERSION:
            raise ArchiveError(f"{self._file} has format {version}, which needs a newer madeby.")

    def add(self, entries: Iterable[Entry]) -> Iterator[tuple[str, Outcome]]:
        """Give each entry's name and outcome once it is safely on disk.

        The same words at the same path are kept once, with the latest date and address given.
        """
        for batch in _batches(entries):
            with self._write() as db:
                unindexed: set[int] = set()
                outcomes = [(e.name, _insert(db, e, words, unindexed)) for e, words in batch]
                _index(db, unindexed)
            yield from outcomes

    def sources(self) -> Iterator[Source]:
        """In the order added. No lock is held between pages, however slowly they are read."""
        query = "SELECT id, name, date, url, words FROM sources WHERE id > ? ORDER BY id LIMIT ?"
        last = 0
        while True:
            with self._connect() as db:
                page = db.execute(query, (last, _LISTED_AT_ONCE)).fetchall()
            if not page:
                return
            yield from map(Source._make, page)
            last = page[-1][0]

    def remove(self, names: Iterable[str]) -> dict[str, int]:
        """Erase sources by name or path, or all those of a folder, zip or table; count them."""
        counts = {}
        with self._write() as db:
            doomed: set[int] = set()
            for name in names:
                ids = _named(db, _storable(name)) if name else []
                counts[name] = len(ids)
                doomed.update(ids)
            if doomed:
                _unindex(db, doomed)
                db.execute(f"DELETE FROM pieces WHERE source IN {_LIST}", _listed(doomed))
                db.execute(f"DELETE FROM sources WHERE id IN {_LIST}", _listed(doomed))
                db.commit()
                # Pages that were split earlier may hold stale copies, which only a rewrite drops.
                db.execute("VACUUM")
        return counts

    @contextmanager
    def snapshot(self) -> Iterator["Snapshot"]:
        with self._connect() as db:
            db.execute("BEGIN")
            yield Snapshot(db)

    @contextmanager
    def _write(self) -> Iterator[sqlite3.Connection]:
        with self._connect() as db:
            # With room for all changed pages, readers are only held up by the commit itself.
            db.execute("PRAGMA cache_size = -262144")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        address = f"{self._file.as_uri()}?mode=rw"
        try:
            db = sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)
            with closing(db), db:
                yield db
        except sqlite3.DatabaseError as error:
            raise ArchiveError(f"Cannot use the archive {self._file}: {error}.") from error

    @staticmethod
    def _is_blank(db: sqlite3.Connection) -> bool:
        return not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


class Snapshot:
    """The archive as it is at one moment."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def candidates(self, grams: Iterable[int]) -> list[Candidate]:
        """The pieces that have one of `grams` as a fingerprint."""
        indexed = "EXISTS (SELECT 1 FROM fingerprints WHERE hash = value)"
        known = f"SELECT value FROM {_LIST} WHERE {indexed}"
        holders = "SELECT piece FROM fingerprints WHERE hash = ? ORDER BY recent, piece LIMIT ?"
        shared = defaultdict(list)
        for (gram,) in self._db.execute(known, _listed(grams)):
            for (piece,) in self._db.execute(holders, (gram, _MAX_PIECES_PER_FINGERPRINT)):
                shared[piece].append(gram)
        rows = self._db.execute(
            f"SELECT value, s.id, name, date, url, s.words FROM {_LIST} "
            "JOIN pieces p ON p.id = value JOIN sources s ON s.id = source",
            _listed(shared),
        )
        return [Candidate(piece, Source(*source), shared[piece]) for piece, *source in rows]

    def words(self, piece: int) -> Hashes:
        (blob,) = self._db.execute("SELECT words FROM pieces WHERE id = ?", [piece]).fetchone()
        return np.frombuffer(blob, dtype=_WORD_TYPE)


def _batches(entries: Iterable[Entry]) -> Iterator[list[tuple[Entry, Hashes]]]:
    batch, size, started = [], 0, time.monotonic()
    for entry in entries:
        words = Words(entry.text).hashes.astype(_WORD_TYPE)
        batch.append((entry._replace(text=""), words))
        size += max(len(words), MIN_PASSAGE_WORDS)
        if size >= _COMMIT_WORDS or time.monotonic() - started >= _COMMIT_SECONDS:
            yield batch
            batch, size, started = [], 0, time.monotonic()
    if batch:
        yield batch


def _insert(db: sqlite3.Connection, entry: Entry, words: Hashes, unindexed: set[int]) -> Outcome:
    if len(words) < MIN_PASSAGE_WORDS:
        return "too short"
    name, url = _storable(entry.name), entry.url and _storable(entry.url)
    identity = _full_path(name), hashlib.sha256(words.tobytes()).digest()
    known = db.execute("SELECT id, date, url FROM sources WHERE (path, digest) = (?, ?)", identity)
    for source, known_date, known_url in known.fetchall():
        date, url = entry.date or known_date, url or known_url
        if (date, url) == (known_date, known_url):
            return "unchanged"
        if predates_chatbots(date) != predates_chatbots(known_date):
            _unindex(db, {source})
            unindexed.add(source)
        db.execute("UPDATE sources SET date = ?, url = ? WHERE id = ?", (date, url, source))
        return "updated"
    row = name, entry.date, url, len(words), *identity
    source = db.execute("INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
    for start in range(0, max(len(words) - _PIECE_OVERLAP, 1), _PIECE_STEP):
        piece = words[start : start + _PIECE_STEP + _PIECE_OVERLAP]
        db.execute("INSERT INTO pieces VALUES (NULL, ?, ?)", (source, piece.tobytes()))
    assert source is not None
    unindexed.add(source)
    return "added"


def _index(db: sqlite3.Connection, sources: set[int]) -> None:
    db.executemany("INSERT INTO fingerprints VALUES (?, ?, ?)", _index_rows(db, sources))


def _unindex(db: sqlite3.Connection, sources: set[int]) -> None:
    query = "DELETE FROM fingerprints WHERE (hash, recent, piece) = (?, ?, ?)"
    db.executemany(query, _index_rows(db, sources))


def _index_rows(db: sqlite3.Connection, sources: set[int]) -> Iterator[tuple[int, ...]]:
    pieces = db.execute(
        "SELECT p.id, p.words, date FROM pieces p JOIN sources s ON s.id = source "
        f"WHERE source IN {_LIST}",
        _listed(sources),
    )
    while some := pieces.fetchmany(_PIECES_SORTED_AT_ONCE):
        ids, blobs, dates = zip(*some, strict=True)
        chosen = [fingerprints(np.frombuffer(blob, dtype=_WORD_TYPE)) for blob in blobs]
        recent = [not predates_chatbots(date) for date in dates]
        owners = np.repeat([recent, ids], list(map(len, chosen)), axis=1)
        columns = np.vstack([np.concatenate(chosen), owners])
        # In key order, each page of the index is visited once.
        yield from zip(*columns[:, np.argsort(columns[0])].tolist(), strict=True)


def _named(db: sqlite3.Connection, name: str) -> list[int]:
    """A path names one place. Only where it finds nothing is `name` read as a name or a row id."""
    path = _full_path(name)
    found = db.execute("SELECT id FROM sources WHERE path = ?", [path]).fetchall()
    inside = "SELECT id FROM sources WHERE path > :it || :mark AND path < :it || :next"
    for mark in () if found else {"/", os.sep, ":"}:
        found += db.execute(inside, {"it": path, "mark": mark, "next": chr(ord(mark) + 1)})
    if found:
        return [source for (source,) in found]
    elsewhere = dict(
        db.execute(
            "SELECT id, path FROM sources "
            "WHERE name = :it OR substr(name, -length(:it) - 1) = ':' || :it",
            {"it": name},
        )
    )
    if len(paths := sorted(set(elsewhere.values()))) > 1:
        raise UsageError(
            f"{name} could mean {len(paths):,} sources, such as {paths[0]} and {paths[1]}. "
            "Give the full path. Nothing was removed."
        )
    return list(elsewhere)


def _listed(numbers: Iterable[int]) -> list[str]:
    """The parameter for `_LIST`, which has no limit on its length."""
    return [json.dumps(sorted(numbers))]


def _full_path(name: str) -> str:
    return _storable(os.path.abspath(name))  # noqa: PTH100 (the file may be long gone)


def _storable(text: str) -> str:
    """File names need not be valid Unicode; SQLite's text must."""
    return text.encode(errors="backslashreplace").decode()
