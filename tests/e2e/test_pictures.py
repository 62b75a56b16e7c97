"""Masks and terrain, in the forms that painting programs and NumPy save them."""

import json

import numpy as np
import pytest
from PIL import Image
from programs import ambience

FIELD = {"grid": 4, "map_size": 400, "channels": ["wood"]}
NORTH_WEST = np.kron([[1, 0], [0, 0]], np.ones((4, 4)))


def write_scene(folder, **keys):
    scene = folder / "level.json"
    scene.write_text(json.dumps({"field": FIELD, **keys}))
    return scene


def mask_cells(folder, picture, field=FIELD, **keys):
    """The cells that a mask gives, south row first, and what the command says."""
    picture.save(folder / "mask.png")
    masks = [{"file": "mask.png", "channel": "wood", **keys}]
    scene = write_scene(folder, field=field, masks=masks)
    done = ambience("export", scene, "-o", folder / "cells.npy", "--device", "host")
    return np.load(folder / "cells.npy").reshape(4, 4), done.stderr


def grey(values):
    return Image.fromarray(np.uint8(np.round(255 * np.asarray(values))))


def painted(colour, alpha):
    picture = Image.new("RGBA", alpha.shape, colour)
    picture.putalpha(grey(alpha))
    return picture


@pytest.mark.parametrize("picture", [
    grey(NORTH_WEST),
    grey(NORTH_WEST).convert("1"),
    grey(NORTH_WEST).convert("P"),
    grey(NORTH_WEST).convert("RGB"),
    grey(NORTH_WEST).convert("RGBA"),
    Image.fromarray(np.uint16(65535 * NORTH_WEST)),
    painted("black", NORTH_WEST),
    painted("darkgreen", NORTH_WEST),
    painted("black", NORTH_WEST).convert("LA"),
    grey([[1, 0], [0, 0]]),
    grey(np.kron([[1, 0], [0, 0]], np.ones((37, 301)))),
])
def test_white_deposits_the_amount_for_each_hectare_in_any_form(tmp_path, picture):
    cells, said = mask_cells(tmp_path, picture, amount=3)
    assert cells == pytest.approx(3 * np.kron([[0, 0], [1, 0]], np.ones((2, 2))), abs=1e-6)
    assert "warning" not in said


def test_sixteen_bits_are_kept(tmp_path):
    cells, _ = mask_cells(tmp_path, Image.fromarray(np.uint16([[100]])))
    assert cells == pytest.approx(np.full((4, 4), 100 / 65535), rel=1e-5)


def test_a_region_places_a_mask_and_the_map_cuts_it(tmp_path):
    cells, _ = mask_cells(tmp_path, grey([[1]]), region=[150, -250, 900, -100])
    assert cells[0, 3] == pytest.approx(0.5) and cells.sum() == pytest.approx(0.5)


def test_with_spread_a_mask_is_shared_as_a_deposit_is(tmp_path):
    spread = {**FIELD, "spread": True}
    cells, _ = mask_cells(tmp_path, grey([[1]]), spread, region=[-30, -55, -20, -45], amount=100)
    assert cells[:, 1:3].sum(axis=0) == pytest.approx([0.75, 0.25])
    cells, _ = mask_cells(tmp_path, grey(np.ones((3, 5))), spread)
    assert cells == pytest.approx(np.ones((4, 4)))


def test_a_mask_that_can_be_read_two_ways_says_so(tmp_path):
    picture = grey(NORTH_WEST).convert("LA")
    picture.putpixel((7, 7), (0, 0))
    assert "both transparency and shades of grey" in mask_cells(tmp_path, picture)[1]
    cells, said = mask_cells(tmp_path, picture, by="grey")
    assert cells.sum() == pytest.approx(4) and "warning" not in said


def test_an_opaque_background_is_not_taken_for_paint_in_silence(tmp_path):
    picture = Image.new("RGBA", (8, 8), (0, 0, 0, 254))
    picture.putpixel((0, 0), (0, 200, 0, 255))
    assert "only its alpha is used" in mask_cells(tmp_path, picture)[1]
    assert "all of it sounds" in mask_cells(tmp_path, grey(NORTH_WEST), by="alpha")[1]


