"""Reads pictures of the map, as rows of red, green and blue."""

import numpy as np
from PIL import Image


def read_png(path):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"))


def bright_middle(pixels):
    """The middle (x, y) of what has the colour scale's top yellow, and the side of a square of its
    area; or None."""
    rows, columns = np.nonzero((pixels[:, :, :2].min(axis=2) > 200) & (pixels[:, :, 2] < 120))
    return (columns.mean() + 0.5, rows.mean() + 0.5, len(rows) ** 0.5) if len(rows) else None
