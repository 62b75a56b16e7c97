/* With no C runtime this cannot print, so its exit status says which step failed. */
#include <ambience/ambience.h>

/* The compiler refers to this wherever floats are used, and the C runtime would define it. */
AMB_LINKAGE int _fltused; // NOLINT(bugprone-reserved-identifier)
int _fltused;             // NOLINT(bugprone-reserved-identifier)

AMB_LINKAGE int start(void);

int start(void) {
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.channel = AMB_CHANNEL_FOREST;
    const amb_deposit trees = {100, 100, AMB_CHANNEL_FOREST, 1000};
    const float position[] = {112, 0, 112};
    amb_field *field = 0;
    float result = 0;
    if (amb_field_create(0, 0, &field) || amb_field_deposit(field, &trees, 1) ||
        amb_field_sweep(field) || amb_field_sample(field, &options, position, 1, &result)) {
        return 1;
    }
    /* Floats are passed in other registers than integers. */
    const int32_t cell = amb_field_cell_at(field, 300, -100);
    amb_field_destroy(field);
    if (cell != 33 + 64 * 31) {
        return 2;
    }
    return result > 998.1f && result < 998.3f ? 0 : 3;
}
