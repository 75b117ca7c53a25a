"""Search the web for a few phrases of a text. Opt-in, because the phrases leave the machine."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from pydantic import JsonValue

from madeby.archive.fingerprints import Range, Words
from madeby.archive.passages import Aligner
from madeby.archive.services import Hit, Searxng, ServiceError, Wayback
from madeby.report import Evidence
from madeby.settings import Settings
from madeby.text.prose import read_prose

_MAX_PHRASES, _PHRASE_WORDS = 5, 12
_WORDS_PER_PHRASE_SENT = 40
_MAX_RESULT_PAGES = 3
_MAX_SOURCES = 5
_MIN_MATCH_WORDS = 10
_MAX_SNIPPET_CHARACTERS = 5000
# No numbers or addresses, which may be private, and nothing that SearXNG reads as a command.
_PLAIN_WORD = re.compile(r"\(?([^\W\d_]+(?:['-][^\W\d_]+)*)[.,;:!?)]*")
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]{1,2000}")


@dataclass
class _Search:
    phrases: list[str]
    searched: int = 0
    answered: bool = False
    failure: str | None = None
    silent_engines: set[str] = field(default_factory=set)
    copied: dict[str, set[int]] = field(default_factory=dict)


class WebCheck:
    """Safe to share between threads. Pages that are found are never fetched."""

    def __init__(self, searxng_url: str, wayback_url: str | None = None) -> None:
        self._searxng = Searxng(searxng_url)
        wayback = Wayback(wayback_url or Settings.load().wayback_url)
        self._first_capture = lru_cache(maxsize=1024)(wayback.first_capture)

    def check(self, text: str) -> list[Evidence]:
        """The pages that share words with `text`, then a note on how the search went."""
        aligner = Aligner(Words(text), _MIN_MATCH_WORDS)
        search = _Search(choose_phrases(text))
        try:
            for phrase in search.phrases:
                for url, snippet in self._hits(phrase, search):
                    # Engines drop the quotation marks when they find nothing, so a hit is no proof.
                    if found := aligner.copied_words(Words(snippet).hashes):
                        search.copied.setdefault(url, set()).update(found)
                search.searched += 1
        except ServiceError as error:
            search.failure = str(error)
        best = sorted(search.copied.items(), key=lambda page: -len(page[1]))[:_MAX_SOURCES]
        matches = [self._match(url, len(found), aligner.locations(found)) for url, found in best]
        return [*matches, _status(search)]

    def _hits(self, phrase: str, search: _Search) -> Iterator[tuple[str, str]]:
        seen: set[str] = set()
        for number in range(1, _MAX_RESULT_PAGES + 1):
            page = self._searxng.search(phrase, number)
            search.answered |= bool(page.results) or not page.unresponsive_engines
            search.silent_engines.update(map(": ".join, page.unresponsive_engines))
            new = {hit.url: hit for hit in page.results if hit.url and hit.url not in seen}
            seen.update(new)
            yield from ((url, _snippet(new[url])) for url in filter(_WEB_ADDRESS.fullmatch, new))
            if not new or len(search.copied) >= _MAX_SOURCES:
                return

    def _match(self, url: str, copied: int, locations: list[Range]) -> Evidence:
        details: dict[str, JsonValue] = {"source": url, "date": None, "url": url, "words": copied}
        try:
            if capture := self._first_capture(url):
                details |= {"date": capture.date, "capture": capture.url}
                dated = (
                    f"The Wayback Machine first saved that address on {capture.date}; "
                    "the words may have been added later."
                )
            else:
                dated = "The Wayback Machine has not saved that address."
        except ServiceError as error:
            details["date_error"] = str(error)
            dated = f"Looking up its date failed: {error}"
        return Evidence(
            signal="web_match",
            kind="note",
            summary=f"At least {copied} words also stand at {url}. {dated}",
            locations=locations,
            details=details,
        )


def choose_phrases(text: str) -> list[str]:
    """From each part of the text, the run of plain words that is likeliest to be unique."""
    words = read_prose(text).text.split()
    parts = min(max(len(words) // _WORDS_PER_PHRASE_SENT, 1), _MAX_PHRASES)
    phrases = []
    for part in range(parts):
        start, end = (edge * len(words) // parts for edge in (part, part + 1))
        plain = [_PLAIN_WORD.fullmatch(word) for word in words[start:end]]
        runs = (plain[at : at + _PHRASE_WORDS] for at in range(len(plain) - _PHRASE_WORDS + 1))
        whole = ([word for word in run if word] for run in runs if all(run))
        if best := max(whole, key=_promise, default=None):
            phrases.append(" ".join(word[1] for word in best))
    return list(dict.fromkeys(phrases))


def _promise(run: list[re.Match[str]]) -> tuple[bool, int]:
    """Snippets seldom cross a sentence's end, and long words are rare words."""
    in_one_sentence = not any(word[0][-1] in ".!?" for word in run[:-1])
    return in_one_sentence, sum(len(word[1]) for word in run)


def _snippet(hit: Hit) -> str:
    return f"{hit.title or ''}\n{hit.content or ''}"[:_MAX_SNIPPET_CHARACTERS]


def _status(search: _Search) -> Evidence:
    silent = f"Some engines did not answer ({'; '.join(sorted(search.silent_engines))})."
    problem = search.failure or (silent if search.silent_engines else None)
    found = f"Phrases searched: {search.searched} of {len(search.phrases)}."
    if search.copied or not problem:
        found += f" Pages with matching words: {len(search.copied)}."
    if not search.phrases:
        status = "skipped"
        summary = f"The web was not searched: the text has no {_PHRASE_WORDS} plain words in a row."
    elif not search.answered:
        status, summary = "failed", f"The web search failed, so it shows nothing. {problem}"
    elif problem:
        status, summary = "incomplete", f"The web search failed in part. {problem} {found}"
    else:
        status, summary = "complete", f"The web was searched. {found}"
    details: dict[str, JsonValue] = {"status": status, "phrases": [*search.phrases]}
    return Evidence(signal="web_search", kind="note", summary=summary, details=details)
