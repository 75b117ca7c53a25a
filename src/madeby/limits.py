"""Sizes past which an input is refused."""

from madeby.errors import InputError

MAX_FILE_BYTES = 100 * 2**20
MAX_WORDS = 200_000
MAX_CHARACTERS = 2_000_000


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
