#include "support/reference.h"

#include "support/basics.h"

#include <math.h>
#include <stdbool.h>

void reference_init(reference_field *field, const amb_field_def *def) {
    *field = (reference_field){.side = (int)def->cells_per_side,
                               .channels = (int)def->channel_count,
                               .cell_size = def->map_size / (float)def->cells_per_side,
                               .west = def->center_x - def->map_size / 2,
                               .south = def->center_z - def->map_size / 2};
    field->values = allocate(reference_value_count(field), sizeof(float));
}

void reference_free(reference_field *field) {
    free(field->values);
}

uint64_t reference_value_count(const reference_field *field) {
    return (uint64_t)field->side * (uint64_t)field->side * (uint64_t)field->channels;
}

float reference_line(const reference_field *field, float origin, double k) {
#ifdef __MINGW32__
    /* The fmaf of MinGW-w64 10 rounds more than once. */
    return (float)((long double)(float)k * field->cell_size + origin);
#else
    return fmaf((float)k, field->cell_size, origin);
#endif
}

int reference_cell(const reference_field *field, float origin, float coordinate) {
    int low = -10;
    int high = field->side + 10;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(reference_line(field, origin, middle) <= coordinate ? &low : &high) = middle;
    }
    return low;
}

typedef struct weighed_window {
    int count;
    int cells[AMB_WINDOW_CELLS];
    double weights[AMB_WINDOW_CELLS];
    double fade;
} weighed_window;

static double taper(const reference_field *field, const amb_sample_options *options, double u) {
    return options->smooth ? fmin(fmax(2.5 - fabs(u) / field->cell_size, 0), 1) : 1;
}

static double weight_at(const amb_sample_options *options, double square) {
    return options->mode == AMB_MODE_NEAR
               ? 1 / fmax(1, pow(sqrt(square) / 10, 1.0 + options->near_weight))
               : 1 / fmax(1, square / 10);
}

static weighed_window weigh_window(const reference_field *field, const amb_sample_options *options,
                                   const float *at) {
    weighed_window window = {.fade = 1};
    if (!(fabsf(at[0]) <= 1e9f && fabsf(at[1]) <= 1e9f && fabsf(at[2]) <= 1e9f)) {
        return window;
    }
    const int column = reference_cell(field, field->west, at[0]);
    const int row = reference_cell(field, field->south, at[2]);
    const bool is_cells = options->mode == AMB_MODE_CELLS;
    const int reach = is_cells ? 0 : 2;
    double widest_x = 0;
    double widest_z = 0;
    for (int r = row - reach; r <= row + reach; r++) {
        for (int c = column - reach; c <= column + reach; c++) {
            if (r < 0 || r >= field->side || c < 0 || c >= field->side) {
                continue;
            }
            const double dx = (double)reference_line(field, field->west, c + 0.5) - at[0];
            const double dz = (double)reference_line(field, field->south, r + 0.5) - at[2];
            window.cells[window.count] = c + field->side * r;
            window.weights[window.count++] =
                weight_at(options, dx * dx + (double)at[1] * at[1] + dz * dz) *
                taper(field, options, dx) * taper(field, options, dz);
            widest_x = fmax(widest_x, taper(field, options, dx));
            widest_z = fmax(widest_z, taper(field, options, dz));
        }
    }
    window.fade = widest_x * widest_z;
    return window;
}

static expectation average(const reference_field *field, const amb_sample_options *options,
                           const weighed_window *window, uint32_t channel) {
    const float *plane = field->values + (size_t)channel * (size_t)(field->side * field->side);
    const double cap = options->mode == AMB_MODE_BLEND ? INFINITY : options->max_per_cell;
    double total = 0;
    double sum = 0;
    double absolute_sum = 0;
    double largest = 0;
    for (int i = 0; i < window->count; i++) {
        const double value = fmin(cap, plane[window->cells[i]]);
        total += window->weights[i];
        sum += window->weights[i] * value;
        absolute_sum += window->weights[i] * fabs(value);
        largest = fmax(largest, fabs(value));
    }
    const double slack = 1e-6 * largest + 1e-8;
    return total > 0
               ? (expectation){window->fade * sum / total, 5e-5 * absolute_sum / total + slack}
               : (expectation){0, slack};
}

expectation reference_sample(const reference_field *field, const amb_sample_options *options,
                             uint32_t channel, const float *position) {
    const weighed_window window = weigh_window(field, options, position);
    return average(field, options, &window, channel);
}

double reference_worst_error(const reference_field *field, const amb_sample_options *options,
                             const float *positions, uint64_t count, uint64_t step,
                             const float *results, uint64_t *where) {
    const bool is_blend = options->mode == AMB_MODE_BLEND;
    const uint32_t outputs = is_blend ? (uint32_t)field->channels : 1;
    double worst = 0;
    for (uint64_t i = 0; i < count; i += step) {
        const weighed_window window =
            weigh_window(field, options, positions + i * (options->position_stride / 4));
        for (uint32_t output = 0; output < outputs; output++) {
            const expectation expected =
                average(field, options, &window, is_blend ? output : options->channel);
            const float result = results[i * outputs + output];
            const double share =
                isnan(result) ? INFINITY : fabs(result - expected.value) / expected.allowed_error;
            if (share > worst) {
                worst = share;
                *where = i;
            }
        }
    }
    return worst;
}
