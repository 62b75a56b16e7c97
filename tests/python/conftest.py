"""The Python package's tests. They run against a build, and against the installed wheel."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import ambience
from ambience import _abi

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("AMBIENCE_BIN", ROOT / "build" / "release" / "bin"))


def pytest_addoption(parser):
    parser.addoption("--every-call", action="store_true",
                     help="fail if a function of the ABI record was never reached")


def was_reached(name):
    """The package declares each function on first use, and caches it."""
    misses = _abi.function.cache_info().misses
    _abi.function(name)
    return _abi.function.cache_info().misses == misses


def pytest_sessionfinish(session):
    if session.config.getoption("--every-call"):
        for name in _abi.FUNCTIONS:
            if not was_reached(name):
                print(f"\n{name} is missing from the Python package, or from its tests")
                session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def command_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)


@pytest.fixture
def command(tmp_path):
    """Runs `ambience` in the test's folder."""
    return lambda line: subprocess.run(["ambience", *line.split()], cwd=tmp_path, check=True)


@pytest.fixture
def field():
    """A river along x = -200 and a wood at (250, 0), with a ridge 60 m high along x = 0."""
    made = ambience.Field(grid=50, map_size=1000, channels=["river", "old forest"])
    made.deposit(-200, np.arange(-490, 500, 20), "river", 1, standing=True)
    made.deposit(250, 0, "old forest", 8, standing=True)
    made.set_terrain([[0, 0, 60, 0, 0]] * 2, extent=(-100, -500, 100, 500))
    made.sweep()
    return made


@pytest.fixture
def points():
    return np.random.default_rng(1).uniform((-500, 0, -500), (500, 9, 500), (200, 3)).astype("f4")
