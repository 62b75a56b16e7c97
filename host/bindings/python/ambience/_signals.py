"""A bit for each entity."""

from collections.abc import Iterator
from typing import Self

from ._archive import Reader, Stored
from ._calls import definition
from ._values import new


class Signal(Stored):
    """A set of entities, which are the numbers below `capacity`. Iterating goes in rising order,
    and entities may be added and discarded meanwhile."""

    _kind = "amb_signal"

    def __init__(self, capacity: int = 0) -> None:
        self._create("amb_signal_create", definition("amb_signal_def", capacity=capacity))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        signal = cls.__new__(cls)
        reader._take(lambda state: signal._create("amb_signal_read", state, None))
        return signal

    @property
    def capacity(self) -> int:
        return int(self._call("amb_signal_capacity"))

    def grow(self, capacity: int) -> None:
        """Raises the capacity, if it is lower."""
        self._call("amb_signal_grow", capacity=capacity)

    def add(self, entity: int) -> None:
        self._call("amb_signal_set", entity=entity)

    def discard(self, entity: int) -> None:
        self._call("amb_signal_clear", entity=entity)

    def __contains__(self, entity: int) -> bool:
        return 0 <= entity < 2**32 and bool(self._call("amb_signal_is_set", entity=entity))

    def __iter__(self) -> Iterator[int]:
        entity = new("uint32_t")
        while self._call("amb_signal_next", entity):
            yield entity.value
            entity.value += 1

    def __len__(self) -> int:
        return int(self._call("amb_signal_count"))
