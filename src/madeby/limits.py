"""Sizes past which an input is refused."""

MAX_FILE_BYTES = 100 * 2**20
MAX_WORDS = 200_000
MAX_CHARACTERS = 2_000_000
