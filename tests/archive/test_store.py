import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from madeby.archive.check import ArchiveCheck
from madeby.archive.fingerprints import Words, fingerprints
from madeby.archive.store import FILE_NAME, Archive, ArchiveError, Entry
from madeby.errors import UsageError


def names(archive):
    return [source.name for source in archive.sources()]


def test_adding_again_updates_the_date_and_keeps_the_address(archive, prose):
    entries = [
        Entry("a", prose(1), url="https://example.org"),
        Entry("./a", prose(1)),
        Entry("a", prose(1), "2019"),
        Entry("b", prose(2, 29)),
    ]
    outcomes = [outcome for _, outcome in archive.add(entries)]
    assert outcomes == ["added", "unchanged", "updated", "too short"]
    (source,) = archive.sources()
    assert (source.date, source.url) == ("2019", "https://example.org")


def test_removing_leaves_no_trace_on_disk(archive, prose):
    secret = Entry("confidential.txt", prose(0, 900), url="https://example.org/hidden")
    list(archive.add([secret, *(Entry(f"n{i}", prose(i)) for i in range(1, 300))]))
    list(archive.add([secret._replace(date="1987-06-05")]))
    hashes = Words(secret.text).hashes
    traces = [b"confidential", b"hidden", b"1987-06-05", hashes[:8].tobytes()]
    traces += [int(gram).to_bytes(6) for gram in fingerprints(hashes[:512])]

    def on_disk():
        stored = b"".join(path.read_bytes() for path in archive.folder.iterdir())
        return [trace for trace in traces if trace in stored]

    assert on_disk() == traces
    assert archive.remove([secret.name]) == {secret.name: 1}
    assert on_disk() == []
    check = ArchiveCheck(archive.folder).check
    assert check(secret.text) == []
    assert check(prose(7))[0].details["source"] == "n7"


@pytest.mark.parametrize(
    ("name", "gone"),
    [
        ("essays", ["essays/a.txt", "essays/t.csv:1", "essays/t.csv:1:b"]),
        ("./essays/t.csv", ["essays/t.csv:1", "essays/t.csv:1:b"]),
        ("essays/t.csv:1", ["essays/t.csv:1"]),
        ("x9", ["u.csv:x9"]),
        ("essay", []),
        ("%", []),
        ("", []),
    ],
)
def test_remove_takes_only_what_is_named(archive, prose, name, gone):
    listed = ["essays/a.txt", "essays/t.csv:1", "essays/t.csv:1:b", "essays2/a.txt", "u.csv:x9"]
    list(archive.add(Entry(each, prose(1)) for each in listed))
    assert archive.remove([name]) == {name: len(gone)}
    assert names(archive) == [each for each in listed if each not in gone]


def test_an_ambiguous_name_removes_nothing(archive, prose):
    list(archive.add(Entry(name, prose(1)) for name in ("a.csv:1", "b.csv:1", "c.txt")))
    with pytest.raises(UsageError, match="could mean 2 sources"):
        archive.remove(["c.txt", "1"])
    assert len(names(archive)) == 3


KILLED_INSIDE_THE_SECOND_COMMIT = """
import os, sys
from pathlib import Path
from madeby.archive import store

index = store._index

def index_and_die(db, sources):
    db.execute("PRAGMA cache_size = 1")  # Half-made changes reach the file.
    index(db, sources)
    if max(sources) > 200:
        os.kill(os.getpid(), 9)

store._index, store._COMMIT_WORDS, store._COMMIT_SECONDS = index_and_die, 200 * 120, 999
entries = (store.Entry(str(i), line) for i, line in enumerate(sys.stdin))
for name, _ in store.Archive(Path(sys.argv[1])).add(entries):
    print(name, flush=True)
"""


def test_a_kill_during_add_loses_nothing_already_added(archive, prose):
    texts = [prose(i) for i in range(400)]
    command = [sys.executable, "-c", KILLED_INSIDE_THE_SECOND_COMMIT, archive.folder]
    killed = subprocess.run(command, input="\n".join(texts), capture_output=True, text=True)
    assert killed.returncode == -signal.SIGKILL
    assert (archive.folder / f"{FILE_NAME}-journal").stat().st_size
    assert ArchiveCheck(archive.folder).check(texts[199])[0].details["source"] == "199"
    assert names(archive) == killed.stdout.split() == list(map(str, range(200)))
    again = archive.add(Entry(str(i), text) for i, text in enumerate(texts))
    assert [outcome for _, outcome in again] == ["unchanged"] * 200 + ["added"] * 200


def test_only_the_owner_can_read_an_archive(archive):
    assert not (archive.folder / FILE_NAME).stat().st_mode & 0o077


def test_a_missing_archive_is_not_an_empty_one(tmp_path):
    with pytest.raises(UsageError, match="holds no archive"):
        ArchiveCheck(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 2", "newer madeby"), ("application_id = 7", "not a madeby archive")],
)
def test_other_formats_are_refused(archive, change, message):
    with closing(sqlite3.connect(archive.folder / FILE_NAME)) as db:
        db.execute(f"PRAGMA {change}")
    with pytest.raises(ArchiveError, match=message):
        Archive(archive.folder)


def test_a_damaged_archive_is_reported(archive):
    (archive.folder / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(ArchiveError, match="Cannot use the archive"):
        Archive(archive.folder, create=True)
