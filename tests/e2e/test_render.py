"""`ambience render`, which needs no display."""

import json

import numpy as np
import pytest
from PIL import Image

from pictures import bright_middle, read_png
from programs import ASSETS, ambience

SMALL_MAP = ("--grid", 16, "--map-size", 1600)


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("AMBIENCE_DEVICE", "host")


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "wood.csv"
    path.write_text("x,z,channel,amount\n150,350,forest,4\n-450,-50,forest,2\n-750,-750,forest,4\n"
                    "550,-550,industrial,1\n")
    return path


def render(source, folder, *options):
    ambience("render", source, "-o", folder / "map.png", *options)
    return read_png(folder / "map.png").astype(int)


def test_the_bare_texture_has_a_pixel_for_each_cell_with_north_up(table):
    pixels = render(table, table.parent, *SMALL_MAP, "--texture", "--channel", "forest")
    assert pixels.shape == (16, 16, 3)
    green = pixels[:, :, 1]
    assert green[4, 9] == green[15, 0] > green[8, 3] > green[0, 0]
    assert (green != green[0, 0]).sum() == 3


def test_an_outlier_leaves_the_other_cells_their_colours(table):
    options = (*SMALL_MAP, "--texture", "--channel", "forest")
    before = render(table, table.parent, *options)
    table.write_text(table.read_text() + "750,750,forest,1e9\n")
    assert np.any(render(table, table.parent, *options) != before, axis=2).sum() == 1
    assert render(table, table.parent, *options, "--range", "0,1e9")[4, 9, 1] == before[1, 1, 1]


def test_the_composite_tells_channels_apart(table):
    pixels = render(table, table.parent, *SMALL_MAP, "--texture")
    assert np.argmax(pixels[4, 9]) == 1 and np.argmax(pixels[13, 13]) == 2


def test_a_region_fills_the_picture_with_square_pixels(table):
    pixels = render(table, table.parent, *SMALL_MAP, "--channel", "forest", "--mode", "cells",
                    "--layers", "none", "--region", "0,100,400,500", "--size", "400x200")
    assert pixels.shape == (200, 400, 3)
    assert np.allclose(bright_middle(pixels), (175, 75, 50), atol=1)