def test_a_bad_picture_is_an_error_that_names_it(tmp_path):
    good = tmp_path / "good.png"
    grey(np.random.default_rng(1).random((40, 40))).save(good)
    data = good.read_bytes()
    (tmp_path / "cut.png").write_bytes(data[:-100])
    (tmp_path / "altered.png").write_bytes(data[:200] + b"?" + data[201:])
    (tmp_path / "empty.png").write_bytes(b"")
    grey([[1]]).save(tmp_path / "jpeg.png", "JPEG")
    Image.new("1", (8193, 1)).save(tmp_path / "wide.png")
    causes = {"cut": "cut short", "altered": "damaged", "empty": "not a PNG", "jpeg": "not a PNG",
              "wide": "the limit is 8192", "missing": "No such file"}
    for name, cause in causes.items():
        file = f"{name}.png"
        for keys in {"backdrop": file}, {"masks": [{"file": file, "channel": "wood"}]}:
            said = ambience("inspect", write_scene(tmp_path, **keys), status=1).stderr
            assert file in said and cause in said


def heights_in_save(folder, terrain, shape):
    """The heights end the field's section, which is the first."""
    ambience("run", write_scene(folder, terrain=terrain), "--frames", 1, "--device", "host",
             "--save", folder / "level.amb")
    data = (folder / "level.amb").read_bytes()
    end = 48 + int.from_bytes(data[40:48], "little")
    return np.frombuffer(data[end - 4 * np.prod(shape):end], "<f4").reshape(shape)


def test_terrain_is_the_same_in_any_form(tmp_path):
    south_first = np.array([[0, 51, 102], [153, 204, 255]])
    arrays = [np.float32(south_first), np.asfortranarray(south_first, ">f8"), np.int16(south_first)]
    for array in arrays:
        np.save(tmp_path / "land.npy", array)
        assert (heights_in_save(tmp_path, "land.npy", (2, 3)) == south_first).all()
    picture = Image.fromarray(np.uint8(south_first[::-1]))
    deep = Image.fromarray(np.uint16(257 * south_first[::-1]))
    for form in picture, picture.convert("RGB"), deep:
        form.save(tmp_path / "land.png")
        heights = heights_in_save(tmp_path, {"file": "land.png", "range": [-5, 250]}, (2, 3))
        assert heights == pytest.approx(south_first - 5, abs=1e-4)


def test_bad_terrain_is_an_error_that_names_the_cause(tmp_path):
    np.save(tmp_path / "nan.npy", [[0, 0, 0], [0, 0, np.nan]])
    np.save(tmp_path / "ragged.npy", np.array([[1, 2], [3]], dtype=object))
    np.save(tmp_path / "cube.npy", np.zeros((2, 2, 3)))
    np.save(tmp_path / "wide.npy", np.zeros((1, 4098)))
    np.save(tmp_path / "flat.npy", np.zeros((2, 2)))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "flat.npy").read_bytes()[:-3])
    Image.new("RGB", (2, 2), "green").save(tmp_path / "green.png")
    Image.new("L", (4098, 1)).save(tmp_path / "wide.png")
    Image.new("L", (2, 2)).save(tmp_path / "flat.png")
    cases = [("nan.npy", None, "row 1, column 2 is nan"), ("ragged.npy", None, "ragged"),
             ("cube.npy", None, "must be 2-D"), ("wide.npy", None, "the limit is 4097"),
             ("cut.npy", None, "short"), ("flat.npy", [0, 1], "takes no range"),
             ("green.png", [0, 1], "in colour"), ("wide.png", [0, 1], "the limit is 4097"),
             ("flat.png", None, "needs a range"), ("flat.png", [9, 1], "must rise")]
    for file, heights, cause in cases:
        scene = write_scene(tmp_path, terrain={"file": file, "range": heights})
        said = ambience("inspect", scene, status=1).stderr
        assert file in said and cause in said
