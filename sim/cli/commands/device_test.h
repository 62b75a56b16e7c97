/* `ambience devices --test`: every trial on one device, as rows of a table or as JSON. */
#ifndef AMBIENCE_SIM_DEVICE_TEST_H
#define AMBIENCE_SIM_DEVICE_TEST_H

#include "cli/commands/device_trials.h"

#include <jansson.h>

typedef struct device_test {
    double deadline; /* on clock_seconds, for all the devices */
    size_t devices_left;
    double host_rates[TRIAL_COUNT];
    int bad_results; /* wrong or failed */
    int skipped;
} device_test;

device_test device_test_begin(size_t device_count);

/* Test the host first. Results are appended to the array `json`, or printed if that is NULL. */
void device_test_run(device_test *test, const amb_device_info *info, json_t *json);

/* Fails if any result was wrong, or any trial failed. */
bool device_test_end(const device_test *test, problem *error);

#endif
