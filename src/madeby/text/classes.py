"""The classes that text models tell apart."""

from enum import IntEnum


class Authorship(IntEnum):
    HUMAN = 0
    AI = 1
    EDITED = 2
