"""OpenStreetMap files as extracts, editors and Overpass really leave them."""

import bz2
import os
import subprocess

import pytest

import maps
from maps import Imported, box, refusal

pytestmark = maps.needs_importer

FOREST = {"landuse": "forest"}
WATER = {"natural": "water"}
HOUSE = {"residential_low": 0.01}


def tag_text(tags):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())


def location(at):
    lon, lat = maps.to_degrees(maps.HELSINKI, *at)
    return f'lat="{lat:.7f}" lon="{lon:.7f}"'


class Drawing:
    """Collects elements, beginning with one house. A place of None is a missing node."""

    def __init__(self, house=True):
        self.nodes, self.rows = {}, []
        if house:
            self.ring(box(-50, -50, 10, 10), building="house")

    def node(self, at):
        return (
            9000 + len(self.rows) if at is None else self.nodes.setdefault(at, len(self.nodes) + 1)
        )

    def way(self, *places, attributes="", number=None, **tags):
        number = number or len(self.rows) + 1
        refs = "".join(f'<nd ref="{self.node(at)}"/>' for at in places)
        self.rows.append(f'<way id="{number}" {attributes}>{refs}{tag_text(tags)}</way>')
        return number

    def ring(self, places, **options):
        return self.way(*places, places[0], **options)

    def multipolygon(self, outer, inner=(), **tags):
        roles = [(way, "outer") for way in outer] + [(way, "inner") for way in inner]
        members = "".join(f'<member type="way" ref="{n}" role="{role}"/>' for n, role in roles)
        tags = tag_text({"type": "multipolygon", **tags})
        self.rows.append(f'<relation id="{len(self.rows) + 1}">{members}{tags}</relation>')

    def elements(self):
        return [f'<node id="{n}" {location(at)}/>' for at, n in self.nodes.items()] + self.rows


def save(path, elements):
    path.write_text('<osm version="0.6">\n' + "\n".join(elements) + "\n</osm>")
    return path


@pytest.fixture(name="load")
def loader(tmp_path):
    return lambda drawing: Imported(save(tmp_path / "map.osm", drawing.elements()))


def check(made, **totals):
    assert made.totals == pytest.approx({**HOUSE, **totals}, rel=2e-3)


def osmium(*arguments):
    subprocess.run(["osmium", *arguments], check=True, capture_output=True)


def test_an_area_that_lacks_a_hole_is_kept_and_counted(load):
    map_ = Drawing()
    map_.multipolygon([map_.ring(box(0, 0, 300, 300))], [999], **FOREST)
    made = load(map_)
    check(made, forest=9)
    assert made.counted("lacks some") == 1
    assert "lack members" in made.notes


def cut_lake():
    map_ = Drawing()
    map_.multipolygon([map_.way((0, 0), (300, 0), (300, 300)), 999], **WATER)
    return map_


def test_a_cut_lake_has_only_the_shore_that_the_file_has_in_every_form(tmp_path):
    plain = save(tmp_path / "lake.osm", cut_lake().elements())
    (tmp_path / "lake.osm.bz2").write_bytes(bz2.compress(plain.read_bytes()))
    osmium("cat", plain, "-o", tmp_path / "lake.osm.pbf")
    osmium("add-locations-to-ways", plain, "-o", tmp_path / "located.osm.pbf")
    save(tmp_path / "unsorted.osm", cut_lake().elements()[::-1])
    for name in ("lake.osm", "lake.osm.bz2", "lake.osm.pbf", "located.osm.pbf", "unsorted.osm"):
        check(Imported(tmp_path / name), waterfront_low=0.6)
    (tmp_path / "lake.osm.bz2").write_bytes(bz2.compress(plain.read_bytes())[:-3])
    assert "cut short" in refusal(tmp_path / "lake.osm.bz2")


