"""Radio tags: the events that a city radio may talk about, without repeating itself."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._abi import MACROS, ctype
from ._calls import Resource, borrow_all, call, definition, fetch, fetch_all, handle_of
from ._channels import names_from
from ._errors import InvalidArgumentError
from ._values import RadioMode, converter, fill, flag, integer, new, unpack

SEGMENTS = names_from("amb_segment_name")

_WAIT_FOREVER = int(MACROS["AMB_WAIT_FOREVER"].removesuffix("u"), 0)


class Tag(NamedTuple):
    """A story. Its segment is one of SEGMENTS, or the number of a segment of the game's own."""

    event: int  # the kind of story; repeats are suppressed by this alone
    target: int
    segment: str | int
    emergency_frame_delay: int = 0


@dataclass(frozen=True, kw_only=True)
class RadioInfo:
    """A radio's counters since it was last cleared. radio.h describes them."""

    mode: RadioMode
    frame: int
    open_writers: int
    emergency_count: int
    accepted: int
    suppressed: int
    dropped: int
    displaced: int
    expired: int
    memory_bytes: int


def _input(emergency: bool) -> str:
    return "emergency" if flag("emergency", emergency) else "normal"


def _milliseconds(timeout: float) -> int:
    if not converter("double")("timeout", timeout) >= 0:
        raise InvalidArgumentError(f"timeout must be 0 or more seconds, not {timeout}")
    return math.ceil(min(timeout * 1000, _WAIT_FOREVER))


def _tags(structs: Iterable[Any]) -> list[Tag]:
    names = dict(enumerate(SEGMENTS))
    return [unpack(Tag, tag, segment=names.get(tag.segment, tag.segment)) for tag in structs]


class Radio(Resource):
    """Producers push tags, an update accepts those not aired lately, and consumers pop them.

    It works only in the mode "game". A call with a `timeout` waits so many seconds for open
    writers, and then raises BusyError; math.inf waits for ever. The settings are as in radio.h.
    """

    _kind = "amb_radio"

    def __init__(self, *, mode: RadioMode = "game", repeat_delay: int = 50000,
                 max_emergency_delay: int = 2**20, segment_capacity: int = 10,
                 emergency_capacity: int = 64, push_capacity: int = 65536, extra_segments: int = 0,
                 max_age: int = 0) -> None:
        self._create("amb_radio_create", definition(
            "amb_radio_def", repeat_delay=repeat_delay, max_emergency_delay=max_emergency_delay,
            segment_capacity=segment_capacity, emergency_capacity=emergency_capacity,
            push_capacity=push_capacity, extra_segments=extra_segments, max_age=max_age))
        self._segment_count = len(SEGMENTS) + int(extra_segments)
        self.set_mode(mode)

    def _segment(self, segment: str | int) -> int:
        if not isinstance(segment, str):
            return integer("segment", segment, 0, self._segment_count - 1)
        if segment not in SEGMENTS:
            raise InvalidArgumentError(f"no segment is {segment!r}; use {', '.join(SEGMENTS)}")
        return SEGMENTS.index(segment)

    def _structs(self, tags: tuple[Tag, ...]) -> Any:
        structs = (ctype("amb_radio_tag") * len(tags))()
        for struct, tag in zip(structs, tags):
            if not isinstance(tag, Tag):
                raise TypeError(f"each tag must be a Tag, not {tag!r}")
            fill(struct, **tag._replace(segment=self._segment(tag.segment))._asdict())
        return structs

    def _pop(self, name: str, *segment: int) -> Tag | None:
        tag = new("amb_radio_tag")
        return _tags([tag])[0] if call(name, self, *segment, tag) else None

    @property
    def info(self) -> RadioInfo:
        return unpack(RadioInfo, fetch("amb_radio_get_info", self))

    def set_mode(self, mode: RadioMode, timeout: float = 10) -> None:
        """Any mode but "game" disables the radio and clears it."""
        self._call("amb_radio_set_mode", mode=mode, timeout=_milliseconds(timeout))

    def clear(self, timeout: float = 10) -> None:
        """Forgets every tag, recent event and counter, and the frame."""
        self._call("amb_radio_clear", _milliseconds(timeout))

    def push(self, *tags: Tag, emergency: bool = False) -> None:
        """Offers all of the tags to the next update, or raises FullError."""
        call("amb_radio_push", self, _input(emergency), self._structs(tags), len(tags))

    def update(self, frame: int, timeout: float = 10) -> None:
        """Accepts each offered tag whose event was not accepted within its delay."""
        self._call("amb_radio_update", frame=frame, timeout=_milliseconds(timeout))

    def accepted(self, *, emergency: bool = False) -> list[Tag]:
        """The tags that the last update accepted."""
        with self._lock:
            return _tags(borrow_all("amb_radio_get_accepted", self._open(), _input(emergency)))

    def pop_newest(self, segment: str | int) -> Tag | None:
        return self._pop("amb_radio_pop_newest", self._segment(segment))

    def pop_oldest(self, segment: str | int) -> Tag | None:
        return self._pop("amb_radio_pop_oldest", self._segment(segment))

    def pop_emergency(self) -> Tag | None:
        return self._pop("amb_radio_pop_emergency")

    def peek(self, segment: str | int) -> list[Tag]:
        """A segment's tags, oldest first. They stay in place."""
        return _tags(fetch_all("amb_radio_peek", self, self._segment(segment)))

    def peek_emergencies(self) -> list[Tag]:
        return _tags(fetch_all("amb_radio_peek_emergencies", self))

    def flush(self, segment: str | int) -> None:
        """Empties a segment. Repeats of its events are still suppressed."""
        call("amb_radio_flush", self, self._segment(segment))


class RadioWriter(Resource):
    """Room for one producer's tags. Closing it gives them to the radio, whose update waits for
    that and takes writers by `order_key`. So threads with different keys give repeatable results.
    """

    _kind = "amb_radio_writer"

    def __init__(self, radio: Radio, capacity: int, *, order_key: int = 0,
                 emergency: bool = False) -> None:
        self._create("amb_radio_writer_open", radio, _input(emergency),
                     integer("order_key", order_key, 0, 2**64 - 1),
                     integer("capacity", capacity, 0, 2**32 - 1),
                     end="close", radio=handle_of("radio", radio, "amb_radio"))
        self._radio = radio

    def push(self, *tags: Tag) -> None:
        """Adds all of the tags, or raises FullError."""
        self._call("amb_radio_writer_push", self._radio._structs(tags), len(tags))
