/* Each allocation and each OpenCL call fails in turn. The caller gets an error or, with auto, the
 * host takes over; nothing leaks, and no deposit is lost. */
#include "opencl_faults.h"

#include "support/basics.h"
#include "support/counting_allocator.h"
#include "support/paths.h"

#include <ambience/ambience.h>

#include <math.h>

/* Just enough positions for auto to use a device that is open. */
enum { SIDE = 257, COUNT = SIDE * SIDE };

typedef struct trial {
    amb_device_def device_def;
    counting_allocator memory;
    int errors;
    bool has_notice;
} trial;

/* Only one call fails in a trial, so whatever fails must work when it is tried again. */
#define PERSIST(run, call)                                                                         \
    do {                                                                                           \
        if ((call) != AMB_OK) {                                                                    \
            assert_true(amb_last_error()[0] != '\0');                                              \
            (run)->errors++;                                                                       \
            assert_ok(call);                                                                       \
        }                                                                                          \
    } while (0)

static float positions[COUNT * 3];
static float results[COUNT];

static void assert_all_are(float value) {
    assert_true(fabsf(results[0] - value) < 1e-4f && fabsf(results[COUNT - 1] - value) < 1e-4f);
    results[0] = results[COUNT - 1] = NAN;
}

static amb_status sample_in_batch(amb_batch *batch) {
    amb_status status = amb_batch_submit(batch, NULL, COUNT);
    return status == AMB_OK ? amb_batch_get_results(batch, 0, COUNT, results) : status;
}

static void use_field(trial *run, amb_field *field) {
    const amb_deposit deposit = {0, 0, 0, 3};
    assert_ok(amb_field_deposit(field, &deposit, 1));
    PERSIST(run, amb_field_sweep(field));
    assert_true(value_at(field, 0, 0) == 3);
    PERSIST(run, amb_field_sample(field, NULL, positions, COUNT, results));
    assert_all_are(3);

    amb_batch_def def;
    amb_batch_def_init(&def, sizeof def);
    def.capacity = COUNT;
    def.keep_results_on_device = run->device_def.transfer == AMB_TRANSFER_STAGED;
    def.allocator = &run->memory.hooks;
    amb_batch *batch = NULL;
    PERSIST(run, amb_batch_create(field, &def, &batch));
    PERSIST(run, sample_in_batch(batch));
    assert_all_are(3);
    amb_batch_destroy(batch);

    const amb_texture_layer layer = {{9, 8, 7, 0}, 1};
    const amb_raster raster = {-9, 9, 9, -9, 0, SIDE - 1, SIDE};
    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    style.layers = &layer;
    style.layer_count = 1;
    style.row_pitch = SIDE * sizeof(amb_color);
    PERSIST(run, amb_field_fill_texture(field, NULL, &raster, &style, (amb_color *)results));
    assert_int_equal(((const amb_color *)results)[COUNT - 2].g, 8);
}

static void run_trial(trial *run, uint64_t failing_allocation, uint64_t failing_call) {
    counting_allocator_init(&run->memory);
    run->memory.failing_call = failing_allocation;
    faults = (opencl_faults){.failing_call = failing_call};
    run->errors = 0;
    run->device_def.allocator = &run->memory.hooks;
    amb_device *device = NULL;
    PERSIST(run, amb_device_create(&run->device_def, &device));
    assert_ok(amb_device_open(device));
    amb_field_def def = field_def(1, 500, 1);
    def.allocator = &run->memory.hooks;
    amb_field *field = NULL;
    PERSIST(run, amb_field_create(device, &def, &field));
    use_field(run, field);
    amb_device_info info;
    assert_ok(amb_device_get_info(device, &info, sizeof info));
    run->has_notice = info.notice[0] != '\0';
    amb_field_destroy(field);
    amb_device_destroy(device);
    assert_int_equal(run->memory.live_bytes, 0);
    assert_int_equal(faults.live_objects, 0);
}

static trial new_trial(amb_device_choice choice, amb_transfer transfer) {
    trial run = {0};
    amb_device_def_init(&run.device_def, sizeof run.device_def);
    run.device_def.choice = choice;
    run.device_def.transfer = transfer;
    run.device_def.sweep_on_device = true;
    return run;
}

/* Every trial builds its kernels anew, so the short form takes a seeded share of the calls. */
static bool is_chosen(uint64_t call, uint64_t seed) {
    return getenv("AMBIENCE_TEST_FULL") != NULL || (call + seed) % 11 == 0;
}

/* These also run while an object is destroyed, or on a platform that is skipped. */
static bool may_go_unreported(const char *name) {
    return strcmp(name, "clFinish") == 0 || strcmp(name, "clEnqueueUnmapMemObject") == 0 ||
           strcmp(name, "clGetDeviceIDs") == 0 || strcmp(name, "clWaitForEvents") == 0;
}

static void fail_calls(amb_device_choice choice, amb_transfer transfer) {
    trial run = new_trial(choice, transfer);
    run_trial(&run, 0, 0);
    assert_true(run.errors == 0 && !run.has_notice);
    const uint64_t calls = faults.calls;
    assert_true(calls > 60);
    for (uint64_t call = 1; call <= calls; call++) {
        if (!is_chosen(call, (uint64_t)choice * 5)) {
            continue;
        }
        run_trial(&run, 0, call);
        const bool is_auto = choice == AMB_DEVICE_AUTO;
        assert_int_equal(is_auto ? run.errors : run.has_notice, 0);
        if (faults.failed_name != NULL && !may_go_unreported(faults.failed_name) &&
            (is_auto ? !run.has_notice : run.errors != 1)) {
            fail_now("the failure of call %d, %s, went unreported", (int)call, faults.failed_name);
        }
    }
    print_message("%d OpenCL calls\n", (int)calls);
}

