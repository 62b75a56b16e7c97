"""The benchmark's baseline in Numba. Prints positions a second for far, near or blend."""

import sys
import time

import numpy as np
from numba import njit, prange  # type: ignore
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SIDE = 64
CHANNELS = 19
COUNT = 4_194_304
CELL = np.float32(224)
HALF_MAP = np.float32(7168)
CAP = np.float32(0.8)
HALF, ONE, TEN = np.float32(0.5), np.float32(1), np.float32(10)


@njit(fastmath=True, inline="always")
def square_distance(at: Floats, column: int, row: int) -> np.float32:
    dx = (np.float32(column) + HALF) * CELL - HALF_MAP - at[0]
    dz = (np.float32(row) + HALF) * CELL - HALF_MAP - at[2]
    return np.float32(dx * dx + at[1] * at[1] + dz * dz)


@njit(parallel=True, fastmath=True)
def one_channel(plane: Floats, positions: Floats, near: bool, power: float, out: Floats) -> None:
    for i in prange(len(positions)):
        at = positions[i]
        column, row = int((at[0] + HALF_MAP) / CELL), int((at[2] + HALF_MAP) / CELL)
        weighted = total = np.float32(0)
        for r in range(max(row - 2, 0), min(row + 3, SIDE)):
            for c in range(max(column - 2, 0), min(column + 3, SIDE)):
                square = square_distance(at, c, r)
                spread = (np.sqrt(square) / TEN) ** np.float32(power) if near else square / TEN
                weight = ONE / max(ONE, spread)
                weighted += weight * min(CAP, plane[r, c])
                total += weight
        out[i, 0] = weighted / total


@njit(parallel=True, fastmath=True)
def blend(cells: Floats, positions: Floats, out: Floats) -> None:
    for i in prange(len(positions)):
        at = positions[i]
        column, row = int((at[0] + HALF_MAP) / CELL), int((at[2] + HALF_MAP) / CELL)
        total = np.float32(0)
        out[i] = 0
        for r in range(max(row - 2, 0), min(row + 3, SIDE)):
            for c in range(max(column - 2, 0), min(column + 3, SIDE)):
                weight = ONE / max(ONE, square_distance(at, c, r) / TEN)
                total += weight
                for channel in range(CHANNELS):
                    out[i, channel] += weight * cells[r, c, channel]
        for channel in range(CHANNELS):
            out[i, channel] /= total


def check(mode: str, cells: Floats, at: Floats, result: float) -> None:
    rows, columns = np.mgrid[:SIDE, :SIDE]
    x, y, z = at.astype(float) + (HALF_MAP, 0, HALF_MAP)
    inside = (abs(columns - x // CELL) <= 2) & (abs(rows - z // CELL) <= 2)
    square = ((columns + 0.5) * CELL - x) ** 2 + y**2 + ((rows + 0.5) * CELL - z) ** 2
    weights = inside / np.maximum(1, (square / 100) ** 0.685 if mode == "near" else square / 10)
    values = cells[:, :, 0] if mode == "blend" else np.minimum(cells[:, :, 0], CAP)
    if not np.isclose(result, np.average(values, weights=weights), rtol=1e-3):
        sys.exit(f"Numba's {mode} is wrong at {at}")


def main(mode: str) -> None:
    random = np.random.default_rng(1)
    cells = random.uniform(0, 1, (SIDE, SIDE, CHANNELS)).astype(np.float32)
    plane = cells[:, :, 0].copy()
    positions = random.uniform((-7168, 0, -7168), (7168, 500, 7168), (COUNT, 3)).astype(np.float32)
    results = np.zeros((COUNT, CHANNELS if mode == "blend" else 1), np.float32)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        if mode == "blend":
            blend(cells, positions, results)
        else:
            one_channel(plane, positions, mode == "near", 1.37, results)
        times.append(time.perf_counter() - start)
    for i in range(0, COUNT, COUNT // 50):
        check(mode, cells, positions[i], results[i, 0])
    print(COUNT / min(times))


if __name__ == "__main__":
    main(sys.argv[1])
