"""A field's picture in a notebook: its channels over shaded terrain, with a legend."""

import base64
import colorsys
import html
import struct
import zlib
from typing import TYPE_CHECKING

import numpy as np

from ._textures import Color, Pixels

if TYPE_CHECKING:
    from ._field import Field

_LEAST_SIDE = 384  # pixels
_MOST_SIDE = 1024


def _png(pixels: Pixels) -> bytes:
    """RGBA as a PNG file. The standard library has no encoder, and the package needs only NumPy."""
    height, width, _ = pixels.shape
    unfiltered_rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
              b"IDAT" + zlib.compress(unfiltered_rows.tobytes()), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


def _layers(field: "Field") -> dict[str, tuple[Color, float]]:
    layers: dict[str, tuple[Color, float]] = {}
    for index, name in enumerate(field.channels):
        values = field.values(index)
        if (positive := values[values > 0]).size:
            # Steps of the golden ratio, from blue, keep neighbouring channels' hues far apart.
            color = colorsys.hsv_to_rgb((0.58 - 0.382 * index) % 1, 0.7, 255)
            layers[name] = [round(part) for part in color], float(np.percentile(positive, 95))
    return layers


def bundle(field: "Field") -> dict[str, str]:
    info, layers = field.info, _layers(field)
    side = min(info.grid * -(-_LEAST_SIDE // info.grid), _MOST_SIDE)
    pixels = field.composite(layers, field.raster(side), background=(48, 52, 58), mode="cells")

    step = info.map_size / side
    along = (np.arange(side) + 0.5) * step
    x, z = np.meshgrid(info.west + along, info.south + along[::-1])
    down, across = np.gradient(field.ground(np.dstack([x, np.zeros_like(x), z])), step)
    lit_from_north_west = np.clip(1 + down + across, 0.5, 1.8)
    pixels[..., :3] = np.minimum(pixels[..., :3] * lit_from_north_west[..., None], 255)

    picture = base64.b64encode(_png(pixels)).decode()
    legend = " ".join(f'<span style="color:#{bytes(color).hex()}">■</span>&nbsp;{html.escape(name)}'
                      for name, (color, _) in layers.items())
    return {
        "image/png": picture,
        "text/html": f'<img alt="A map of the field" src="data:image/png;base64,{picture}">'
                     f"<p>{info.grid} × {info.grid} cells over {info.map_size:g} m, north up. "
                     f"{legend or 'No value is above 0. Deposit, then sweep.'}</p>",
    }
