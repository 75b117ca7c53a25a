"""Follow a copied passage word by word, through light edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from madeby.archive.fingerprints import Hashes, Range, Words, grams

_MAX_GAP_WORDS = 8
_MAX_BRIDGED_WORDS = 2
_MAX_PLACES_TRIED = 4
# Words to pass over in the text and in the source, shortest first, and how many must agree after
# that: at least as many as were passed over, so that chance cannot carry a passage on.
_JUMPS = [
    (in_text, in_source, max(in_text, in_source, 2))
    for in_text, in_source in sorted(product(range(_MAX_GAP_WORDS + 1), repeat=2), key=sum)[1:]
]


class Aligner:
    """Compares one text with any number of sources."""

    def __init__(self, words: Words, min_words: int) -> None:
        self._words = words
        self._backwards = words.ids[::-1]
        self._min_words = min_words
        self.places = _places(words.hashes)
        """Where each gram stands in the text."""

    def copied_words(self, source: Hashes, seeds: Iterable[int] | None = None) -> set[int]:
        """The text's words that lie in a long enough passage of `source`, grown from `seeds`."""
        source_places = _places(source)
        shared = (source_places.keys() if seeds is None else set(seeds)) & self.places.keys()
        forwards = source.tolist()
        backwards = forwards[::-1]
        copied: set[int] = set()
        reached = -1
        for here, gram in sorted((at, seed) for seed in shared for at in self.places[seed]):
            if here <= reached:
                continue
            tried = source_places[gram][:_MAX_PLACES_TRIED]
            grown = (self._grow(here, there, forwards, backwards) for there in tried)
            passage = max(grown, key=len, default=[])
            reached = max(passage, default=reached)
            if self._is_substantial(passage):
                copied.update(passage)
        return copied

    def locations(self, copied: Iterable[int]) -> list[Range]:
        """Ranges of the text. A changed word or two stay inside; a longer insertion is left out."""
        runs: list[list[int]] = []
        for word in sorted(copied):
            if runs and word - runs[-1][1] <= _MAX_BRIDGED_WORDS + 1:
                runs[-1][1] = word
            else:
                runs.append([word, word])
        return [self._words.locate(first, last) for first, last in runs]

    def _grow(self, here: int, there: int, forwards: list[int], backwards: list[int]) -> list[int]:
        size = len(self._words)
        before = _follow(self._backwards, size - here, backwards, len(backwards) - there)
        after = _follow(self._words.ids, here, forwards, there)
        return [*(size - 1 - word for word in before), *after]

    def _is_substantial(self, passage: list[int]) -> bool:
        """Counting up, or one phrase over and over, is no sign of copying."""
        spellings = [self._words.spellings[word] for word in passage]
        different = {spelling for spelling in spellings if not spelling.isdigit()}
        return len(passage) >= self._min_words and len(different) >= self._min_words // 2


def _places(words: Hashes) -> dict[int, list[int]]:
    places = defaultdict(list)
    for place, gram in enumerate(grams(words).tolist()):
        places[gram].append(place)
    return places


def _follow(text: list[int], here: int, source: list[int], there: int) -> Iterator[int]:
    while here < len(text) and there < len(source):
        if text[here] == source[there]:
            yield here
            here, there = here + 1, there + 1
            continue
        for in_text, in_source, needed in _JUMPS:
            next_here, next_there = here + in_text, there + in_source
            ahead = text[next_here : next_here + needed]
            if len(ahead) == needed and ahead == source[next_there : next_there + needed]:
                here, there = next_here, next_there
                break
        else:
            return
