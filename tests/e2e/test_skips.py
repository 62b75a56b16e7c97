"""The rules of conftest.py, tried on a small suite of their own."""

import os
import shutil
import subprocess
import sys

import pytest

from programs import ROOT

PASSES = "def test_passes(): pass\n"
SKIPS = PASSES + "def test_skips(): pytest.skip('no tool')\n"
SKIPS_THE_FILE = "pytest.importorskip('a_module_that_is_missing')\n"
FAILS_UNSANITIZED = "@pytest.mark.unsanitized\ndef test_fails(): assert False\n"


@pytest.mark.parametrize("source, ci, library, status, words", [
    (SKIPS, "", b"", 0, "1 skipped"),
    (SKIPS, "true", b"", 1, "CI allows no skips: test_it.py::test_skips: Skipped: no tool"),
    (SKIPS_THE_FILE, "true", b"", 1, "CI allows no skips"),
    (FAILS_UNSANITIZED, "true", b"__asan_init", 0, "1 deselected"),
    (FAILS_UNSANITIZED, "true", b"", 1, "1 failed"),
])
def test_skips_and_deselections(tmp_path, source, ci, library, status, words):
    for name in ("conftest.py", "programs.py"):
        shutil.copy(ROOT / "tests" / "e2e" / name, tmp_path)
    (tmp_path / "test_it.py").write_text("import pytest\n" + source)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libambience.so").write_bytes(library)
    env = {**os.environ, "CI": ci, "AMBIENCE_BIN": str(tmp_path / "bin"),
           "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([sys.executable, "-B", "-m", "pytest", "-q"], cwd=tmp_path, env=env,
                          capture_output=True, text=True, check=False)
    assert done.returncode == status and words in done.stdout, done.stdout
