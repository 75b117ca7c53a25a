"""Recognise a screenshot or scan that is mostly lines of text.

The picture is cut into tiles. A tile of text has many strokes, and clear rows between its lines.
"""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_WORKING_SIDE = 1100
_TILE = 48
_WIDE_TILES = 14
_MIN_CONTRAST = 40
_MIN_TEXT_TILES = 4
_MIN_TEXT_SHARE = 0.45


def is_mostly_text(grey: Image.Image) -> bool:
    """Whether, at some size of type, text fills about half of what is not blank."""
    factor = math.ceil(math.sqrt(grey.width * grey.height) / _WORKING_SIDE)
    grey = grey.reduce(factor)
    for _ in range(3):
        if min(grey.size) >= _TILE and _holds_lines(_tiles(grey)):
            return True
        grey = grey.reduce(2)
    return False


def _tiles(grey: Image.Image) -> NDArray[np.uint8]:
    """Indexed by row, column and tile: with the tiles last, NumPy reduces them all at once."""
    rows, columns = grey.height // _TILE, grey.width // _TILE
    levels = np.asarray(grey)[: rows * _TILE, : columns * _TILE]
    grid = levels.reshape(rows, _TILE, columns, _TILE).transpose(1, 3, 0, 2)
    sample = grid[..., ::2] if columns >= _WIDE_TILES else grid
    return sample.reshape(_TILE, _TILE, -1)


def _holds_lines(tiles: NDArray[np.uint8]) -> bool:
    darkest = tiles.min(axis=(0, 1))
    contrast = tiles.max(axis=(0, 1)) - darkest
    views = (tiles, tiles.transpose(1, 0, 2))  # A page may lie sideways.
    clear_rows = [(np.ptp(view, axis=1) < contrast // 4).mean(axis=0) for view in views]
    # A tile with only a straight edge, as of a box or a window, counts as blank.
    busy = (contrast >= _MIN_CONTRAST // 2) & (np.maximum(*clear_rows) < 0.95)
    needed = max(_MIN_TEXT_TILES, _MIN_TEXT_SHARE * int(busy.sum()))
    for view, clear in zip(views, clear_rows, strict=True):
        lined = busy & (contrast >= _MIN_CONTRAST) & (clear >= 0.15)
        if lined.sum() < needed:
            continue
        dark = view[..., lined] < (darkest + contrast // 2)[lined]
        stroked_rows = ((dark[:, 1:] != dark[:, :-1]).sum(axis=1) >= 6).mean(axis=0)
        if np.sum(stroked_rows >= np.maximum(0.08, 0.3 * (1 - clear[lined]))) >= needed:
            return True
    return False
