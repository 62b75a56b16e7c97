"""GDAL's own tools find an exported GeoTIFF where the map was."""

import json
import subprocess
import time
from pathlib import Path

import numpy
import pytest

import maps
from programs import BIN, ambience

pytestmark = maps.needs_importer


def gdal(*arguments):
    return subprocess.run([*map(str, arguments)], check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("origin", [maps.HELSINKI, (180, -16.8)])
def test_bands_are_named_and_placed(tmp_path, origin):
    made = maps.Imported(maps.write(tmp_path / "town.osm", maps.town(), origin))
    picture = tmp_path / "town.tif"
    ambience("export", made.path, "-o", picture, "--device", "host")
    assert len(list(tmp_path.iterdir())) == 3
    info = json.loads(gdal("gdalinfo", "-json", picture))
    channels = made.scene["field"]["channels"]
    assert [band["description"] for band in info["bands"]] == channels
    assert "OpenStreetMap" in info["metadata"][""]["TIFFTAG_COPYRIGHT"]
    lon, lat = info["wgs84Extent"]["coordinates"][0][0]
    expected = maps.to_degrees(origin, -320, 320)
    assert (lon % 360, lat) == pytest.approx((expected[0] % 360, expected[1]), abs=1e-5)

    # The scene's own field, at a place in the office block.
    ambience("export", made.path, "-o", tmp_path / "town.npy", "--device", "host")
    cell = numpy.load(tmp_path / "town.npy")[:, (320 - 175) // 10, (320 + 105) // 10]
    place = maps.to_degrees(origin, 105, -175)
    found = gdal("gdallocationinfo", "-valonly", "-wgs84", picture, *place).split()
    assert cell[channels.index("office_high")] > 0
    assert numpy.array_equal(numpy.array(found, dtype=numpy.float32), cell)


def test_a_sampled_region_goes_through_a_pipe(tmp_path):
    made = maps.Imported(maps.write(tmp_path / "town.osm", maps.town()))
    flags = "--format tif --channel forest --mode far --region -300,-200,100,0 --size 80x20"
    done = ambience("export", made.path, "-o", "-", *flags.split(), "--device", "host", text=False)
    (tmp_path / "part.tif").write_bytes(done.stdout)
    info = json.loads(gdal("gdalinfo", "-json", tmp_path / "part.tif"))
    assert info["geoTransform"] == [-300, 5, 0, 0, 0, -10]
    assert [band["description"] for band in info["bands"]] == ["forest"]


def test_reach_has_the_values_of_the_other_formats(tmp_path):
    made = maps.Imported(maps.write(tmp_path / "town.osm", maps.town()))
    flags = "--mode reach --reach 100 --size 16x16 --device host".split()
    for name in ("town.tif", "town.npy"):
        ambience("export", made.path, "-o", tmp_path / name, *flags)
    found = gdal("gdallocationinfo", "-valonly", tmp_path / "town.tif", 4, 12).split()
    expected = numpy.load(tmp_path / "town.npy")[:, 15 - 12, 4]
    assert expected.max() > 0
    assert numpy.array_equal(numpy.array(found, dtype=numpy.float32), expected)


def test_a_killed_export_leaves_no_file(tmp_path):
    made = maps.Imported(maps.write(tmp_path / "town.osm", maps.town()))
    before = set(tmp_path.iterdir())
    flags = "--mode far --channel forest --size 8000x8000 --device host".split()
    call = [BIN / "ambience", "export", made.path, "-o", tmp_path / "town.tif", *flags]

    def open_outputs(process):
        links = [each.resolve() for each in Path(f"/proc/{process.pid}/fd").iterdir()]
        return sum(link.parent == tmp_path and link != made.path for link in links)

    with subprocess.Popen(call) as process:
        while process.poll() is None and open_outputs(process) < 2:  # the second is GDAL's
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -9
    assert set(tmp_path.iterdir()) == before


def test_a_city_with_no_place_on_the_earth_is_refused(tmp_path):
    table = tmp_path / "emitters.csv"
    table.write_text("x,z,channel\n0,0,forest\n")
    done = ambience("export", table, "-o", tmp_path / "field.tif", "--device", "host", status=1)
    assert "no place on the Earth" in done.stderr
    assert list(tmp_path.iterdir()) == [table]
