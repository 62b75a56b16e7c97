"""Builds and runs things outside the checkout, as the library's users do."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import abi

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "release"
PACKAGES = ROOT / "build" / "packages"
GAME = Path(__file__).with_name("game")
WERROR = "-DAMBIENCE_WERROR=" + os.environ.get("AMBIENCE_WERROR", "OFF")

# For a build that checks the build system and not the kernels: it takes a quarter of the time.
QUICKLY = "-DCMAKE_C_FLAGS=-DCOMPILE_QUICKLY"

# How to compile for each platform that has a package, and how to run the result here.
COMPILERS = {
    "linux-x86_64": "gcc",
    "windows-x86_64": "x86_64-w64-mingw32-gcc",
    "linux-aarch64": "aarch64-linux-gnu-gcc",
}
RUNNERS = {
    "linux-x86_64": [],
    "windows-x86_64": [ROOT / "tests" / "support" / "under_wine.sh", "wine"],
    "linux-aarch64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
}
LINUX, WINDOWS, ARM = COMPILERS

# The far sample at the centre of a default cell that holds 1000, among empty cells.
WEIGHTS = [
    1 / max(1, 224**2 * (column**2 + row**2) / 10)
    for column in range(-2, 3)
    for row in range(-2, 3)
]
EXPECTED = pytest.approx(1000 / sum(WEIGHTS), rel=5e-5)


def run(*command, cwd=None, **environment):
    """The standard output of a command that must succeed."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def package(pattern):
    """The one file of that name among those that `./dev package` made."""
    found = list(PACKAGES.glob(pattern))
    assert len(found) == 1, f"expected one {pattern} in {PACKAGES}; run ./dev package"
    return found[0]


def snapshot(repository):
    """A repository of the working tree as it stands, committed or not."""
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    return repository.as_uri()


def cmake_build(source, build, *options):
    run("cmake", "-S", source, "-B", build, "-GNinja", *options)
    run("cmake", "--build", build, "--parallel", os.cpu_count())


def build_game(folder, *options):
    """Builds a copy of the game, and returns the folder that has its programs."""
    cmake_build(shutil.copytree(GAME, folder / "game"), folder / "build", *options)
    return folder / "build"


def assert_game_samples(program, device="opencl", platform=LINUX, **environment):
    assert float(run(*RUNNERS[platform], program, device, **environment)) == EXPECTED


def assert_command_samples(prefix, folder):
    """Samples a table on OpenCL, with the command that is installed under `prefix`."""
    (folder / "emitters.csv").write_text("x,z,channel,amount\n100,100,forest,1000\n")
    (folder / "points.csv").write_text("x,z\n112,112\n")
    table = run(
        prefix / "bin" / "ambience",
        *"sample emitters.csv --points points.csv --channel forest --device opencl".split(),
        cwd=folder,
    )
    assert float(table.splitlines()[1].split(",")[-1]) == EXPECTED


def dynamic_entries(binary, tag):
    """The values of one kind of entry, such as NEEDED, in an ELF file's dynamic section."""
    rows = (line.split() for line in run("objdump", "-p", binary).splitlines())
    return [row[1] for row in rows if len(row) == 2 and row[0] == tag]


def imports_of(binary):
    """The DLLs that a Windows binary needs."""
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", run("objdump", "-p", binary))}


def exports_of(library):
    """The names that a shared library or DLL exports."""
    if library.suffix == ".dll":
        return set(re.findall(r"^\t\[ *\d+\] (\w+)$", run("objdump", "-p", library), re.M))
    return {key.split()[1] for key in abi.exported_symbols(library)}
