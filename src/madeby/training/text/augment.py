"""Disguises and splices, applied to every class so that none of them gives a class away."""

import random
import string
from dataclasses import replace

from madeby.training.text.examples import Example

_SYNONYMS = [
    group.split()
    for group in """big large huge sizable; small little minor; important crucial vital key major
    significant essential; help assist aid support; show demonstrate reveal display; use utilize
    employ; get obtain gain; make create build produce; many numerous several various; good great
    fine decent; bad poor awful; also additionally moreover furthermore besides; but yet though;
    however still nevertheless; people individuals folks persons; problem issue trouble challenge;
    start begin; end finish; think believe feel reckon; need require; give provide offer; very
    really quite highly; often frequently commonly; improve enhance boost; change alter shift; hard
    difficult tough; easy simple; way method approach manner; idea notion concept; keep maintain
    retain; quickly rapidly fast; whole entire; ensure guarantee; explore examine study; impact
    effect influence; while whereas; so therefore thus; maybe perhaps; new novel fresh""".split(";")
]
_SYNONYMS_OF = {word: group for group in _SYNONYMS for word in group}


def add_typos(text: str, share: float, rng: random.Random) -> str:
    """Drop, double, swap or replace one letter in that share of the words."""

    def slip(word: str) -> str:
        at = rng.randrange(len(word) - 1)
        head, first, second, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        stray = rng.choice(string.ascii_lowercase)
        middles = [first, first + first + second, second + first, first + stray]
        return head + rng.choice(middles) + tail

    words = text.split(" ")
    return " ".join(slip(w) if w.isalpha() and w[1:] and rng.random() < share else w for w in words)


def disguise(example: Example, rng: random.Random) -> Example:
    kind = rng.choice([_with_typos, _with_typos, _with_synonyms, _with_new_sentence_breaks])
    return replace(kind(example, rng), natural=False)


def splice(host: Example, guest: Example, rng: random.Random) -> Example:
    """Put one or two runs of `guest` in place of sentences anywhere in `host`."""
    pairs = list(zip(host.sentences, host.labels, strict=True))
    spare = list(zip(guest.sentences, guest.labels, strict=True))[rng.randrange(3) :]
    for _ in range(rng.randint(1, 2)):
        count = rng.randint(2, 6)
        at = rng.randint(0, len(pairs))
        pairs[at : at + count // 2], spare = spare[:count], spare[count:]
    return replace(
        host,
        id=f"{host.id}+{guest.id}",
        source="splices",
        sentences=[sentence for sentence, _ in pairs],
        labels=[label for _, label in pairs],
        natural=False,
    )


def _with_typos(example: Example, rng: random.Random) -> Example:
    share = rng.choice([0.03, 0.06, 0.1, 0.25])
    return replace(example, sentences=[add_typos(s, share, rng) for s in example.sentences])


def _with_synonyms(example: Example, rng: random.Random) -> Example:
    sentences = [
        " ".join(rng.choice(_SYNONYMS_OF.get(word, [word])) for word in sentence.split())
        for sentence in example.sentences
    ]
    return replace(example, sentences=sentences)


def _with_new_sentence_breaks(example: Example, rng: random.Random) -> Example:
    sentences: list[str] = []
    for sentence in example.sentences:
        head, _, tail = sentence.partition(", ")
        if sentences and sentences[-1].endswith(".") and rng.random() < 0.3:
            joint = rng.choice([", ", ", and ", " and ", "; "])
            sentences[-1] = sentences[-1][:-1] + joint + sentence[0].lower() + sentence[1:]
        elif tail and head.count(" ") > 3 and rng.random() < 0.6:
            sentences += [head + ".", tail[0].upper() + tail[1:]]
        else:
            sentences.append(sentence)
    return replace(example, sentences=sentences, labels=example.labels[:1] * len(sentences))
