"""Colours and texture styles."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import ctype
from ._arrays import integers
from ._calls import definition
from ._channels import find_channel
from ._errors import InvalidArgumentError
from ._values import fill

Color = Sequence[int]
Pixels = NDArray[np.uint8]


def _rgba(name: str, colors: ArrayLike, axes: int) -> Pixels:
    given = integers(name, colors, 255)
    if given.ndim != axes or given.shape[-1] not in (3, 4):
        form = "RGB or RGBA" if axes == 1 else "rows of RGB or RGBA"
        raise InvalidArgumentError(f"{name} must be {form}, but has the shape {given.shape}")
    opaque = np.full((*given.shape[:-1], 4), 255, np.uint8)
    opaque[..., :given.shape[-1]] = given
    return opaque


def _color(name: str, color: Color) -> Any:
    return ctype("amb_color").from_buffer_copy(_rgba(name, color, 1))


def ramp_style(low: float, high: float, colors: ArrayLike | None, outside: Color) -> Any:
    style = definition("amb_texture_style", low=low, high=high, outside=_color("outside", outside))
    if colors is not None:
        table = _rgba("colors", colors, 2)
        fill(style, colors=table, color_count=len(table))
    return style


def composite_style(names: tuple[str, ...], layers: Mapping[str, tuple[Color, float]],
                    background: Color, outside: Color) -> Any:
    table = (ctype("amb_texture_layer") * len(names))()
    for name, layer in layers.items():
        if len(layer) != 2:
            raise InvalidArgumentError(f"the layer {name!r} must be (color, value), not {layer!r}")
        color, full = layer
        fill(table[find_channel(names, name)], color=_color(f"the colour of {name}", color),
             full=full)
    return definition("amb_texture_style", layers=table, layer_count=len(table),
                      background=_color("background", background),
                      outside=_color("outside", outside))
