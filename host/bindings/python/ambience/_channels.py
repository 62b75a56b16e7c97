"""Channels by name or index."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from typing import Any, SupportsIndex

from ._abi import MACROS
from ._calls import call
from ._values import integer, is_integer, new, text

Channel = str | SupportsIndex

ALL_CHANNELS = int(MACROS["AMB_ALL_CHANNELS"].removesuffix("u"), 0)


def names_from(function: str) -> tuple[str, ...]:
    """What a C function calls 0, 1, 2 and so on, until it gives NULL."""
    names: Iterator[str] = (call(function, index) for index in count())
    return tuple(takewhile(bool, names))


DEFAULT_CHANNELS = names_from("amb_default_channel_name")


def c_names(names: Iterable[str]) -> Any:
    if isinstance(names, str | set | frozenset) or not isinstance(names, Iterable):
        raise TypeError(f"channels must be a sequence of names, not {names!r}")
    encoded = [text("a channel's name", name) for name in names]
    return (ctypes.c_char_p * len(encoded))(*encoded)


def find_channel(names: tuple[str, ...], channel: Channel) -> int:
    if is_integer(channel):
        return integer("a channel's index", channel, 0, len(names) - 1)
    if not isinstance(channel, str):
        raise TypeError(f"channel must be one name or integer index, not {channel!r}")
    if channel in names:
        return names.index(channel)
    index = new("uint32_t")
    call("amb_find_channel", c_names(names), len(names), channel=channel, index=index)
    return int(index.value)


def channel_names_match(first: str, second: str) -> bool:
    """Whether two names mean one channel: spaces, -, _ and the case of A to Z do not count."""
    return bool(call("amb_channel_names_match", first=first, second=second))
