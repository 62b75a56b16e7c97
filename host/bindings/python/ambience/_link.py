"""The live link, through which `ambience view live:PORT` watches and tunes a running program."""

from collections.abc import Mapping
from dataclasses import dataclass

from ._calls import LOG, Resource, definition, fetch, handle_of
from ._errors import InvalidArgumentError
from ._field import Field
from ._listener import TUNING, Listener
from ._values import unpack


@dataclass(frozen=True, kw_only=True)
class LinkInfo:
    """A link's port and counters at one moment."""

    port: int
    peer_count: int
    listener_count: int
    settings_changes: int  # how many the peers have made


class Link(Resource):
    """Shows a field and named listeners to peers on this machine. Port 0 takes a free one.

    Peers can change listener settings, mute and solo, and nothing else. One that does not answer
    for `timeout_seconds` is dropped.
    """

    _kind = "amb_link"
    _lock = TUNING

    def __init__(self, field: Field, listeners: Mapping[str, Listener] | None = None, *,
                 port: int = 0, timeout_seconds: float = 10) -> None:
        if not isinstance(listeners, Mapping | None):
            raise TypeError(f"listeners must be a dict of names and Listeners, not {listeners!r}")
        wanted = definition("amb_link_def", port=port, timeout_seconds=timeout_seconds, log=LOG)
        self._create("amb_link_create", field, wanted, field=handle_of("field", field, "amb_field"))
        self._field = field
        try:
            for name, listener in (listeners or {}).items():
                self.add_listener(name, listener)
        except Exception:
            self.close()  # frees the port now, and not when the traceback goes
            raise

    @property
    def field(self) -> Field:
        """Set it to move to another field. The peers stay connected."""
        return self._field

    @field.setter
    def field(self, field: Field) -> None:
        with self._lock:
            self._call_and_keep("field", "amb_link_set_field",
                                handle_of("field", field, "amb_field"))
            self._field = field

    @property
    def info(self) -> LinkInfo:
        with self._lock:
            return unpack(LinkInfo, fetch("amb_link_get_info", self))

    def add_listener(self, name: str, listener: Listener) -> None:
        self._call_and_keep(("listener", name), "amb_link_add_listener", name,
                            handle_of("listener", listener, "amb_listener"))

    def remove_listener(self, name: str) -> None:
        with self._lock:
            kept = self._open().kept
            if ("listener", name) not in kept:
                raise InvalidArgumentError(f"the link has no listener {name!r}")
            self._call("amb_link_remove_listener", kept["listener", name])
            del kept["listener", name]

    def poll(self) -> None:
        """Call it once a frame. It admits peers, applies their changes and sends what is new."""
        self._call("amb_link_poll")
