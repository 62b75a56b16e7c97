"""Built kernels are kept, and a damaged or unwritable cache does no harm."""

from programs import ASSETS, ambience


def inspect_on(device, **env):
    """Sweeps a field on the device, and returns its totals."""
    source = ASSETS / "emitters.csv"
    return ambience("inspect", source, "--json", "--device", device, env=env).stdout


def kernels_in(folder):
    paths = [*folder.rglob("*.so"), *folder.rglob("*.bc")]
    return {path: path.stat().st_mtime_ns for path in paths}


def test_kernels_are_kept_and_damaged_ones_built_again(tmp_path):
    expected = inspect_on("opencl", POCL_CACHE_DIR=str(tmp_path))
    built = kernels_in(tmp_path)
    assert len(built) >= 2
    assert inspect_on("opencl", POCL_CACHE_DIR=str(tmp_path)) == expected
    assert kernels_in(tmp_path) == built

    for path in built:
        whole = path.read_bytes()
        path.write_bytes(whole[:5000] if path.suffix == ".so" else bytes(len(whole)))
    assert inspect_on("opencl", POCL_CACHE_DIR=str(tmp_path)) == expected


def test_a_cache_that_cannot_be_written_is_replaced_for_the_run(tmp_path):
    (tmp_path / "file").write_text("not a folder")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    totals = inspect_on("opencl", POCL_CACHE_DIR=str(tmp_path / "file"), TMPDIR=str(scratch))
    assert totals == inspect_on("host")
    assert not list(scratch.iterdir())