def test_a_shore_that_runs_far_beyond_the_town_does_not_stretch_the_map(load):
    map_ = Drawing(house=False)
    for i in range(400):
        map_.ring(box(i % 20 * 20, i // 20 * 20, 10, 10), building="house")
    shore = map_.way(*((500 + abs(z), z) for z in range(-9000, 9001, 100)))
    map_.multipolygon([shore, 9999], **WATER)
    made = load(map_)
    assert made.scene["field"]["map_size"] < 2100
    assert made.totals["waterfront_low"] > 1.5
    assert made.counted("cut at the map's edge") == 1


def test_o5m_is_read(tmp_path):
    # A header, then node 1 at 0, 0 with no version and one tag, then the end mark.
    node = b"\x02\x00\x00\x00" + b"\x00amenity\x00police\x00"
    whole = b"\xff\xe0\x04o5m2" + b"\x10" + bytes([len(node)]) + node + b"\xfe"
    path = tmp_path / "town.o5m"
    path.write_bytes(whole)
    assert len(Imported(path).scene["stations"]) == 1
    path.write_bytes(whole[:-5])
    assert "cut short" in refusal(path)


def test_a_change_file_is_refused_with_what_to_do(tmp_path):
    osmium("cat", save(tmp_path / "a.osm", Drawing().elements()), "-o", tmp_path / "day.osc.gz")
    assert "osmium apply-changes" in refusal(tmp_path / "day.osc.gz")


def test_a_file_too_large_for_the_memory_is_refused_unread(tmp_path):
    path = tmp_path / "planet.osm.pbf"
    path.touch()
    os.truncate(path, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") // 4)
    message = refusal(path)
    path.unlink()
    assert "GB of memory" in message and "osmium extract" in message


def test_an_area_cut_in_several_places_is_closed_across_the_gaps(load):
    map_ = Drawing()
    south = [map_.way((0, 0), (500, 0)), map_.way((1000, 0), (500, 0))]
    north = map_.way((0, 200), (1000, 200))
    holes = [map_.ring(box(100, 50, 100, 100)), map_.ring(box(100, 400, 100, 100))]
    map_.multipolygon([north, 998, *south, 999], holes, **FOREST)
    check(load(map_), forest=19)


def test_far_apart_straight_sides_still_make_an_area(load):
    map_ = Drawing()
    map_.multipolygon([map_.way((0, 0), (0, 100)), 999, map_.way((900, 0), (900, 100))], **FOREST)
    check(load(map_), forest=9)


def test_a_cut_river_keeps_its_banks_and_hides_its_centre_line(load):
    map_ = Drawing()
    banks = [map_.way((0, 0), (1000, 0)), 999, map_.way((0, 100), (1000, 100))]
    map_.multipolygon(banks, water="river", **WATER)
    map_.way((0, 50), (500, 50), (1000, 50), waterway="river")
    check(load(map_), waterfront_low=2 * 2)  # twice the base width


def cut_map(path, map_, bounds=(0, 0, 1000, 1000)):
    (west, south), (east, north) = (
        maps.to_degrees(maps.HELSINKI, *at) for at in (bounds[:2], bounds[2:])
    )
    row = f'<bounds minlon="{west}" minlat="{south}" maxlon="{east}" maxlat="{north}"/>'
    return save(path, [row, *map_.elements()])


def add_houses(map_, west, south, side):
    for i in range(25):
        at = west + i % 5 * (side - 10) / 4, south + i // 5 * (side - 10) / 4
        map_.ring(box(*at, 10, 10), building="house")


def forest_of(path):
    made = Imported(path, "--map-size", "4000")
    return pytest.approx(made.totals["forest"], rel=5e-3), made.notes


# The south-west corner of the box, 9 ha of its 100, as each kind of extract leaves its outline.
CORNERS = {
    "nodes dropped": [None, (10, 300), (300, 300), (300, 10), None],
    "whole ways": [(0, 300), (300, 300), (300, 0)],
}


@pytest.mark.parametrize("outline", CORNERS)
@pytest.mark.parametrize("houses_at, hectares", [(50, 91), (600, 9)])
def test_a_cut_wood_lies_on_the_side_without_houses(tmp_path, outline, houses_at, hectares):
    map_ = Drawing(house=False)
    add_houses(map_, houses_at, houses_at, 200)
    map_.multipolygon([map_.way(*CORNERS[outline]), 999], **FOREST)
    plain = cut_map(tmp_path / "cut.osm", map_)
    osmium("cat", plain, "-o", tmp_path / "cut.osm.pbf")
    for path in plain, tmp_path / "cut.osm.pbf":
        found, notes = forest_of(path)
        assert found == hectares
        assert "1 are closed along the extract's border" in notes and "warning" not in notes


def test_a_cut_wood_lies_around_its_clearing(tmp_path):
    map_ = Drawing(house=False)
    outer = [map_.way(*CORNERS["whole ways"]), map_.ring(box(650, 650, 100, 100)), 999]
    map_.multipolygon(outer, [map_.ring(box(600, 600, 200, 200))], **FOREST)
    assert forest_of(cut_map(tmp_path / "cut.osm", map_))[0] == 91 - 4 + 1


def test_a_wood_of_which_the_box_has_only_a_clearing_fills_the_rest(tmp_path):
    map_ = Drawing(house=False)
    map_.multipolygon([999], [map_.ring(box(600, 600, 200, 200))], **FOREST)
    assert forest_of(cut_map(tmp_path / "cut.osm", map_))[0] == 96


def test_a_whole_outer_ring_stays_as_it_is_whatever_stands_in_it(tmp_path):
    map_ = Drawing(house=False)
    add_houses(map_, 50, 50, 200)
    map_.multipolygon([map_.ring(box(0, 0, 300, 300))], [999], **FOREST)
    assert forest_of(cut_map(tmp_path / "cut.osm", map_))[0] == 9


def test_a_side_that_nothing_shows_is_called_a_guess(tmp_path):
    map_ = Drawing(house=False)
    map_.multipolygon([map_.way((0, 400), (1000, 400)), 999], **FOREST)
    found, notes = forest_of(cut_map(tmp_path / "cut.osm", map_))
    assert found == 40
    assert "relation 2 is cut, and its 40.0 ha are a guess" in notes


def test_the_edge_that_closes_a_long_gap_is_no_stray(tmp_path):
    map_ = Drawing(house=False)
    map_.multipolygon([map_.way((-3000, 400), (-2990, 400), (4000, 400)), 999], **FOREST)
    assert forest_of(cut_map(tmp_path / "cut.osm", map_))[0] == 40


def test_a_cut_wood_keeps_what_the_file_has_beyond_the_box(tmp_path):
    map_ = Drawing(house=False)
    outline = map_.way((1500, 100), (1500, 400), (800, 400), (800, 100))
    map_.multipolygon([outline, map_.way((800, 100), (1200, 100)), 999], **FOREST)
    assert forest_of(cut_map(tmp_path / "cut.osm", map_))[0] == 21


def test_a_way_whose_outer_nodes_were_unlisted_is_closed_along_the_box(tmp_path):
    map_ = Drawing(house=False)
    add_houses(map_, 400, 50, 200)
    map_.way((10, 300), (500, 300), (990, 300), **FOREST)
    assert forest_of(cut_map(tmp_path / "cut.osm", map_))[0] == 70


def test_a_file_without_bounds_has_the_box_of_its_ways(tmp_path):
    map_ = Drawing(house=False)
    add_houses(map_, 50, 50, 200)
    map_.way(None, (0, 0), (1000, 1000), None, highway="track")
    map_.multipolygon([map_.way(*CORNERS["nodes dropped"]), 999], **FOREST)
    assert forest_of(save(tmp_path / "cut.osm", map_.elements()))[0] == 91


def test_a_gap_far_inside_the_box_gets_a_straight_edge_and_a_warning(tmp_path):
    map_ = Drawing(house=False)
    map_.multipolygon([map_.way((100, 100), (300, 100), (300, 300)), 999], **FOREST)
    found, notes = forest_of(cut_map(tmp_path / "cut.osm", map_))
    assert found == 2
    assert "straight edges stand for" in notes


def test_an_island_whose_lake_is_missing_is_shore_and_no_land(load):
    map_ = Drawing()
    map_.multipolygon([999], [map_.ring(box(0, 0, 100, 100))], **WATER)
    map_.multipolygon([999], [map_.ring(box(200, 0, 100, 100))], **FOREST)
    map_.multipolygon([998], **FOREST)
    made = load(map_)
    check(made, waterfront_low=0.4)
    assert made.counted("lacks the geometry") == 2


def test_rings_nest_whatever_their_order_and_roles(load):
    map_ = Drawing()
    island, hole = map_.ring(box(120, 120, 50, 50)), map_.ring(box(100, 100, 100, 100))
    halves = [map_.way((0, 0), (300, 0), (300, 300)), map_.way((0, 0), (0, 300), (300, 300))]
    map_.multipolygon([island, halves[0], hole, halves[1], halves[1]], **FOREST)
    made = load(map_)
    check(made, forest=8.25)
    assert made.counted("imported whole") == 2


@pytest.mark.parametrize("relation_tags", [{}, {"building": "industrial"}])
def test_tags_on_the_outer_way_count_once_and_keep_the_hole(load, relation_tags):
    map_ = Drawing()
    outer = map_.ring(box(0, 0, 200, 100), building="industrial")
    map_.multipolygon([outer], [map_.ring(box(10, 10, 50, 50))], **relation_tags)
    check(load(map_), industrial=1.75)


def test_lines_are_not_drawn_across_missing_nodes(load):
    map_ = Drawing()
    map_.way((0, 0), (20, 0), None, (20, 1000), (0, 1000), highway="primary")
    map_.way(None, (100, 0), (200, 0), None, (200, 500), (100, 500), natural="coastline")
    map_.ring([(300, 0), (400, 0), (400, 100), None, (300, 100)], **WATER)
    map_.way(None, (500, 0), (600, 0), (600, 100), (500, 100), None, landuse="farmland")
    made = load(map_)
    assert made.road_lengths() == pytest.approx([20, 20], abs=0.05)
    check(made, waterfront_low=0.2 + 0.3, seagull=0.2, agriculture=1)
    assert made.counted("lacks some") == 4


def test_an_outline_that_was_left_open_is_closed(load):
    map_ = Drawing()
    map_.way(*box(0, 0, 100, 100), building="industrial")
    map_.way((200, 0), (300, 0), (400, 5), **FOREST)
    made = load(map_)
    check(made, industrial=1)
    assert (made.counted("mended"), made.counted("wrong shape")) == (1, 1)


def test_neighbouring_extracts_complete_each_other(tmp_path):
    map_ = Drawing()
    halves = [map_.way((0, 0), (300, 0), (300, 300)), map_.way((300, 300), (0, 300), (0, 0))]
    map_.multipolygon(halves, **FOREST)
    paths = [
        save(
            tmp_path / f"{way}.osm",
            [row for row in map_.elements() if f'<way id="{way}"' not in row],
        )
        for way in halves
    ]
    made = Imported(*paths)
    check(made, forest=9)
    assert made.counted("imported whole") == 2


def test_files_that_each_count_from_one_stay_apart(tmp_path):
    other = Drawing(house=False)
    other.ring(box(0, 0, 100, 100), **FOREST)
    paths = save(tmp_path / "a.osm", Drawing().elements()), save(
        tmp_path / "b.osm", other.elements()
    )
    check(Imported(*paths), forest=1)


@pytest.mark.parametrize("mark", ['action="delete"', 'visible="false"'])
def test_deleted_elements_are_left_out(load, mark):
    map_ = Drawing()
    map_.ring(box(0, 0, 100, 100), attributes=mark, building="industrial")
    map_.rows.append(
        f'<node id="-7" {mark} {location((5, 5))}>{tag_text({"amenity": "police"})}</node>'
    )
    made = load(map_)
    check(made)
    assert made.scene["stations"] == []
    assert made.counted("deleted") == 2


def test_the_newest_version_counts(tmp_path):
    map_ = Drawing()
    map_.ring(box(0, 0, 100, 100), number=50, attributes='version="1"', **FOREST)
    map_.ring(box(0, 0, 200, 100), number=50, attributes='version="2"', landuse="farmland")
    map_.ring(box(0, 200, 100, 100), number=51, attributes='version="1"', **FOREST)
    map_.way(number=51, attributes='version="2" visible="false"')
    plain = save(tmp_path / "history.osm", map_.elements())
    osmium("cat", plain, "-o", tmp_path / "history.osh.pbf")
    osmium("cat", plain, "-o", tmp_path / "history.osh")
    for path in (plain, tmp_path / "history.osh", tmp_path / "history.osh.pbf"):
        check(Imported(path), agriculture=2)


@pytest.mark.parametrize("copies", [(FOREST, {}), ({}, FOREST), (FOREST, FOREST)])
def test_a_repeated_way_counts_once_with_its_tags(load, copies):
    map_ = Drawing()
    for tags in copies:
        map_.ring(box(0, 0, 100, 100), number=50, **tags)
    made = load(map_)
    check(made, forest=1)
    assert made.counted("imported whole") == 2


def test_overpass_geometry_and_centres_are_read(load):
    def nodes(places, numbered):
        places = [*places, places[0]]
        refs = [f'ref="{-1 - places.index(at)}"' if numbered else "" for at in places]
        return "".join(f"<nd {ref} {location(at)}/>" for ref, at in zip(refs, places))

    def member(role, number, places):
        return f'<member type="way" ref="{number}" role="{role}">{nodes(places, False)}</member>'

    bounds = '<bounds minlat="60" minlon="24" maxlat="61" maxlon="25"/>'
    members = member("outer", 70, box(200, 0, 200, 200)) + member(
        "inner", 71, box(250, 50, 100, 100)
    )
    field = tag_text({"type": "multipolygon", "landuse": "farmland"})
    centre = f'<center {location((5, 5))}/><nd ref="800"/><nd ref="801"/>'
    map_ = Drawing()
    map_.rows += [
        "<note>The data is from somewhere.</note>",
        f'<way id="60">{bounds}{nodes(box(0, 0, 100, 100), True)}{tag_text(FOREST)}</way>',
        f'<relation id="1">{bounds}{members}{field}</relation>',
        f'<way id="61">{centre}{tag_text({"amenity": "police"})}</way>',
        f'<way id="62">{centre}{tag_text({"building": "yes"})}</way>',
    ]
    made = load(map_)
    check(made, forest=1, agriculture=3)
    assert len(made.scene["stations"]) == 1
    assert made.counted("wrong shape") == 1


@pytest.mark.parametrize(
    "row, words",
    [
        ("<remark> runtime error: Query timed out </remark>", "Query timed out"),
        ('<node id="5" lat="95" lon="1"/>', 'line 7: lat="95"'),
        ('<node id="x" lat="5" lon="1"/>', 'id="x"'),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, row, words):
    assert words in refusal(save(tmp_path / "bad.osm", [*Drawing().elements(), row]))


def test_a_declared_encoding_is_followed(tmp_path):
    node = f'<node id="1" {location((0, 0))}>{tag_text({"amenity": "police", "name": "Œ"})}</node>'
    text = f'<?xml version="1.0" encoding="windows-1252"?><osm>{node}</osm>'
    (tmp_path / "old.osm").write_bytes(text.encode("windows-1252"))
    assert Imported(tmp_path / "old.osm").scene["stations"][0]["name"] == "Œ"


def test_a_node_at_zero_degrees_is_a_place(tmp_path):
    nodes = [f'<node id="{i}" lat="{i // 2 / 1000}" lon="{min(i, 1) / 1000}"/>' for i in range(3)]
    road = tag_text({"highway": "primary"})
    ways = [f'<way id="{i}"><nd ref="{i}"/><nd ref="{i + 1}"/>{road}</way>' for i in range(2)]
    assert len(Imported(save(tmp_path / "zero.osm", nodes + ways)).scene["roads"]) == 2


def test_a_closed_way_may_be_a_road_and_an_area_at_once(load):
    map_ = Drawing()
    map_.ring(box(0, 0, 100, 100), highway="residential", landuse="grass")
    map_.ring(box(200, 0, 50, 50), highway="service", area="yes")
    map_.ring(box(300, 0, 100, 100), natural="coastline", **FOREST)
    made = load(map_)
    check(made, forest=2, waterfront_low=0.4, seagull=0.4)
    assert made.road_lengths() == pytest.approx([400], abs=0.1)
