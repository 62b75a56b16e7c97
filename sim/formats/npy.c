#include "formats/npy.h"

#include <assert.h>
#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char signature[] = "\x93NUMPY";

enum {
    SIGNATURE_BYTES = sizeof signature - 1,
    NEWEST_VERSION = 3,
    MAX_HEADER_BYTES = 65535,
    MAX_SIDE_DIGITS = 17 /* so that a size in bytes cannot overflow */
};

bool npy_is_array(const input *source) {
    return input_begins_with(source, signature);
}

/* The header is a Python dictionary. Each of these moves past one piece of it, if that is next. */

static bool take(const char **at, const char *expected) {
    *at += strspn(*at, " \t\r\n");
    const bool found = strncmp(*at, expected, strlen(expected)) == 0;
    *at += found ? strlen(expected) : 0;
    return found;
}

static bool take_string(const char **at, char *text, size_t capacity) {
    if (!take(at, "'") && !take(at, "\"")) {
        return false;
    }
    const char *end = strchr(*at, (*at)[-1]);
    if (end == NULL || (size_t)(end - *at) >= capacity) {
        return false;
    }
    (void)snprintf(text, capacity, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static bool take_shape(const char **at, npy_shape *shape) {
    if (!take(at, "(")) {
        return false;
    }
    for (shape->dimensions = 0; !take(at, ")"); shape->dimensions++) {
        const size_t digits = strspn(*at, "0123456789");
        if (digits == 0 || digits > MAX_SIDE_DIGITS || shape->dimensions == NPY_MAX_DIMENSIONS) {
            return false;
        }
        shape->sides[shape->dimensions] = strtoull(*at, NULL, 10);
        *at += digits;
        (void)take(at, "L"); /* Python 2's long */
        if (!take(at, ",") && **at != ')') {
            return false;
        }
    }
    return true;
}

static bool take_dictionary(const char *at, npy_header *header) {
    bool has_type = false;
    bool has_order = false;
    bool has_shape = false;
    bool ok = take(&at, "{");
    while (ok && !take(&at, "}")) {
        char key[16] = "";
        ok = take_string(&at, key, sizeof key) && take(&at, ":");
        if (ok && strcmp(key, "descr") == 0) {
            ok = has_type = take_string(&at, header->type, sizeof header->type);
        } else if (ok && strcmp(key, "fortran_order") == 0) {
            header->fortran_order = take(&at, "True");
            ok = has_order = header->fortran_order || take(&at, "False");
        } else {
            ok = has_shape = ok && strcmp(key, "shape") == 0 && take_shape(&at, &header->shape);
        }
        ok = ok && (take(&at, ",") || *at == '}');
    }
    return ok && has_type && has_order && has_shape;
}

static void interpret_type(npy_header *header) {
    const char *type = header->type;
    if (strlen(type) == 3 && strchr("<>|", type[0]) != NULL && strchr("fiu", type[1]) != NULL &&
        strchr(type[1] == 'f' ? "48" : "1248", type[2]) != NULL) {
        header->value_bytes = (size_t)(type[2] - '0');
        header->swapped = type[0] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    }
}

bool npy_read_header(input *source, npy_header *header, problem *error) {
    uint8_t lead[SIGNATURE_BYTES + 2];
    if (!npy_read_bytes(source, lead, sizeof lead, error)) {
        return false;
    }
    const int version = lead[SIGNATURE_BYTES];
    if (version < 1 || version > NEWEST_VERSION) {
        return FAIL(error, "%s: .npy version %d is not known; save it as version 1, 2 or 3",
                    source->name, version);
    }
    uint8_t size[4] = {0};
    if (!npy_read_bytes(source, size, version == 1 ? 2 : 4, error)) {
        return false;
    }
    if (size[2] != 0 || size[3] != 0) {
        return FAIL(error, "%s: the .npy header is longer than %d bytes, which is the limit",
                    source->name, MAX_HEADER_BYTES);
    }
    const size_t length = size[0] + 256u * size[1];
    char text[MAX_HEADER_BYTES + 1];
    if (!npy_read_bytes(source, text, length, error)) {
        return false;
    }
    text[length] = '\0';
    *header = (npy_header){0};
    if (!take_dictionary(text, header)) {
        const size_t shown = strcspn(text, "}");
        return FAIL(error,
                    "%s: the .npy header is not that of a plain array: %.*s; save one of float32 "
                    "or float64",
                    source->name, shown < 200 ? (int)shown + 1 : 200, text);
    }
    interpret_type(header);
    return true;
}

bool npy_read_bytes(input *source, void *bytes, size_t count, problem *error) {
    size_t got = 0;
    return input_read(source, bytes, count, &got, error) &&
           (got == count ||
            FAIL(error, "%s: the .npy file is cut short; save the array again", source->name));
}

bool npy_check_end(input *source, problem *error) {
    size_t got = 0;
    return input_read(source, &(char){0}, 1, &got, error) &&
           (got == 0 ||
            FAIL(error, "%s: the file goes on after its array; save one array to a file",
                 source->name));
}

bool npy_read_values(input *source, const npy_header *header, size_t count, double *values,
                     problem *error) {
    const size_t size = header->value_bytes;
    assert(size > 0 && count <= NPY_BLOCK_VALUES);
    uint8_t bytes[(NPY_BLOCK_VALUES + 1) * sizeof(uint64_t)];
    if (!npy_read_bytes(source, bytes, count * size, error)) {
        return false;
    }
    memset(bytes + count * size, 0, sizeof(uint64_t));
    const bool is_big_endian = header->type[0] == '>';
    const int spare_bits = 64 - 8 * (int)size;
    const char kind = header->type[1];
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, bytes + i * size, sizeof word);
        word = is_big_endian ? be64toh(word) : le64toh(word) << spare_bits; /* at the top */
        const union {
            uint64_t bits;
            double value;
        } wide = {word};
        const union {
            uint32_t bits;
            float value;
        } narrow = {(uint32_t)(word >> 32)};
        values[i] = kind == 'f'   ? (spare_bits == 0 ? wide.value : narrow.value)
                    : kind == 'i' ? (double)((int64_t)word >> spare_bits)
                                  : (double)(word >> spare_bits);
    }
    return true;
}

