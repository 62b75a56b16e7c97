#include "fuzz/fuzz_points.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] == 0x93) {
        check_points(data, size, size % 5 == 0 ? UP_Z : UP_Y);
    }
    return 0;
}
