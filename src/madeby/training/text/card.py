"""The card of the shipped text model."""

from collections.abc import Mapping, Sequence

from madeby.models.calibration import Calibration
from madeby.text.classes import Authorship
from madeby.text.classifier import Blend
from madeby.text.eligibility import MIN_WORDS
from madeby.training import cards
from madeby.training.text.held_out import HeldOut


def write_card(
    held: Sequence[HeldOut],
    blend: Blend,
    calibration: Calibration,
    sources: Mapping[str, Mapping[str, object]],
) -> str:
    scored = [(h.example, h.scored(blend)) for h in held if h.example.words >= MIN_WORDS]
    human = [s.score for e, s in scored if e.label == Authorship.HUMAN and e.natural]
    ai = [s.score for e, s in scored if e.label == Authorship.AI]
    verdicts = (
        (
            e.source,
            "mixed" if e.label is None else e.label.name.lower(),
            calibration.read(s).verdict,
        )
        for e, s in scored
    )
    words = sum(h.example.words for h in held)
    return f"""# Text model

Tells English prose by a person from prose by AI, sentence by sentence. Two small networks read the
states of the first 12 layers of HuggingFaceTB/SmolLM2-135M (Apache-2.0), and a linear model weighs
token 1- to 3-grams. The networks learned from {len(held):,} excerpts, {words:,} words in all.

## Measured

The model is the mean of five members, each trained without a fifth of the sources. Every text
here was scored by the member that never saw its source, and these scores also set the blend and
the thresholds. On {len(human):,} human and {len(ai):,} AI excerpts, disguised ones included:
{cards.ranking(human, ai)}. The default false-alarm rate is {calibration.default_rate:.1%}.
`docs/accuracy.md` has the figures on test sources.

## Limits

- English prose of {MIN_WORDS} words or more. Anything else is inconclusive.
- A flag is no proof. Formulaic human writing, such as abstracts and press releases, scores highest.
- It misses some AI text, above all from new models, in short texts and in casual styles.
- A sentence or two of AI in a human text is rarely found.
- The thresholds for long documents come from short texts of one source joined together.

## Verdicts by source

{cards.verdict_table(verdicts)}

## Training data

Labels are the publishers' own. `mirrors`, `infill_train` and the `own_` sources were written by
models for this project, and `splices` joins the others. Where the terms read "none stated" or
limit commercial use, check them before you use this model commercially.

{cards.credits(sources)}
"""
