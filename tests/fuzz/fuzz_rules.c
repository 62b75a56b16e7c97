/* Any rules file is refused with a cause, or turns a small map into a scene or a clean failure. */
#include "fuzz/fuzz.h"

#include "import/build.h"
#include "scene/scene_check.h"

#include <string.h>

static void add_features(catalog *map, const char *packed, double size) {
    const vertex corners[] = {{0, 0}, {size, 0}, {size, size}, {0, 0}};
    char *text = copy_text(packed);
    tag_list tags = {0};
    (void)tags_unpack(text, &tags);
    for (int kind = 0; kind < SHAPE_KIND_COUNT; kind++) {
        const shape_part part = {0, kind == SHAPE_POINT ? 1 : COUNT_OF(corners), false};
        const filter_bits passed = catalog_test_tags(map, &tags);
        if (catalog_wants(map, &passed, (shape_kind)kind)) {
            catalog_add(map, &(shape){(shape_kind)kind, &part, 1, corners}, &tags, &passed,
                        (feature_origin){"feature", kind});
        } else {
            catalog_leave_out(map, &tags, &passed, OUTCOME_WRONG_SHAPE);
        }
    }
    ARRAY_FREE(tags);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    notes_redirect(drop_note, NULL);
    import_rules rules;
    problem error = {0};
    if (!rules_parse("rules.json", data, size, NULL, &rules, &error)) {
        fuzz_require(strncmp(error.text, "rules.json", 10) == 0);
        return 0;
    }
    catalog map;
    catalog_init(&map, &rules);
    add_features(&map, "\"landuse\"=>\"residential\",\"place\"=>\"town\",\"name\"=>\"A\"", 1e-3);
    add_features(&map, "\"building\"=>\"yes\",\"height\"=>\"900\",\"amenity\"=>\"police\"", 3e-4);
    add_features(&map, "\"highway\"=>\"primary;traffic_signals\",\"shop\"=>\"tea\"", 1e-4);
    catalog_warn_about_tags(&map);
    scene_def scene;
    scene_init(&scene);
    import_report report;
    if (scene_from_catalog(&map, &(map_request){.field = {.has_grid = true, .grid = 4}}, &scene,
                           &report, &error)) {
        fuzz_require(scene_check(&scene, &error));
    }
    scene_free(&scene);
    catalog_free(&map);
    rules_free(&rules);
    return 0;
}
