import random
from pydoc_data.topics import topics

import pytest

from madeby.archive.store import Archive

VOCABULARY = sorted({w for w in " ".join(topics.values()).split() if w.isalpha() and w.islower()})


@pytest.fixture(scope="session")
def prose():
    """Makes texts of random English words, which share nothing unless their seeds do."""

    def make(seed, words=120):
        return " ".join(random.Random(seed).choices(VOCABULARY, k=words))

    return make


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive", create=True)
