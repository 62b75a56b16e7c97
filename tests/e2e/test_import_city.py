"""What the built-in rules, and a user's own, make of a map."""

import json

import pytest

import maps
from maps import TOWN_TOTALS, Imported, area, box, line, point, refusal, town, write
from programs import ambience

pytestmark = maps.needs_importer


@pytest.fixture(name="make")
def importer(tmp_path):
    return lambda features, *flags: Imported(write(tmp_path / "map.geojson", features), *flags)


def block(x, z, **tags):
    """A quarter of a hectare."""
    return area(box(x, z, 50, 50), **{"building": "yes", **tags})


def test_a_plain_building_goes_by_its_land_its_height_and_its_tenants(make):
    made = make(
        [
            area(box(0, 0, 400, 100), landuse="residential"),
            area(box(200, 10, 100, 80), landuse="industrial"),
            block(10, 20, levels=1),
            block(100, 20, levels=4),
            point(120, 40, shop="bakery"),
            block(220, 20, levels=2),
            block(0, 200, height="36"),
            block(100, 200, levels=6),
            point(120, 220, office="lawyer"),
            area(box(200, 200, 100, 100), box(225, 225, 50, 50), building="yes", levels=4),
            point(250, 250, amenity="cafe"),  # in the yard, so not a tenant
            block(350, 200, building="roof"),
            block(350, 300, building="garage"),
        ]
    )
    assert made.totals == pytest.approx(
        {
            "residential_low": 0.25,
            "residential_mixed": 1,
            "industrial": 0.5,
            "residential_high": 3,
            "office_high": 1.5,
            "residential_medium": 3,
        },
        rel=1e-3,
    )
    profiles = {each[2]: each[4] for each in made.scene["emitters"]}
    assert (profiles["office_high"], profiles["residential_high"]) == ("office", "home")


def test_a_building_without_levels_takes_its_neighbours(make):
    known = [block(60 * i, 0, building="office", levels=n) for i, n in enumerate([7, 8, 30])]
    made = make([*known, block(60, 60), block(900, 0, levels="many")])
    assert made.totals["residential_high"] == pytest.approx(2, rel=1e-3)
    assert made.totals["residential_low"] == pytest.approx(0.25, rel=1e-3)
    assert "levels=many" in made.notes


def test_lawns_in_a_park_and_crossed_outlines_keep_their_area(make):
    bow_tie = area([(300, 0), (400, 100), (400, 0), (300, 100)], landuse="farmland")
    lawns = [area(box(x, 10, 50, 50), landuse="grass") for x in (10, 210)]
    made = make([area(box(0, 0, 200, 100), leisure="park"), *lawns, bow_tie])
    assert made.totals == pytest.approx({"forest": 2.25, "agriculture": 0.5}, rel=1e-3)


def test_strays_do_not_stretch_the_map_and_are_counted(make):
    strays = [
        point(25000, 0, amenity="police"),
        point(-30000, 9000, amenity="hospital"),
        block(0, 22000),
        line((0, 0), (0, -80000), route="ferry"),
        line((300, 0), (40000, 0), highway="motorway"),
    ]
    made = make(town() + [block(-290 + 55 * i, 200, building="shed") for i in range(5)] + strays)
    assert made.scene["field"]["map_size"] == 640
    assert made.totals == pytest.approx(TOWN_TOTALS, rel=1e-3)
    assert "Outside the map: 3 features, and part of 1 more" in made.summary
    assert max(x for road in made.scene["roads"] for x, _ in road["points"]) == 320