def test_a_sampled_picture_brightens_as_the_samples_rise(table):
    flags = (*SMALL_MAP, "--channel", "forest", "--mode", "near", "--near-weight", 2)
    pixels = render(table, table.parent, *flags, "--texture", "--size", "40x40")
    centres = range(-780, 800, 40)
    points = "x,z\n" + "".join(f"{x},{z}\n" for z in reversed(centres) for x in centres)
    rows = ambience("sample", table, "--points", "-", *flags, input=points).stdout.split()[1:]
    values = np.array([float(row.split(",")[-1]) for row in rows])
    luminance = (pixels.reshape(-1, 3) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    assert np.corrcoef(values, luminance ** (1 / 3))[0, 1] > 0.995


def test_the_legend_the_scale_bar_and_the_credit_are_drawn(tmp_path):
    scene = json.loads((ASSETS / "village.json").read_text())
    path = tmp_path / "village.json"
    path.write_text(json.dumps(scene))
    flags = ("--size", "640x400", "--channel", "forest")
    bare = render(path, tmp_path, *flags, "--layers", "none")
    keyed = np.any(render(path, tmp_path, *flags, "--layers", "legend") != bare, axis=2)
    assert keyed[300:, :220].sum() > 10000 and keyed[360:, 440:].sum() > 1000
    assert not keyed[:290].any()

    path.write_text(json.dumps({**scene, "credit": "Drawn from the Parish Survey"}))
    credited = render(path, tmp_path, *flags, "--layers", "none")
    assert (credited[365:, 400:].min(axis=2) > 150).sum() > 100
    assert b"Parish Survey" in (tmp_path / "map.png").read_bytes()


def test_the_composite_stands_beside_its_legend(table):
    flags = (*SMALL_MAP, "--mode", "cells", "--size", "500x500", "--layers", "legend")
    red, green, blue = np.moveaxis(render(table, table.parent, *flags), 2, 0)
    columns = np.nonzero((green > red + 40) & (green > blue + 10))[1]
    legend_width = 196
    cell = (500 - legend_width) / 16
    assert (columns > legend_width).sum() > 1.9 * cell * cell


def test_the_demo_comes_out_the_same_each_time_and_at_any_size(tmp_path):
    first = render("demo", tmp_path, "--size", "320x200")
    assert np.array_equal(render("demo", tmp_path, "--size", "320x200"), first)
    tiny = ambience("render", ASSETS / "village.json", "-o", tmp_path / "dot.png", "--size", "1x1")
    assert "too small for its legend" in tiny.stderr


@pytest.mark.parametrize("options, words", [
    (("--mode", "cells", "--smooth"), "--smooth does not apply"),
    (("--mode", "cells", "--height", 5), "--height does not apply"),
    (("--texture", "--layers", "all"), "--layers does not apply"),
    (("--range", "0,1"), "--range does not apply"),
    (("--mode", "reach"), "--reach"),
    (("--reach", 300), "--reach does not apply"),
    (("--mode", "reach", "--reach", 1e6), "128"),
    (("--mode", "reach", "--reach", 300, "--channel", "forest", "--range", "-2,0"), "above 0"),
    (("--channel", "forest", "--range", "2,1"), "LOW must be below HIGH"),
    (("--channel", "forrest"), "forest"),
    (("--layers", "roads,rivers"), "rivers"),
    (("--size", "65536x65536"), "smaller --size"),
    (("--region", "0,0,1e-20,1e-20"), "too small"),
])
def test_a_wrong_call_is_refused_and_keeps_the_older_picture(table, options, words):
    old = table.parent / "old.png"
    old.write_bytes(b"older")
    assert words in ambience("render", table, "-o", old, *options, status=2).stderr
    assert old.read_bytes() == b"older"


def level(folder, **keys):
    path = folder / "level.json"
    field = {"grid": 16, "map_size": 1600, "channels": ["river", "inn"]}
    emitters = [[-350, 50, "river", 1], [450, 50, "inn", 1]]
    path.write_text(json.dumps({"field": field, "emitters": emitters, **keys}))
    return path


def test_reach_brightens_with_the_decibels_at_head_height(tmp_path):
    flags = ("--channel", "river", "--mode", "reach", "--reach", 900)
    pixels = render(level(tmp_path), tmp_path, *flags, "--texture", "--size", "32x16")
    points = "x,y,z\n" + "".join(f"{x},1.7,{z}\n" for z in range(750, -800, -100)
                                 for x in range(-775, 800, 50))
    rows = ambience("sample", level(tmp_path), "--points", "-", *flags, input=points).stdout.split()
    powers = np.array([float(row.split(",")[-1]) for row in rows[1:]])
    luminance = (pixels.reshape(-1, 3) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    decibels = 10 * np.log10(np.maximum(powers, 10 ** -4.8))
    assert np.corrcoef(decibels, luminance ** (1 / 3))[0, 1] > 0.995


def test_reach_without_a_channel_shows_each_in_the_colour_that_the_scene_gives(tmp_path):
    pixels = render(level(tmp_path, colors={"inn": "#20e040"}), tmp_path,
                    "--mode", "reach", "--reach", 500, "--texture")
    assert np.allclose(pixels[7, 12], (0x20, 0xE0, 0x40), atol=6)
    assert pixels[7, 4, 2] > pixels[7, 4, 0] + 100


def test_the_backdrop_shows_where_the_field_is_silent(tmp_path):
    picture = np.zeros((1000, 1000, 4), np.uint8)
    picture[:500, :500] = (255, 0, 0, 255)
    picture[:500, 500:] = (0, 255, 0, 255)
    Image.fromarray(picture).save(tmp_path / "backdrop.png")
    flags = ("--mode", "cells", "--size", "160x160", "--layers")
    source = level(tmp_path, backdrop="backdrop.png")
    bare = render(source, tmp_path, *flags, "none")
    pixels = render(source, tmp_path, *flags, "backdrop")
    assert pixels[20, 20, 0] > 100 + pixels[20, 20, 1] and pixels[20, 140, 1] > 120
    assert np.allclose(pixels[85:], bare[85:], atol=1)
    assert np.allclose(pixels[75, 45], bare[75, 45], atol=40) and bare[75, 45, 2] > 200


def test_the_scale_bar_covers_no_label(tmp_path):
    source = level(tmp_path, districts=[{"x": 700, "z": -735, "name": "Millpond"}])
    flags = ("--size", "800x600", "--channel", "inn", "--layers")
    legend, labels, both = (render(source, tmp_path, *flags, layers)
                            for layers in ("legend", "labels", "labels,legend"))
    bar = np.s_[566:586, 640:786]
    assert (labels[bar].min(axis=2) > 245).sum() > 20
    assert np.array_equal(both[bar], legend[bar])
    assert (both[:564].min(axis=2) > 245).sum() == (labels.min(axis=2) > 245).sum()