TEST(a_failed_call_is_an_error_when_opencl_was_asked_for) {
    fail_calls(AMB_DEVICE_OPENCL, AMB_TRANSFER_STAGED);
    if (getenv("AMBIENCE_TEST_FULL") != NULL) {
        fail_calls(AMB_DEVICE_OPENCL, AMB_TRANSFER_IN_PLACE);
    }
}

TEST(with_auto_the_host_takes_over_and_says_so) {
    fail_calls(AMB_DEVICE_AUTO, AMB_TRANSFER_IN_PLACE);
    if (getenv("AMBIENCE_TEST_FULL") != NULL) {
        fail_calls(AMB_DEVICE_AUTO, AMB_TRANSFER_STAGED);
    }
}

TEST(each_failed_allocation_is_reported) {
    for (amb_device_choice choice = AMB_DEVICE_AUTO; choice <= AMB_DEVICE_OPENCL; choice++) {
        trial run = new_trial(choice, AMB_TRANSFER_AUTO);
        run_trial(&run, 0, 0);
        const uint64_t allocations = run.memory.calls;
        for (uint64_t failing = 1; failing <= allocations; failing++) {
            if (choice == AMB_DEVICE_HOST || is_chosen(failing, (uint64_t)choice)) {
                run_trial(&run, failing, 0);
                assert_int_equal(run.errors + run.has_notice, 1);
            }
        }
        print_message("%d allocations\n", (int)allocations);
    }
}

TEST(a_failed_build_reports_the_compilers_log) {
    trial run = new_trial(AMB_DEVICE_OPENCL, AMB_TRANSFER_AUTO);
    faults = (opencl_faults){.breaks_source = true};
    amb_device *device = NULL;
    amb_field *field = NULL;
    assert_ok(amb_device_create(&run.device_def, &device));
    assert_ok(amb_field_create(device, NULL, &field));
    assert_refused(amb_field_sample(field, NULL, positions, 1, results), AMB_DEVICE_FAILED,
                   "no_such_name");
    amb_field_destroy(field);
    amb_device_destroy(device);
}

static void deposit_meanwhile(void *field) {
    const amb_cell_deposit moving = {7, 0, 0.5f};
    const amb_cell_deposit standing = {7, 0, 100};
    assert_ok(amb_field_deposit_cells(field, &moving, 1));
    assert_ok(amb_field_deposit_standing_cells(field, &standing, 1));
    faults.on_read = NULL;
}

TEST(a_kernel_that_dies_unannounced_loses_no_deposit) {
    trial run = new_trial(AMB_DEVICE_OPENCL, AMB_TRANSFER_STAGED);
    amb_device *device = NULL;
    assert_ok(amb_device_create(&run.device_def, &device));
    enum { PLAIN, STANDING, CARRYING, KINDS };
    for (int kind = PLAIN; kind < KINDS; kind++) {
        faults = (opencl_faults){0};
        amb_field *field = NULL;
        assert_ok(amb_field_create(device, NULL, &field));
        assert_ok(amb_field_sweep(field));
        const amb_cell_deposit deposit = {7, 0, 3};
        amb_cell_deposit huge = {9, 0, 1e9f};
        assert_ok(amb_field_deposit_cells(field, &deposit, 1));
        assert_ok(kind == STANDING ? amb_field_deposit_standing_cells(field, &deposit, 1) : AMB_OK);
        for (int i = 0; kind == CARRYING && i < 40; i++) {
            assert_ok(amb_field_deposit_cells(field, &huge, 1));
        }
        faults =
            (opencl_faults){.kernels_die = true, .on_read = deposit_meanwhile, .context = field};
        assert_refused(amb_field_sweep(field), AMB_DEVICE_FAILED, "queued work");
        assert_true(value_at(field, 0, 7) == 0 && info_of(field).has_waiting_deposits);
        assert_refused(amb_field_sample(field, NULL, positions, 1, results), AMB_DEVICE_FAILED,
                       "queued work");
        faults.kernels_die = false;
        huge.amount = -1e9f;
        for (int i = 0; kind == CARRYING && i < 39; i++) {
            assert_ok(amb_field_deposit_cells(field, &huge, 1));
        }
        const float standing = kind == STANDING ? 103 : 100;
        assert_ok(amb_field_sweep(field));
        assert_true(value_at(field, 0, 7) == standing + 3.5f);
        assert_true(value_at(field, 0, 9) == (kind == CARRYING ? 1e9f : 0));
        assert_ok(amb_field_sweep(field));
        assert_true(value_at(field, 0, 7) == standing);
        amb_field_destroy(field);
    }
    amb_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_call_is_an_error_when_opencl_was_asked_for),
        cmocka_unit_test(with_auto_the_host_takes_over_and_says_so),
        cmocka_unit_test(each_failed_allocation_is_reported),
        cmocka_unit_test(a_kernel_that_dies_unannounced_loses_no_deposit),
        cmocka_unit_test(a_failed_build_reports_the_compilers_log),
    };
    opencl_faults_install();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
