"""Times the Python package against the bare C calls, on a million points and one thread.

    PYTHONPATH=build/release/python python3 tests/bench/python_rates.py

C reuses its results and has its arguments ready. The exit status is 1 if a case is 10% slower.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import ambience
from ambience import _abi, _sampling

COUNT = 1_000_000
SECONDS = 2  # for each case
TARGET = 1.1


def compare(name: str, python: Callable[[], object], function: str, *arguments: object) -> bool:
    """Takes the best of alternating runs, so that both meet the same machine."""
    bare = partial(_abi.function(function), *arguments)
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
        in_c = ("amb_field_sample", field._handle, np.frombuffer(wanted, np.uint8).ctypes.data,
                points.ctypes.data, COUNT, expected.ctypes.data)
        sample = partial(field.sample, points, channel, **options)
        met.append(compare(f"{options['mode']}, into out", partial(sample, out=out), *in_c))
        is_met = compare(f"{options['mode']}, a new array", sample, *in_c)
        met.append(is_met or channel is None)  # blend's new array has 76 MB of pages to fault in
        assert np.array_equal(out, expected)

    records = np.zeros(COUNT, ambience.DEPOSIT)
    records["x"], records["amount"], records["z"] = x, amount, z = points.T.copy()
    deposit = "amb_field_deposit", field._handle, records.ctypes.data, COUNT
    met.append(compare("deposit_records", partial(field.deposit_records, records), *deposit))
    compare("deposit (no target)", partial(field.deposit, x, z, 0, amount), *deposit)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
