#include "fuzz/fuzz.h"

#include "formats/png_read.h"

#include <string.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, CHUNK_FRAME_BYTES = 12, MOST_SIDE = 256 };

/* Corrects each chunk's checksum, or nearly every mutation would stop there. */
static void reseal(uint8_t *bytes, size_t size) {
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= size;) {
        size_t length = 0;
        for (size_t i = 0; i < 4; i++) {
            length = length << 8 | bytes[at + i];
        }
        if (length > size - at - CHUNK_FRAME_BYTES) {
            return;
        }
        const uLong sum = crc32_z(0, bytes + at + 4, length + 4);
        at += length + CHUNK_FRAME_BYTES;
        for (size_t i = 0; i < 4; i++) {
            bytes[at - 1 - i] = (uint8_t)(sum >> 8 * i);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + 1);
    fuzz_require(bytes != NULL);
    memcpy(bytes, data, size);
    reseal(bytes, size);
    png_pixels image;
    problem error;
    if (png_decode("f.png", bytes, size, MOST_SIDE, &image, &error)) {
        fuzz_require(image.width >= 1 && image.width <= MOST_SIDE);
        fuzz_require(image.height >= 1 && image.height <= MOST_SIDE);
        fuzz_require(image.components >= 1 && image.components <= 4);
        fuzz_require(image.sample_bytes == 1 || image.sample_bytes == 2);
        free(png_to_rgba(&image)); /* reads every pixel, as masks and height maps do */
        free(image.bytes);
    } else {
        fuzz_require(image.bytes == NULL && strstr(error.text, "f.png: ") == error.text);
    }
    free(bytes);
    return 0;
}
