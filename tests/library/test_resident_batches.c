/* Batches that stay on the device, and are collected later. */
#include "support/basics.h"
#include "support/paths.h"

#include <ambience/batch.h>

#include <math.h>

enum { COUNT = 100, CHANNELS = 19 };

typedef struct fixture {
    field_pair pair;
    amb_batch *batch;
    float *positions;
    float results[COUNT * CHANNELS];
} fixture;

static fixture set_up(bool for_blend, bool keep_results_on_device) {
    fixture made = {.pair = field_pair_create(path_device(), field_def(12, 2688, CHANNELS), 1)};
    amb_batch_def def;
    amb_batch_def_init(&def, sizeof def);
    def.capacity = COUNT;
    def.for_blend = for_blend;
    def.keep_results_on_device = keep_results_on_device;
    assert_ok(amb_batch_create(made.pair.field, &def, &made.batch));
    made.positions = awkward_positions(&made.pair, COUNT);
    assert_ok(amb_batch_set_positions(made.batch, 0, COUNT, made.positions, 12));
    return made;
}

static void tear_down(fixture *used) {
    amb_batch_destroy(used->batch);
    free(used->positions);
    field_pair_destroy(&used->pair);
}

static void assert_collected(fixture *at, const amb_sample_options *options, uint64_t first,
                             uint64_t count) {
    assert_ok(amb_batch_get_results(at->batch, first, count, at->results));
    assert_results(&at->pair, options, at->positions + 3 * first, count, at->results);
}

TEST(positions_stay_from_frame_to_frame_and_may_move) {
    for (int keep = 0; keep < 2; keep++) {
        fixture at = set_up(true, keep);
        for (uint64_t frame = 0; frame < 6; frame++) {
            const amb_sample_options options =
                sample_options((amb_mode)(frame % 3), false, 0.5f, INFINITY);
            assert_ok(amb_batch_submit(at.batch, &options, COUNT - frame));
            for (amb_bool done = false; !done;) {
                assert_ok(amb_batch_poll(at.batch, &done));
            }
            assert_collected(&at, &options, frame, COUNT - 2 * frame);
            const uint64_t moved[] = {60 - frame, 7 + frame, 30};
            for (size_t i = 0; i < COUNT_OF(moved); i++) {
                const float spaced[] = {100 * (float)frame, 5, -3 * (float)moved[i], NAN};
                memcpy(at.positions + 3 * moved[i], spaced, 3 * sizeof(float));
                assert_ok(amb_batch_set_positions(at.batch, moved[i], 1, spaced, 16));
            }
        }
        tear_down(&at);
    }
}

TEST(results_are_of_the_values_at_submission) {
    fixture at = set_up(false, false);
    const amb_sample_options options = sample_options(AMB_MODE_FAR, false, 0, INFINITY);
    assert_ok(amb_batch_submit(at.batch, &options, COUNT));
    for (int i = 0; i < 3; i++) {
        assert_ok(amb_field_sweep(at.pair.field));
    }
    assert_collected(&at, &options, 0, COUNT);

    memset(at.pair.reference.values, 0, reference_value_count(&at.pair.reference) * sizeof(float));
    assert_ok(amb_batch_submit(at.batch, &options, COUNT));
    assert_collected(&at, &options, 0, COUNT);
    tear_down(&at);
}

TEST(a_raster_leaves_the_positions_alone) {
    fixture at = set_up(false, true);
    const amb_sample_options options = sample_options(AMB_MODE_FAR, true, 0, INFINITY);
    const amb_raster raster = {-900, 800, 700, -600, 10, 9, 11};
    float direct[COUNT];
    assert_ok(amb_batch_submit_raster(at.batch, &options, &raster));
    assert_ok(amb_field_sample_raster(at.pair.field, &options, &raster, direct));
    assert_ok(amb_batch_get_results(at.batch, 0, 99, at.results));
    assert_memory_equal(at.results, direct, 99 * sizeof(float));
    assert_ok(amb_batch_submit(at.batch, &options, COUNT));
    assert_collected(&at, &options, 0, COUNT);
    tear_down(&at);
}

TEST(what_does_not_fit_is_refused) {
    fixture at = set_up(false, false);
    const amb_sample_options blend = sample_options(AMB_MODE_BLEND, false, 0, INFINITY);
    assert_refused(amb_batch_get_results(at.batch, 0, 1, at.results), AMB_INVALID_ARGUMENT,
                   "0 sampled");
    assert_refused(amb_batch_submit(at.batch, &blend, 1), AMB_INVALID_ARGUMENT, "for_blend");
    assert_refused(amb_batch_submit(at.batch, NULL, COUNT + 1), AMB_INVALID_ARGUMENT, "100 places");
    assert_refused(amb_batch_set_positions(at.batch, UINT64_MAX, 2, at.positions, 12),
                   AMB_INVALID_ARGUMENT, "100 places");
    assert_ok(amb_batch_submit(at.batch, NULL, COUNT)); /* and is destroyed in flight */
    tear_down(&at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_stay_from_frame_to_frame_and_may_move),
        cmocka_unit_test(results_are_of_the_values_at_submission),
        cmocka_unit_test(a_raster_leaves_the_positions_alone),
        cmocka_unit_test(what_does_not_fit_is_refused),
    };
    return run_on_every_path(tests, COUNT_OF(tests));
}
