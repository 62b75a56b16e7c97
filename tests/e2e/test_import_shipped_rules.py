"""Every tag that a shipped rule names makes something, and every rule decides for some feature."""

import json

import pytest

import maps
from maps import Imported, area, box, line, point, write
from programs import ASSETS

pytestmark = maps.needs_importer

SPACING = 400  # beyond the reach of a neighbour's levels
COLUMNS = 30


def tag_sets(test, filters):
    """For each value that a filter names, tags that pass it."""
    if isinstance(test, str):
        return tag_sets(filters[test], filters)
    if isinstance(test, list):
        return [tags for each in test for tags in tag_sets(each, filters)]
    choices = {}
    for key, values in test.items():
        values = values if isinstance(values, list) else [values]
        if None not in values:
            named = [each.replace("*", "x") for each in values if not each.startswith("!")]
            choices[key] = named or ["yes"]
    if "@layer" in choices or "fclass" in choices:
        return []  # those are for Shapefiles
    first = {key: values[0] for key, values in choices.items()}
    return [first] + [{**first, key: each} for key in choices for each in choices[key][1:]]


def features_for(rule, tags, filters, x, z):
    """A feature with these tags, in the setting that the rule asks for."""
    if "min_levels" in rule:
        tags = {**tags, "levels": rule["min_levels"]}
    if rule["measure"] == "each":
        return [point(x + 30, z + 30, **tags)]
    features = [area(box(x + 10, z + 10, 40, 40), **tags)]
    if "within" in rule:
        features.append(area(box(x, z, 60, 60), **tag_sets(rule["within"], filters)[0]))
    for i in range(rule.get("min_contained", 1) if "contains" in rule else 0):
        features.append(point(x + 20 + i, z + 20, **tag_sets(rule["contains"], filters)[0]))
    return features


def corner(case):
    return SPACING * (case % COLUMNS), SPACING * (case // COLUMNS)


@pytest.mark.parametrize("name", ["import-rules.json", "import-rules-on-foot.json"])
def test_every_emitter_rule_can_match(tmp_path, name):
    filters = json.loads((ASSETS / "import-rules.json").read_text())["filters"]
    rules = json.loads((ASSETS / name).read_text())
    cases = [
        (rule, tags) for rule in rules["emitters"] for tags in tag_sets(rule["match"], filters)
    ]
    features = [f for i, case in enumerate(cases) for f in features_for(*case, filters, *corner(i))]
    # A channel for each rule shows which one decided.
    for number, rule in enumerate(rules["emitters"]):
        rule.update(channel=f"rule{number}", scale=1)
    rules["channels"] = [rule["channel"] for rule in rules["emitters"]]
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    made = Imported(write(tmp_path / "map.osm", features), "--rules", tmp_path / "rules.json")

    west, south = (min(each[axis] for each in made.scene["emitters"]) for axis in (0, 1))
    heard = {
        round((x - west) / SPACING) + COLUMNS * round((z - south) / SPACING)
        for x, z, *_ in made.scene["emitters"]
    }
    assert [tags for i, (_, tags) in enumerate(cases) if i not in heard] == []
    assert [rule for rule in rules["emitters"] if rule["channel"] not in made.totals] == []


def test_every_other_rule_can_match(tmp_path):
    rules = json.loads((ASSETS / "import-rules.json").read_text())

    def cases(kind):
        return [(rule, tags) for rule in rules[kind] for tags in tag_sets(rule["match"], {})]

    roads, stations, places = cases("roads"), cases("stations"), tag_sets(rules["districts"], {})
    features = [line((0, 9 * i), (99, 9 * i), **tags) for i, (_, tags) in enumerate(roads)]
    features += [point(5, 1 + i, **tags) for i, (_, tags) in enumerate(stations)]
    features += [point(9, 1 + i, name="Place", **tags) for i, tags in enumerate(places)]
    scene = Imported(write(tmp_path / "map.osm", features)).scene
    assert [road["class"] for road in scene["roads"]] == [rule["class"] for rule, _ in roads]
    assert [each["service"] for each in scene["stations"]] == [r["service"] for r, _ in stations]
    assert len(scene["districts"]) == len(places)
