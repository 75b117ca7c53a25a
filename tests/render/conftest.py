"""Reports built by hand, so that no model runs. Their figures are made up."""

import re

import pytest
from browsing import browser, page  # noqa: F401

from madeby.report import Evidence, Report, Span

PASSAGES = [
    (
        "human",
        0.04,
        "My gran took me to the library on Saturdays 🚌 because it was warm. "
        "We never borrowed much. She read the racing pages and I read about sharks.\n\n",
    ),
    (
        "ai",
        0.98,
        "Moreover, libraries play a vital role in fostering a sense of belonging. "
        "They serve as a crucial bridge across the digital divide. "
        "By investing in them today, we ensure that future generations can thrive.\n\n",
    ),
    ("edited", 0.4, "The branch closed in 2019, and the building is now a carpet shop. "),
    ("human", 0.1, "I still have a shark book that I never gave back.\n\n"),
    ("skipped", None, "Town council, minutes of the March meeting, page 4."),
]


def located(text, *phrases):
    return [(text.index(phrase), text.index(phrase) + len(phrase)) for phrase in phrases]


def build_essay():
    text, spans, sentences = "", [], []
    for label, probability, passage in PASSAGES:
        for match in re.finditer(r"\S.*?\.", passage):
            start, end = (len(text) + edge for edge in match.span())
            sentences.append(Span(start=start, end=end, label=label, probability=probability))
        end = len(text) + len(passage.rstrip())
        spans.append(Span(start=len(text), end=end, label=label, probability=probability))
        text += passage
    evidence = [
        Evidence(
            signal="vendor_watermarks",
            kind="note",
            summary="Watermarks that need their makers' keys were not checked.",
        ),
        Evidence(
            signal="word_patterns",
            kind="learned",
            summary="The choice of words is closer to human writing.",
            value=-0.8,
            contribution=-0.8,
        ),
        Evidence(
            signal="language_model_features",
            kind="learned",
            summary="The phrasing is closer to AI writing.",
            value=4.3,
            human_percentile=99.9,
            human_range=(-6, 0.5),
            contribution=4.3,
        ),
        Evidence(
            signal="perplexity",
            kind="statistic",
            summary="The wording is easy to predict.",
            leans="ai",
            value=11.2,
            human_percentile=3,
            human_range=(13, 48),
        ),
        Evidence(
            signal="stock_phrases",
            kind="statistic",
            summary="Two phrases that AI uses more often than people do.",
            locations=located(text, "a vital role", "crucial bridge"),
        ),
        Evidence(
            signal="archive_match",
            kind="note",
            summary="One sentence also stands in last-year.docx.",
            locations=located(text, "She read the racing pages and I read about sharks."),
            details={"source": "last-year.docx", "date": None},
        ),
    ]
    return Report(
        name="essays/libraries.docx",
        sha256="ab12" * 16,
        media="text",
        verdict="mixed",
        reason="One passage reads as AI-written.",
        probability=0.97,
        false_alarm_rate=0.002,
        ai_share=0.41,
        reliable_share=0.2,
        words=len(text.split()),
        spans=spans,
        evidence=evidence,
        models={"text": "text-v1"},
        text=text,
        sentences=sentences,
    )


def build_picture():
    summary = "The file says that an image generator made it; this is unverified."
    details = {
        "generator": "Stable Diffusion",
        "prompt": "a lighthouse at dusk, oil painting",
        "trusted": False,
        "chain": [{"signer": "Example Studio", "actions": ["created", "resized"]}],
    }
    found = Evidence(
        signal="c2pa_claim", kind="declared", summary=summary, leans="ai", details=details
    )
    return Report(
        name="lighthouse.png", media="image", verdict="ai", reason=summary, evidence=[found]
    )


@pytest.fixture(scope="session")
def essay():
    return build_essay()


@pytest.fixture(scope="session")
def picture():
    return build_picture()


@pytest.fixture(scope="session")
def unclear(essay):
    changes = {"verdict": "inconclusive", "reason": "The score is in the grey zone."}
    return essay.model_copy(update=changes | {"name": "essays/10.txt", "probability": 0.7})


@pytest.fixture(scope="session")
def failed():
    return Report.failed("essays/9.pdf", "The PDF is encrypted.")


@pytest.fixture(scope="session")
def filled_with():
    """A report that holds the given text in every field that a user or a file can set."""

    def build(text):
        found = Evidence(
            signal=text,
            kind="note",
            summary=text + ".",
            locations=[(0, len(text))],
            details={text: [text, {text: text}]},
        )
        spans = [Span(start=0, end=len(text), label="ai", probability=0.9)]
        return Report(
            name=text,
            verdict="mixed",
            reason=text,
            text=text,
            spans=spans,
            evidence=[found],
            models={text: text},
        )

    return build