def test_a_forest_beside_a_village_is_no_stray(make):
    lots = [box(12 * (i % 20), 12 * (i // 20), 10, 10) for i in range(400)]
    houses = [area(lot, building="house") for lot in lots]
    made = make([*houses, area(box(300, 0, 2000, 2000), landuse="forest")])
    assert made.totals == pytest.approx({"residential_low": 4, "forest": 400}, rel=1e-3)


def test_flags_set_the_field(make):
    flags = ["--grid", 8, "--map-size", 200, "--center", "100,100", "--channels", "a,Agriculture"]
    made = make(town(), *flags)
    assert made.totals == pytest.approx({"Agriculture": 1}, rel=1e-2)
    assert "--channels leaves out" in made.summary
    assert "fixed" in ambience("inspect", made.path, "--grid", 16, status=2).stderr


def test_signals_stations_and_districts(make):
    stop_lines = [(-15, 0), (15, 0), (0, 15), (0, -15)]
    made = make(
        [
            line((-200, 0), (0, 0), (150, 0), (200, 0), highway="secondary"),
            line((0, -200), (0, 0), (0, 200), highway="tertiary"),
            line((150, 0), (150, 200), highway="residential", oneway="-1"),
            line((-200, 50), (200, 50), highway="footway"),
            *(point(*at, highway="traffic_signals") for at in stop_lines),
            point(150, 0, highway="traffic_signals"),
            point(-150, 150, highway="traffic_signals"),
            area(box(-150, -150, 100, 100), amenity="hospital", name="General"),
            point(-90, -90, amenity="hospital"),
            point(-80, -80, amenity="police"),
            point(50, 50, place="suburb", name="Kallio"),
        ]
    )
    crossing, corner = sorted(made.scene["junctions"], key=lambda junction: junction["x"])
    assert (crossing["x"], crossing["z"]) == pytest.approx((0, 0), abs=0.2)
    groups = {light["bearing"]: light["vehicles"] for light in crossing["lights"]}
    assert groups[0] == groups[180] != groups[90] == groups[270]
    assert [light["bearing"] for light in corner["lights"]] == [0, 90, 270]
    assert "1 more had no road" in made.summary
    stations = sorted((each["service"], each["name"]) for each in made.scene["stations"])
    assert stations == [("medical", "General"), ("police", "Police station")]
    assert [district["name"] for district in made.scene["districts"]] == ["Kallio"]


def test_the_summary_names_channels_and_unmatched_tags(make):
    odd = [point(i, 5, landuse="space\x1bport", name=f"Pad {i}") for i in range(3)]
    lines = [text.split() for text in make(town() + odd).summary.splitlines()]
    assert ["forest", "1", "5.000", "ha", "of", "land"] in lines
    assert lines[-2:] == [["3", "landuse=space\\x1Bport"], ["1", "amenity=bench"]]


def test_a_map_that_no_rule_matches_is_an_error_that_shows_its_tags(tmp_path):
    path = write(tmp_path / "zones.geojson", [area(box(0, 0, 9, 9), zone="R1")])
    assert "zone=R1" in refusal(path)


def test_own_rules_replace_the_built_in_ones(make, tmp_path):
    rules = tmp_path / "rules.json"
    emitters = [
        {"match": {"ZONE": [1, 2]}, "channel": "hum", "measure": "land", "scale": 2},
        {"match": {"@layer": "map", "amenity": "bench"}, "channel": "chat", "measure": "each"},
    ]
    rules.write_text(json.dumps({"channels": ["hum", "chat"], "emitters": emitters}))
    made = make(town() + [area(box(0, 0, 100, 100), zone=2.0)], "--rules", rules)
    assert made.totals == pytest.approx({"hum": 2, "chat": 1}, rel=1e-3)
    assert made.scene["roads"] == []


def test_rules_may_extend_the_built_in_ones(make, tmp_path):
    rules = tmp_path / "rules.json"
    benches = {"match": {"amenity": "bench"}, "channel": "chat", "measure": "each"}
    own = {"extends": "on-foot", "channels": ["chat"], "emitters": [benches]}
    rules.write_text(json.dumps({**own, "filters": {"coast": {"natural": "cliff"}}}))
    made = make(town(), "--rules", rules)
    inland = {
        name: TOWN_TOTALS[name] for name in TOWN_TOTALS.keys() - {"waterfront_low", "seagull"}
    }
    assert made.totals == pytest.approx({**inland, "chat": 1}, rel=1e-3)
    assert made.scene["field"]["channels"][-3:] == ["rail", "river", "chat"]
    assert "on-foot" in refusal(tmp_path / "map.geojson", "--rules", "onfot")


def test_a_misspelt_key_in_the_rules_gets_a_warning(make, tmp_path):
    rules = tmp_path / "rules.json"
    homes = {"match": {"ZONE": "R1"}, "channel": "residential_low", "measure": "floor"}
    features = [area(box(0, 0, 100, 100), ZONE="R1", FLOORS=4, OWNER="city")]
    rules.write_text(json.dumps({"keys": {"levels": "FLOOR"}, "emitters": [homes]}))
    assert (
        '"FLOOR", which no feature has; did you mean "FLOORS"'
        in make(features, "--rules", rules).notes
    )
    rules.write_text(json.dumps({"emitters": [{**homes, "match": {"OWNR": "city"}}, homes]}))
    assert 'did you mean "OWNER"' in make(features, "--rules", rules).notes
    rules.write_text(json.dumps({"keys": {"levels": "floors"}, "emitters": [homes]}))
    assert make(features, "--rules", rules).notes == ""
    rules.write_text(json.dumps({"roads": [{"match": {"junction": None}}]}))
    assert make([line((0, 0), (90, 0), junction_priority="yes")], "--rules", rules).notes == ""


def test_the_city_runs_without_stations_and_with_roads_that_do_not_connect(make, tmp_path):
    features = [each for each in town() if "amenity" not in each.tags]
    made = make([*features, line((100, 50), (250, 50), highway="residential")])
    field = json.loads(ambience("inspect", made.path, "--json", "--device", "host").stdout)
    assert field["totals"]["traffic"] > 0
    assert field["totals"]["waterfront_low"] == pytest.approx(0.3, rel=1e-3)
    events = tmp_path / "events.jsonl"
    ambience("run", made.path, "--days", 1, "--events", events, "--device", "host")
    kinds = {json.loads(text)["type"] for text in events.read_text().splitlines()}
    assert {"sweep", "radio_aired", "request_opened"} <= kinds
