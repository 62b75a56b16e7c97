"""What `./dev` installs and runs, seen through stand-ins for the system's tools."""

import shutil
import subprocess

import pytest

from outside import ROOT


def stand_in(path, script=""):
    """A program that logs its call, and then runs `script`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"$CALLS"\n{script}\n')
    path.chmod(0o755)


@pytest.fixture(name="machine")
def debian_machine(tmp_path):
    """A checkout on a machine that lacks cglm and GDAL, as an ordinary user."""
    shutil.copy(ROOT / "dev", tmp_path)
    tools = tmp_path / "tools"
    stand_in(tmp_path / "build" / "release" / "bin" / "ambience")
    stand_in(tools / "dpkg-query", 'case "$*" in *cglm* | *libgdal*) exit 1;; esac; echo installed')
    stand_in(tools / "id", "echo 1000")
    stand_in(tools / "sudo", '"$@"')
    stand_in(tools / "ctest", 'echo "full=$AMBIENCE_TEST_FULL" >>"$CALLS"')
    for name in ("apt-get", "cmake"):
        stand_in(tools / name)
    for name in ("bash", "cat", "dirname", "env", "getconf", "grep", "uname"):
        (tools / name).symlink_to(shutil.which(name))
    return tmp_path


def dev(machine, *arguments, status=0, **environment):
    """All that it printed, and the calls that it made."""
    calls = machine / "calls"
    calls.write_text("")
    done = subprocess.run(
        [machine / "dev", *arguments],
        env={"PATH": machine / "tools", "CALLS": calls, **environment},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr, calls.read_text()


def test_run_installs_only_what_is_missing_and_ends_in_the_viewer(machine):
    said, calls = dev(machine, "run", DISPLAY=":0")
    assert "Installing: libcglm-dev\n" in said
    assert "sudo env DEBIAN_FRONTEND=noninteractive apt-get install" in calls
    assert "gdal" not in calls and "cmocka" not in calls
    assert calls.endswith("ambience view demo\n")


def test_run_with_no_display_writes_files_and_says_where(machine):
    said, calls = dev(machine, "run", "my town.json")
    assert "ambience render my town.json" in calls and "ambience sample my town.json" in calls
    for name in ("map.png", "samples.csv"):
        assert f"{machine}/build/{name}" in said and f"-o {machine}/build/{name}" in calls


def test_root_needs_no_sudo_and_a_user_without_it_is_told_what_to_run(machine):
    (machine / "tools" / "sudo").unlink()
    said, _ = dev(machine, "test", status=1)
    assert "apt-get install libcglm-dev libgdal-dev" in said
    stand_in(machine / "tools" / "id", "echo 0")
    _, calls = dev(machine, "test")
    assert "--no-install-recommends libcglm-dev libgdal-dev\n" in calls


def test_another_system_gets_a_list(machine):
    (machine / "tools" / "apt-get").unlink()
    said, calls = dev(machine, "run")
    assert "not Debian or Ubuntu" in said and "libjansson-dev" in said
    assert "sudo" not in calls


def test_only_full_runs_the_long_tests(machine):
    _, calls = dev(machine, "test")
    assert "--label-exclude long\nfull=\n" in calls
    _, calls = dev(machine, "test", "--full")
    assert "--no-tests=error\nfull=1\n" in calls and "build/asan" in calls


@pytest.mark.parametrize("tool", ["apt-get", "cmake", "ctest"])
def test_a_failed_step_fails_the_command(machine, tool):
    stand_in(machine / "tools" / tool, "exit 1")
    dev(machine, "test", status=1)


@pytest.mark.parametrize("words", ["", "rum", "test --ful", "lint now"])
def test_a_wrong_call_does_nothing(machine, words):
    _, calls = dev(machine, *words.split(), status=2)
    assert calls == ""
