"""What describes a sample, and what explains one."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Shape
from ._calls import definition
from ._channels import ALL_CHANNELS, Channel, find_channel
from ._errors import InvalidArgumentError
from ._values import Mode, check_keywords, integer, new

_MAX_RASTER_SIDE = 65536
_DEFAULTS = definition("amb_sample_options")

# C ignores an option in the other modes, which would hide a mistake.
_MODES_OF_OPTION = {
    "reach": ["reach"],
    "world_height": ["reach"],
    "smooth": ["far", "near", "blend"],
    "near_weight": ["near"],
    "max_per_cell": ["far", "near", "cells"],
}


class SampleOptions(TypedDict, total=False):
    """The keywords of every call that samples. `Field.sample` describes them."""

    mode: Mode
    reach: float
    world_height: bool
    smooth: bool
    near_weight: float
    max_per_cell: float


class Raster(NamedTuple):
    """A picture laid over the map, by the x or z of its outer edges. Swap `top` and `bottom` to
    get the south row first."""

    left: float
    top: float
    right: float
    bottom: float
    width: int
    height: int
    y: float = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Window:
    """The 5 by 5 cells of a sample, south row first. It is the sum of share * capped value."""

    column: int  # of the middle cell
    row: int
    cells: NDArray[np.int32]  # -1 outside the map
    shares: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class ReachCells:
    """The cells of a reach sample, which is the sum of value * weight * transmission."""

    cells: NDArray[np.uint32]
    weights: Floats
    transmissions: Floats  # 1 in plain sight, down to 0.01 behind a hill


def c_options(
    names: tuple[str, ...], channel: Channel | None, options: SampleOptions
) -> tuple[Any, Shape]:
    """An amb_sample_options, and the shape of the result for one position."""
    check_keywords(options, SampleOptions)
    implied = "reach" if "reach" in options else "blend" if channel is None else "far"
    mode = options.get("mode", implied)
    index = 0 if channel is None else find_channel(names, channel)
    made = definition("amb_sample_options", **{**options, "mode": mode, "channel": index})
    for name, value in options.items():
        modes = _MODES_OF_OPTION.get(name, [mode])
        if mode not in modes and value != getattr(_DEFAULTS, name):
            raise InvalidArgumentError(f"{name} is for the mode {' or '.join(modes)}, not {mode}")
    if mode == "blend" and channel is not None:
        raise InvalidArgumentError("the mode 'blend' samples every channel; for one, use 'far'")
    if channel is not None or mode == "stream":
        return made, ()
    if mode not in ("blend", "reach"):
        raise InvalidArgumentError(f"the mode {mode!r} needs a channel")
    made.channel = ALL_CHANNELS if mode == "reach" else 0
    return made, (len(names),)


def c_raster(raster: Raster) -> Any:
    if not isinstance(raster, Raster):
        raise TypeError(f"raster must be a Raster, not {raster!r}")
    for name, side in ("width", raster.width), ("height", raster.height):
        integer(name, side, 0, _MAX_RASTER_SIDE)  # before room is made for the results
    return new("amb_raster", **raster._asdict())
