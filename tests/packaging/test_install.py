"""The Linux archive works wherever it is unpacked, and so do the Debian package's files."""

import re

import pytest

from outside import (
    BUILD,
    GAME,
    LINUX,
    ROOT,
    assert_command_samples,
    assert_game_samples,
    build_game,
    dynamic_entries,
    package,
    run,
)


@pytest.fixture(scope="module", name="prefix")
def linux_tree(trees):
    return trees[LINUX]


@pytest.fixture(scope="module", name="usr")
def debian_tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run("dpkg-deb", "--extract", package("*.deb"), folder)
    return folder / "usr"


def library_folder(prefix):
    (library,) = prefix.glob("lib*/**/libambience.so")
    return library.parent


def test_the_tree_has_every_part(prefix):
    built = {program.name for program in (BUILD / "bin").iterdir()}
    shipped = {name for name in built if not name.startswith("ambience-bench")}
    assert {program.name for program in (prefix / "bin").iterdir()} == shipped
    assert (prefix / "share/man/man1/ambience.1").is_file()
    assert (prefix / "share/ambience/village.json").is_file()
    library = library_folder(prefix) / "libambience.so"
    assert dynamic_entries(library, "SONAME") == ["libambience.so.1"]


def test_no_installed_file_points_into_the_checkout(prefix):
    places = [str(place).encode() for place in (f"{ROOT}/assets", ROOT / "build")]
    for path in prefix.rglob("*"):
        if path.is_file():
            assert not any(place in path.read_bytes() for place in places), path


def test_the_library_and_the_command_need_little(prefix):
    needed = dynamic_entries(library_folder(prefix) / "libambience.so", "NEEDED")
    assert all(re.match(r"lib(c|m|dl|pthread)\.so|ld-linux", name) for name in needed), needed
    needed = dynamic_entries(prefix / "bin" / "ambience", "NEEDED")
    assert needed and not any(re.search("SDL|gdal", name) for name in needed)


def test_the_command_samples(prefix, tmp_path):
    assert_command_samples(prefix, tmp_path)


def test_the_command_finds_its_siblings_and_assets(prefix, tmp_path):
    shape = "[[24.94, 60.17], [24.95, 60.17], [24.95, 60.18], [24.94, 60.17]]"
    (tmp_path / "wood.geojson").write_text(
        '{"type": "Feature", "properties": {"landuse": "forest"}, '
        f'"geometry": {{"type": "Polygon", "coordinates": [{shape}]}}}}'
    )
    (tmp_path / "link").symlink_to(prefix / "bin" / "ambience")
    for words in ("import wood.geojson -o wood.json", "render wood.json -o wood.png"):
        run(tmp_path / "link", *words.split(), cwd=tmp_path, AMBIENCE_DEVICE="host")
    assert (tmp_path / "wood.png").read_bytes().startswith(b"\x89PNG")


def test_a_game_links_either_library_through_the_cmake_package(prefix, tmp_path):
    build = build_game(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "libambience.so.1" in dynamic_entries(build / "game_shared", "NEEDED")
    assert "libambience.so.1" not in dynamic_entries(build / "game_static", "NEEDED")
    assert_game_samples(build / "game_shared")
    assert_game_samples(build / "game_static")


@pytest.mark.parametrize("compiler, static", [("gcc", False), ("gcc", True), ("g++", False)])
def test_a_game_builds_through_pkg_config(prefix, tmp_path, compiler, static):
    folder = library_folder(prefix)
    query = ["pkg-config", "--cflags", "--libs", *["--static"] * static, "ambience"]
    flags = run(*query, PKG_CONFIG_PATH=folder / "pkgconfig")
    if static:
        flags = flags.replace("-lambience", "-l:libambience.a")
    run(compiler, GAME / "game.c", *flags.split(), "-o", tmp_path / "game")
    assert_game_samples(tmp_path / "game", LD_LIBRARY_PATH="" if static else folder)


def test_the_package_depends_on_every_library_that_it_uses(usr):
    deb = package("*.deb")
    choices = run("dpkg-deb", "--field", deb, "Depends").split(",")
    depends = [choice.split()[0] for choice in choices]
    binaries = [*(usr / "bin").iterdir(), library_folder(usr) / "libambience.so"]
    needed = {name for binary in binaries for name in dynamic_entries(binary, "NEEDED")}
    provided = {path.split("/")[-1] for path in run("dpkg-query", "-L", *depends).splitlines()}
    assert needed and needed <= provided
    assert not any(name.endswith("-dev") for name in depends)
    assert "Inst ambience" in run("apt-get", "install", "--simulate", "--reinstall", deb)


def test_the_package_samples(usr, tmp_path):
    assert_command_samples(usr, tmp_path)
    assert_game_samples(build_game(tmp_path, f"-DCMAKE_PREFIX_PATH={usr}") / "game_shared")
