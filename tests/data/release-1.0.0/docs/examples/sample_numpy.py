"""Samples a NumPy array through ctypes. The library reads and writes the arrays' own memory.

    python3 sample_numpy.py [PATH/TO/libambience.so]

It prints the same numbers as: ambience sample town.csv --channel forest --points ...
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_float, c_int32, c_uint32, c_uint64, c_void_p

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
DEPOSIT = np.dtype([("x", "f4"), ("z", "f4"), ("channel", "u4"), ("amount", "f4")])


class SampleOptions(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("mode", c_int32), ("channel", c_uint32), ("smooth", c_int32),
                ("near_weight", c_float), ("max_per_cell", c_float), ("position_stride", c_uint32)]


class Field:
    """A default field on the host path. Calls release the GIL, so threads sample in parallel."""

    def __init__(self, library: str = "libambience.so.1") -> None:
        self.api = ctypes.CDLL(library)
        self.api.amb_last_error.restype = c_char_p
        self.handle = c_void_p()
        self.check(self.api.amb_field_create(None, None, byref(self.handle)))

    def close(self) -> None:
        self.api.amb_field_destroy(self.handle)
        self.handle = c_void_p()

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.api.amb_last_error().decode())

    def channel(self, name: str) -> int:
        found = c_uint32()
        self.check(self.api.amb_field_find_channel(self.handle, name.encode(), byref(found)))
        return found.value

    def deposit_and_sweep(self, rows: list[tuple[float, float, int, float]]) -> None:
        deposits = np.array(rows, dtype=DEPOSIT)
        self.check(self.api.amb_field_deposit(
            self.handle, c_void_p(deposits.ctypes.data), c_uint64(len(deposits))))
        self.check(self.api.amb_field_sweep(self.handle))

    def sample_far(self, channel: int, positions: Floats) -> Floats:
        """`positions` is N x 3, and may be three neighbouring columns of a wider array."""
        if (positions.dtype != np.float32 or positions.shape[1:] != (3,)
                or positions.strides[1] != 4 or positions.strides[0] < 12):
            raise ValueError("positions must be N x 3 float32, in rows that run forwards")
        options = SampleOptions()
        self.api.amb_sample_options_init(byref(options), ctypes.sizeof(options))
        options.channel = channel
        options.position_stride = positions.strides[0]
        results = np.empty(len(positions), dtype=np.float32)
        self.check(self.api.amb_field_sample(
            self.handle, byref(options), c_void_p(positions.ctypes.data),
            c_uint64(len(positions)), c_void_p(results.ctypes.data)))
        return results


def main() -> None:
    field = Field(*sys.argv[1:2])
    forest = field.channel("forest")
    field.deposit_and_sweep([(-400, 100, forest, 4), (-150, 150, forest, 2.5)])

    agents = np.zeros((13, 5), dtype=np.float32)  # health, x, y, z, speed
    agents[:, 1] = np.linspace(-600, 600, len(agents))
    agents[:, 2] = 2
    positions = agents[:, 1:4]  # a view, not a copy

    print("x,y,z,forest")
    for position, value in zip(positions, field.sample_far(forest, positions)):
        print(*position, value, sep=",")
    field.close()


if __name__ == "__main__":
    main()
