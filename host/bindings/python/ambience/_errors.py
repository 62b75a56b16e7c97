"""An exception for each of the library's statuses."""

from typing import ClassVar

from ._abi import CONSTANTS, function

BY_STATUS: dict[int, type["Error"]] = {}


class Error(Exception):
    """A call failed. The message is the library's, and `status` is the cause in a word or two."""

    status: ClassVar[str] = "unknown"

    def __init_subclass__(cls, status: str | None = None) -> None:
        if status is not None:
            BY_STATUS[CONSTANTS[status]] = cls
            cls.status = function("amb_status_name")(CONSTANTS[status]).decode()


class InvalidArgumentError(Error, ValueError, status="AMB_INVALID_ARGUMENT"):
    """An argument is out of range, has the wrong shape, or names nothing."""


class OutOfMemoryError(Error, MemoryError, status="AMB_OUT_OF_MEMORY"):
    """The library could not allocate memory."""


class NoDeviceError(Error, status="AMB_NO_DEVICE"):
    """OpenCL was asked for, and there is no such device."""


class DeviceFailedError(Error, status="AMB_DEVICE_FAILED"):
    """An OpenCL call or a kernel build failed."""


class BusyError(Error, status="AMB_BUSY"):
    """A wait timed out, or a batch is still at work. Try again."""


class FullError(Error, status="AMB_FULL"):
    """A queue has no room."""


class WrongStateError(Error, status="AMB_WRONG_STATE"):
    """The call is valid, but not now."""


class ClosedError(WrongStateError, ValueError):
    """The object was closed."""


class StaleHandleError(Error, LookupError, status="AMB_STALE_HANDLE"):
    """The id names a request that no longer exists."""


class BadDataError(Error, ValueError, status="AMB_BAD_DATA"):
    """Stored data or text is cut short or malformed."""


class NewerVersionError(BadDataError, status="AMB_NEWER_VERSION"):
    """Stored data or text comes from a later release."""


class UnavailableError(Error, status="AMB_UNAVAILABLE"):
    """The system refused, as for a port in use, or this build leaves the feature out."""
