"""Times the Python package against the bare C calls, on a million points and one thread.

    PYTHONPATH=build/release/python python3 tests/bench/python_rates.py

C has its arguments ready. Where Python makes a new array, C also fills new memory, from the same
allocator. The exit status is 1 if a case is 10% slower.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import ambience
from ambience import _abi, _sampling

COUNT = 1_000_000
SECONDS = 2  # for each case
TARGET = 1.1


def compare(name: str, python: Callable[[], object], bare: Callable[[], int]) -> bool:
    """Takes the best of alternating runs, so that both meet the same machine."""
    assert bare() == 0
    works: list[Callable[[], object]] = [python, bare]
    best = [np.inf, np.inf]
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        for which, work in enumerate(works):
            start = time.thread_time()
            work()
            best[which] = min(best[which], time.thread_time() - start)
    ratio = best[0] / best[1]
    print(f"{name:24} Python {best[0] * 1e3:7.2f} ms   C {best[1] * 1e3:7.2f} ms   {ratio:.3f}")
    return ratio <= TARGET


def into_new_memory(sample: Callable[[int], int], like: NDArray[np.float32]) -> int:
    results = np.empty_like(like)
    return sample(results.ctypes.data)


def main() -> int:
    random = np.random.default_rng(1)
    field = ambience.Field()
    field.set_values(None, random.random(field.values().shape))
    points = random.uniform((-7168, 0, -7168), (7168, 500, 7168), (COUNT, 3)).astype(np.float32)
    met = []
    cases: list[tuple[str | None, ambience.SampleOptions]] = [
        ("forest", {"mode": "far"}), ("forest", {"mode": "near"}),
        ("forest", {"mode": "reach", "reach": 900}), (None, {"mode": "blend"})]
    for channel, options in cases:
        wanted, each = _sampling.c_options(field.channels, channel, options)
        out, expected = np.empty((2, COUNT, *each), np.float32)
        in_c = partial(_abi.function("amb_field_sample"), field._handle,
                       np.frombuffer(wanted, np.uint8).ctypes.data, points.ctypes.data, COUNT)
        sample = partial(field.sample, points, channel, **options)
        met.append(compare(f"{options['mode']}, into out", partial(sample, out=out),
                           partial(in_c, expected.ctypes.data)))
        met.append(compare(f"{options['mode']}, a new array", sample,
                           partial(into_new_memory, in_c, out)))
        assert np.array_equal(out, expected)

    records = np.zeros(COUNT, ambience.DEPOSIT)
    records["x"], records["amount"], records["z"] = x, amount, z = points.T.copy()
    deposit = partial(_abi.function("amb_field_deposit"), field._handle, records.ctypes.data, COUNT)
    met.append(compare("deposit_records", partial(field.deposit_records, records), deposit))
    met.append(compare("deposit", partial(field.deposit, x, z, "residential_low", amount), deposit))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
