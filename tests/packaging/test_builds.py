"""Other builds of the library alone. They are unoptimised, to keep them short."""

import re
import subprocess

from outside import (
    BUILD,
    QUICKLY,
    ROOT,
    WERROR,
    assert_game_samples,
    build_game,
    cmake_build,
    exports_of,
    run,
    snapshot,
)

LIBRARY_ALONE = ["-DAMBIENCE_PROGRAMS=OFF", "-DCMAKE_BUILD_TYPE=None", QUICKLY, WERROR]


def test_fetch_content_builds_the_library_and_looks_for_nothing_else(tmp_path):
    build = build_game(tmp_path, f"-DAMBIENCE_URL={snapshot(tmp_path / 'repository')}", WERROR)
    assert_game_samples(build / "game_shared")
    assert_game_samples(build / "game_static")
    cache = (build / "CMakeCache.txt").read_text().replace(str(tmp_path), "")
    assert re.findall("(?i)sdl|gdal|cglm|cmocka|jansson|sndfile", cache) == []
    folders = {path.name for path in (build / "_deps" / "ambience-build").iterdir()}
    assert "host" in folders and not folders & {"sim", "viz", "tests"}


def test_without_opencl_the_api_is_the_same_and_the_host_does_the_work(tmp_path):
    prefix = tmp_path / "prefix"
    cmake_build(ROOT, tmp_path / "library", *LIBRARY_ALONE, "-DAMBIENCE_OPENCL=OFF")
    run("cmake", "--install", tmp_path / "library", "--prefix", prefix)
    library = tmp_path / "library" / "lib" / "libambience.so"
    assert exports_of(library) == exports_of(BUILD / "lib" / "libambience.so")
    assert b"libOpenCL" not in library.read_bytes()
    game = build_game(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}") / "game_static"
    assert_game_samples(game, "auto")
    refused = subprocess.run([game, "opencl"], capture_output=True, text=True, check=False)
    assert refused.returncode == 1 and "OpenCL" in refused.stdout
