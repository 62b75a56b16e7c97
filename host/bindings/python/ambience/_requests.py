"""Service requests, which back off each time that they fail."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import IntFlag
from typing import Any, Self

from ._abi import CONSTANTS
from ._archive import Reader, Stored, Writer
from ._calls import borrow_all, call, definition, fetch, fetch_all
from ._errors import StaleHandleError
from ._values import RequestState, integer, new, unpack


class RequestFlag(IntFlag):
    """The flags of a RequestRecord. Unknown bits are kept."""

    REVERSED = CONSTANTS["AMB_REQUEST_FLAG_REVERSED"]
    SKIP_COOLDOWN = CONSTANTS["AMB_REQUEST_FLAG_SKIP_COOLDOWN"]


@dataclass(kw_only=True)
class RequestRecord:
    """The bare record of a request, for a game that keeps its own."""

    fail_count: int = 0
    cooldown: int = 0  # ticks
    flags: RequestFlag = RequestFlag(0)

    def _struct(self) -> Any:
        return new("amb_request_record", **asdict(self))

    @classmethod
    def _of(cls, struct: Any) -> Self:
        return cls(fail_count=struct.fail_count, cooldown=struct.cooldown,
                   flags=RequestFlag(struct.flags))

    def _change(self, name: str) -> Any:
        result = call(name, struct := self._struct())
        vars(self).update(vars(self._of(struct)))
        return result

    def tick(self) -> bool:
        """Tells whether the request is due, and then lowers the cooldown."""
        return bool(self._change("amb_request_record_tick"))

    def fail(self) -> None:
        """Counts a failure, and sets a cooldown that doubles with each."""
        self._change("amb_request_record_fail")

    def write(self, writer: Writer) -> None:
        writer._append(lambda state: call("amb_request_record_write", self._struct(), state))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        struct = new("amb_request_record")
        reader._take(lambda state: call("amb_request_record_read", state, struct))
        return cls._of(struct)


@dataclass(frozen=True, kw_only=True)
class Request:
    """A copy of one request."""

    id: int
    value: int
    state: RequestState
    record: RequestRecord


@dataclass(frozen=True, kw_only=True)
class RequestsInfo:
    """The settings and counters of Requests. requests.h describes them."""

    tick_interval: int
    max_failures: int
    frame: int
    open_count: int
    waiting_count: int
    dispatched_count: int
    opened: int
    dispatched: int
    failed: int
    completed: int
    cancelled: int
    abandoned: int


def _request(entry: Any) -> Request:
    return unpack(Request, entry, record=RequestRecord._of(entry.record))


class Requests(Stored):
    """Keeps requests behind ids, and says which are due. It ticks every `tick_interval` frames,
    and abandons a request at `max_failures`, unless that is 0.

    `requests[id]` gives an open request, and iterating gives them all, oldest first.
    """

    _kind = "amb_requests"

    def __init__(self, *, tick_interval: int = 16, max_failures: int = 0) -> None:
        self._create("amb_requests_create", definition(
            "amb_requests_def", tick_interval=tick_interval, max_failures=max_failures))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        requests = cls.__new__(cls)
        reader._take(lambda state: requests._create("amb_requests_read", state, None))
        return requests

    @property
    def info(self) -> RequestsInfo:
        with self._lock:
            return unpack(RequestsInfo, fetch("amb_requests_get_info", self))

    def open(self, value: int = 0, *, reversed: bool = False) -> int:
        """Opens a request that carries `value`, and gives its id. It is due at the next tick."""
        id = new("amb_request_id")
        self._call("amb_requests_open", reversed=reversed, value=value, id=id)
        return int(id.value)

    def update(self, frame: int) -> list[Request]:
        """Advances the clock to `frame`, and gives the due requests. Dispatch or fail each."""
        with self._lock:
            due = borrow_all("amb_requests_update", self._open(),
                             integer("frame", frame, 0, 2**64 - 1))
        return [_request(entry) for entry in due]

    def dispatch(self, id: int) -> None:
        """Marks a waiting request as being served."""
        self._call("amb_requests_dispatch", id=id)

    def fail(self, id: int) -> Request:
        """Makes a request wait again, or abandons it, and gives the outcome."""
        outcome = new("amb_request_entry")
        self._call("amb_requests_fail", id=id, outcome=outcome)
        return _request(outcome)

    def complete(self, id: int) -> None:
        """Closes a dispatched request as done."""
        self._call("amb_requests_complete", id=id)

    def cancel(self, id: int) -> None:
        """Closes a request as no longer wanted."""
        self._call("amb_requests_cancel", id=id)

    def retry_now(self, id: int) -> None:
        """Makes a request due at its next tick."""
        self._call("amb_requests_retry_now", id=id)

    def __getitem__(self, id: int) -> Request:
        entry = new("amb_request_entry")
        self._call("amb_requests_get", id=id, entry=entry)
        return _request(entry)

    def __contains__(self, id: int) -> bool:
        try:
            return self[id].id == id
        except StaleHandleError:
            return False

    def __iter__(self) -> Iterator[Request]:
        with self._lock:
            return map(_request, fetch_all("amb_requests_list", self))

    def __len__(self) -> int:
        return self.info.open_count
