"""Texts, pictures and sound for tests. Human work comes from what is installed."""

import io
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pytest
from PIL import Image

EXAMPLES = Path(__file__).parent.parent / "examples" / "essays"
AI_ESSAY = (EXAMPLES / "school-essay.txt").read_text(encoding="utf-8")
AI_LETTER = (EXAMPLES / "cover-letter.md").read_text(encoding="utf-8")


@cache
def human_paragraphs():
    """The prose of Python's own help texts."""
    blocks = (block for _, text in sorted(topics.items()) for block in text.split("\n\n"))
    plain = (" ".join(block.split()) for block in blocks if re.match("[A-Z][a-z]", block))
    return list(dict.fromkeys(p for p in plain if len(p.split()) >= 60 and p.count('"') < 8))


def human_text(paragraphs=3, start=0):
    return "\n\n".join(human_paragraphs()[start : start + paragraphs])


@cache
def photograph(name="china.jpg"):
    from sklearn.datasets import load_sample_image

    return Image.fromarray(load_sample_image(name))


def saved(image, kind="PNG", **options):
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


@cache
def spoken(text="The committee will meet again on Thursday to discuss the budget for next year."):
    """A WAV file of a synthetic voice."""
    program = shutil.which("espeak-ng") or pytest.skip("espeak-ng is not on PATH")
    return subprocess.run([program, "--stdout", text], capture_output=True, check=True).stdout


def tone(seconds, hertz=440):
    return (8000 * np.sin(2 * np.pi * hertz * np.arange(seconds * 16_000) / 16_000)).astype("<i2")


def madeby(*arguments, **options):
    """Run the command as a user would. No run may end in a traceback."""
    command = [sys.executable, "-m", "madeby", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done
