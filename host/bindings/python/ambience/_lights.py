"""Traffic lights, and the junction that gives green to each of its signal groups in turn."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import IntFlag
from typing import Any, Self

from ._abi import CONSTANTS, MACROS, ctype
from ._archive import Reader, Writer
from ._calls import call
from ._values import integer, new

JUNCTION_STEP_FRAMES = int(MACROS["AMB_JUNCTION_STEP_FRAMES"])

_GROUPS = range(1, int(MACROS["AMB_MAX_JUNCTION_GROUPS"]) + 1)


class Lamp(IntFlag):
    """The lamps of one head. With none it is dark."""

    RED = CONSTANTS["AMB_LAMP_RED"]
    YELLOW = CONSTANTS["AMB_LAMP_YELLOW"]
    GREEN = CONSTANTS["AMB_LAMP_GREEN"]
    FLASHING = CONSTANTS["AMB_LAMP_FLASHING"]


def _mask(groups: Iterable[int]) -> int:
    if not isinstance(groups, Iterable):
        raise TypeError(f"groups must be a set of numbers such as {{1, 2}}, not {groups!r}")
    return sum({1 << integer("a group", group, 1, len(_GROUPS)) - 1 for group in groups})


def _groups(mask: int) -> set[int]:
    return {group for group in _GROUPS if mask >> group - 1 & 1}


@dataclass(kw_only=True)
class Light:
    """A head for vehicles and one for pedestrians, each in some groups. Groups count from 1."""

    vehicle_groups: Collection[int] = frozenset()
    pedestrian_groups: Collection[int] = frozenset()
    state: int = 0  # the lamps, as lights.h lays them out

    @property
    def vehicle_lamps(self) -> Lamp:
        return Lamp(self.state & 15)

    @property
    def pedestrian_lamps(self) -> Lamp:
        return Lamp(self.state >> 4 & 15)

    def _struct(self) -> Any:
        return new("amb_light", state=self.state, group_mask0=_mask(self.vehicle_groups),
                   group_mask1=_mask(self.pedestrian_groups))

    def write(self, writer: Writer) -> None:
        writer._append(lambda state: call("amb_light_write", self._struct(), state))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        struct = new("amb_light")
        reader._take(lambda state: call("amb_light_read", state, struct))
        return cls(vehicle_groups=_groups(struct.group_mask0),
                   pedestrian_groups=_groups(struct.group_mask1), state=struct.state)


class Junction:
    """Sets the lamps of its `lights`. It starts in the beginning phase of group 1."""

    def __init__(self, group_count: int, lights: Iterable[Light]) -> None:
        self.lights = tuple(lights)
        self._state = bytes(new("amb_junction"))
        self._change("amb_junction_init", integer("group_count", group_count, 1, len(_GROUPS)))

    def _struct(self) -> Any:
        return ctype("amb_junction").from_buffer_copy(self._state)

    def _change(self, name: str, argument: int) -> None:
        lights = self.lights
        structs = (ctype("amb_light") * len(lights))(*(light._struct() for light in lights))
        call(name, junction := self._struct(), argument, structs, len(structs))
        self._state = bytes(junction)
        for light, struct in zip(lights, structs):
            light.state = struct.state

    def step(self, waiting: Iterable[int] = ()) -> None:
        """Call it every JUNCTION_STEP_FRAMES frames, with the groups that have traffic waiting."""
        self._change("amb_junction_step", _mask(waiting))

    @property
    def group_count(self) -> int:
        return int(self._struct().group_count)

    @property
    def phase(self) -> str:
        """One of "beginning", "ongoing", "ending" and "changing"."""
        return str(call("amb_phase_name", self._struct().phase))

    @property
    def steps(self) -> int:
        """The steps finished in this phase, up to 255."""
        return int(self._struct().steps)

    @property
    def current_group(self) -> int | None:
        """None until the first ongoing phase."""
        return int(self._struct().current_group) or None

    @property
    def next_group(self) -> int | None:
        """None during an ongoing phase."""
        return int(self._struct().next_group) or None

    def write(self, writer: Writer) -> None:
        """Appends the junction without its lights, as the C library does."""
        writer._append(lambda state: call("amb_junction_write", self._struct(), state))

    @classmethod
    def read(cls, reader: Reader, lights: Iterable[Light]) -> Self:
        struct = new("amb_junction")
        reader._take(lambda state: call("amb_junction_read", state, struct))
        junction = cls.__new__(cls)
        junction.lights, junction._state = tuple(lights), bytes(struct)
        return junction
