"""Runs the built programs as a user would."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ASSETS = ROOT / "assets"
BIN = Path(os.environ.get("AMBIENCE_BIN", ROOT / "build" / "release" / "bin"))


def ambience(*arguments, status=0, env=None, **options):
    """Runs the command, checks its exit status, and returns the finished process."""
    options.setdefault("text", True)
    done = subprocess.run(
        [BIN / "ambience", *map(str, arguments)],
        capture_output=True,
        env={**os.environ, **(env or {})},
        timeout=300,
        check=False,
        **options,
    )
    assert done.returncode == status, done.stderr
    return done
