/* Deposits, sweeps and prints one sample. It compiles as C and as C++.
 * Usage: game opencl|auto */
#include <ambience/ambience.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    amb_device_def def;
    amb_device_def_init(&def, sizeof def);
    def.choice = argc > 1 && strcmp(argv[1], "opencl") == 0 ? AMB_DEVICE_OPENCL : AMB_DEVICE_AUTO;
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.channel = AMB_CHANNEL_FOREST;
    const amb_deposit trees = {100, 100, AMB_CHANNEL_FOREST, 1000};
    const float position[] = {112, 0, 112};

    amb_device *device = NULL;
    amb_field *field = NULL;
    float result = 0;
    const int failed = amb_device_create(&def, &device) || amb_field_create(device, NULL, &field) ||
                       amb_field_deposit(field, &trees, 1) || amb_field_sweep(field) ||
                       amb_field_sample(field, &options, position, 1, &result);
    if (failed) {
        puts(amb_last_error());
    } else {
        printf("%.9g\n", result);
    }
    amb_field_destroy(field);
    amb_device_destroy(device);
    return failed;
}