void npy_shape_text(npy_shape shape, char text[NPY_SHAPE_TEXT_BYTES]) {
    size_t used = 1;
    text[0] = '(';
    for (int i = 0; i < shape.dimensions; i++) {
        used += (size_t)snprintf(text + used, NPY_SHAPE_TEXT_BYTES - used, "%s%" PRIu64,
                                 i > 0 ? ", " : "", shape.sides[i]);
    }
    (void)snprintf(text + used, NPY_SHAPE_TEXT_BYTES - used, shape.dimensions == 1 ? ",)" : ")");
}

void npy_make_header(npy_shape shape, char header[NPY_HEADER_BYTES]) {
    enum { LEAD_BYTES = SIGNATURE_BYTES + 4, TEXT_BYTES = NPY_HEADER_BYTES - LEAD_BYTES };
    char sides[NPY_SHAPE_TEXT_BYTES];
    npy_shape_text(shape, sides);
    char text[2 * NPY_HEADER_BYTES];
    const int length =
        snprintf(text, sizeof text, "{'descr': '%cf4', 'fortran_order': False, 'shape': %s, }",
                 __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', sides);
    memset(text + length, ' ', sizeof text - (size_t)length);
    text[TEXT_BYTES - 1] = '\n';
    memcpy(header, signature, SIGNATURE_BYTES);
    memcpy(header + SIGNATURE_BYTES, (const char[]){1, 0, TEXT_BYTES, 0}, 4); /* version, length */
    memcpy(header + LEAD_BYTES, text, TEXT_BYTES);
}
