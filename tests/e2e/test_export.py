"""ambience export as .npy, CSV and PNG."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from programs import ASSETS, ambience

TOWN = ASSETS / "emitters.csv"
RASTER = ("--region", "-2600,900,-1000,2100", "--size", "8x6", "--height", 30)


def export(path, *flags, source=TOWN, **options):
    return ambience("export", source, "-o", path, *flags, **options)


def exported_array(*flags, **options):
    return np.load(io.BytesIO(export("-", "--format", "npy", *flags, text=False, **options).stdout))


def table_of(text):
    return np.genfromtxt(io.StringIO(text), delimiter=",", names=True, dtype=np.float32)


def values_of(path):
    with Image.open(path) as picture:
        scale, offset = (float(picture.text[f"ambience:{key}"]) for key in ("scale", "offset"))
        return np.array(picture)[::-1] * scale + offset, scale, picture.text


def test_the_array_is_indexed_like_the_library():
    table = b"x,z,channel,amount\n-140,140,b,2.5\n140,-40,a,-1\n"
    field = exported_array("--grid", 3, "--map-size", 300, "--channels", "a,b", source="-",
                           input=table)
    expected = np.zeros((2, 3, 3), np.float32)
    expected[1, 2, 0] = 2.5
    expected[0, 1, 2] = -1
    assert field.dtype == np.float32 and np.array_equal(field, expected)


def test_the_field_is_the_same_in_each_format(tmp_path):
    field = exported_array()
    facts = json.loads(ambience("inspect", TOWN, "--json").stdout)
    assert np.allclose(field.sum((1, 2), dtype=float), list(facts["totals"].values()), rtol=1e-12)
    assert np.array_equal(exported_array("--channel", "forest"), field[14])

    table = table_of(export("-").stdout)
    assert table.dtype.names == ("x", "z", *facts["channels"])
    assert np.array_equal(table["forest"], field[14].ravel())
    assert (table["x"][1], table["z"][1]) == (-7168 + 336, -7168 + 112)

    export(tmp_path / "f.png", "--channel", "forest")
    values, step, text = values_of(tmp_path / "f.png")
    assert (tmp_path / "f.png").read_bytes()[24:26] == bytes([16, 0])  # bits, and grey
    assert step == pytest.approx(field[14].max() / 65535)
    assert np.abs(values - field[14]).max() <= step * 0.501
    assert text["ambience:channel"] == "forest"
    assert text["ambience:region"] == "-7168,-7168,7168,7168"


@pytest.mark.parametrize("flags", ["--channel forest --mode near --near-weight 2 --smooth",
                                   "--channel forest --mode far --max-per-cell 2", "--mode blend"])
def test_a_raster_holds_what_sample_gives_at_its_pixels(flags):
    text = export("-", *RASTER, *flags.split()).stdout
    raster = table_of(text)
    assert len(raster) == 48 and tuple(raster[0])[:3] == (-2500, 30, 1000)
    points = "".join(",".join(line.split(",")[:3]) + "\n" for line in text.splitlines())
    sampled = ambience("sample", TOWN, "--points", "-", *flags.split(), input=points).stdout
    assert raster["forest"].max() > 1
    assert np.allclose(raster["forest"], table_of(sampled)["forest"], rtol=1e-4, atol=1e-6)


def test_a_png_keeps_negative_values_a_given_range_and_the_credit(tmp_path):
    (tmp_path / "e.csv").write_text("x,z,channel,amount\n0,0,oil,-2\n500,0,oil,6\n")
    scene = tmp_path / "s.json"
    scene.write_text(json.dumps({"credit": "© Zoë", "emitters": ["e.csv"]}))
    export(tmp_path / "a.png", "--channel", "oil", source=scene)
    values, _, text = values_of(tmp_path / "a.png")
    assert (values.min(), values.max()) == pytest.approx((-2, 6)) and text["Copyright"] == "© Zoë"
    done = export(tmp_path / "a.png", "--channel", "oil", "--range", "0,4", source=scene)
    assert "2 of 4096 pixels" in done.stderr
    assert values_of(tmp_path / "a.png")[0].max() == pytest.approx(4)
    export(tmp_path / "a.png", "--channel", "ore", source=scene)
    assert not values_of(tmp_path / "a.png")[0].any()


@pytest.mark.parametrize("flags, words", [
    ("a.png", "--channel"),
    ("a.jpg", "--format"),
    ("a.npy --range 0,1", "--range does not apply"),
    ("a.png --channel oil --range 1,1", "empty"),
    ("a.npy --smooth", "--smooth does not apply"),
    ("a.npy --height 5", "--height does not apply"),
    ("a.npy --region 5,0,1,1", "empty"),
    ("a.npy --region -1e9,0,1e9,1", "--size"),
    ("a.npy --size 65536x65536", "limit"),
])
def test_a_wrong_call_writes_nothing(tmp_path, flags, words):
    assert words in export(*flags.split(), cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())
