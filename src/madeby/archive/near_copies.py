"""Point out the texts of one batch that are nearly the same."""

import threading
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from madeby.archive.fingerprints import MIN_PASSAGE_WORDS, Hashes, Words, grams

_SHINGLE_WORDS = 3
_MIN_RESEMBLANCE = 0.4
_SIGNATURE_SIZE = 128
_MAX_GROUPS_NAMED, _MAX_NAMES = 100, 10
_BLOCK = 4096
_PERMUTATIONS = np.random.RandomState(0).randint(2**32, size=_SIGNATURE_SIZE, dtype=np.uint32) | 1


def signature(text: str) -> bytes | None:
    """A MinHash of 256 bytes, or None for a text that is too short to call a copy."""
    words = Words(text)
    if len(words) < MIN_PASSAGE_WORDS:
        return None
    shingles = grams(words.hashes, _SHINGLE_WORDS).astype(np.uint32)[:, None]
    blocks = (shingles[start : start + _BLOCK] for start in range(0, len(shingles), _BLOCK))
    least: Hashes = np.min([(block * _PERMUTATIONS).min(axis=0) for block in blocks], axis=0)
    return least.astype("<u2").tobytes()


class NearCopies:
    """Keeps each text's name and signature, never the text."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._signatures = bytearray()
        self._lock = threading.Lock()

    def add(self, name: str, text: str) -> None:
        self.add_signature(name, signature(text))

    def add_signature(self, name: str, of_text: bytes | None) -> None:
        if of_text:
            with self._lock:
                self._names.append(name)
                self._signatures += of_text

    def groups(self) -> list[list[str]]:
        """Names of texts that are linked by resemblance, in the order added."""
        with self._lock:
            leaders = _leaders(np.frombuffer(self._signatures, dtype=np.uint16))
        followers = defaultdict(list)
        for index in np.flatnonzero(leaders != np.arange(len(leaders))):
            followers[leaders[index]].append(self._names[index])
        return [[self._names[leader], *followers[leader]] for leader in sorted(followers)]

    def notes(self) -> list[str]:
        groups = self.groups()
        notes = [_sentence(names) for names in groups[:_MAX_GROUPS_NAMED]]
        if unnamed := groups[_MAX_GROUPS_NAMED:]:
            notes.append(f"{sum(map(len, unnamed)):,} more texts have near-copies in this batch.")
        return notes


def _leaders(flat: NDArray[np.uint16]) -> NDArray[np.intp]:
    """For each text, the first text of its group.

    Texts are sorted by one band of four signature values after another. Only neighbours that agree
    in the band are compared, so even a batch of identical texts takes no quadratic time.
    """
    signatures = flat.reshape(-1, _SIGNATURE_SIZE)
    leaders = np.arange(len(signatures))
    for band in signatures.view(np.uint64).T:
        order = np.argsort(band, kind="stable")
        left, right = order[:-1], order[1:]
        unsettled = (band[left] == band[right]) & (leaders[left] != leaders[right])
        for pair in zip(left[unsettled], right[unsettled], strict=True):
            agreeing = np.count_nonzero(signatures[pair[0]] == signatures[pair[1]])
            if agreeing >= _MIN_RESEMBLANCE * _SIGNATURE_SIZE:
                first, second = sorted(_root(leaders, index) for index in pair)
                leaders[second] = first
        while not np.array_equal(leaders, leaders[leaders]):
            leaders = leaders[leaders]
    return leaders


def _root(leaders: NDArray[np.intp], index: int) -> int:
    while leaders[index] != index:
        leaders[index] = leaders[leaders[index]]
        index = leaders[index]
    return index


def _sentence(names: list[str]) -> str:
    if len(names) > _MAX_NAMES:
        names = [*names[: _MAX_NAMES - 1], f"{len(names) - _MAX_NAMES + 1:,} more"]
    listed = f"{', '.join(names[:-1])} and {names[-1]}"
    return f"{listed} are near-copies: most of their wording is shared."
