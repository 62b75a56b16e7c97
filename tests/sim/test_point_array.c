/* Damaged and unusual .npy files. Those that NumPy writes are in the end-to-end tests. */
#include "table_text.h"

#include "formats/npy.h"

#include <math.h>

static const float two_points[] = {1, 2, 3, 4, 5, 6};

static const table_outcome *read_array(const char *dictionary, const float *values, size_t count) {
    char bytes[512];
    const size_t length = (size_t)snprintf(bytes, sizeof bytes, "\x93NUMPY\x01%c%c%c%s", 0,
                                           (int)strlen(dictionary), 0, dictionary);
    memcpy(bytes + length, values, count * sizeof *values);
    return read_bytes(bytes, length + count * sizeof *values, (table_options){0});
}

TEST(a_header_may_be_spelled_as_python_allows) {
    expect_positions(
        read_array("{\"shape\":(2L,3L,),'fortran_order' : True,'descr':'<f4'}", two_points, 6),
        "1 3 5|2 4 6|");
}

TEST(what_is_written_is_read_and_every_shorter_file_is_refused) {
    char bytes[NPY_HEADER_BYTES + sizeof two_points];
    npy_make_header((npy_shape){2, {2, 3}}, bytes);
    memcpy(bytes + NPY_HEADER_BYTES, two_points, sizeof two_points);
    const table_outcome *outcome =
        read_bytes(bytes, sizeof bytes, (table_options){.up = UP_Z, .unit = 2});
    expect_positions(outcome, "2 6 4|8 12 10|");
    assert_string_equal(outcome->copy, "x,y,z\n1,2,3\n4,5,6\n");
    for (size_t length = strlen("\x93NUMPY"); length < sizeof bytes; length++) {
        expect_refusal(read_bytes(bytes, length, (table_options){0}), "t:", "cut short");
    }
    bytes[6] = 4;
    expect_refusal(read_bytes(bytes, sizeof bytes, (table_options){0}), "t:", "version 4");
    bytes[6] = 2;
    expect_refusal(read_bytes(bytes, sizeof bytes, (table_options){0}), "t:", "limit");
}

TEST(other_arrays_are_refused) {
    const char *const cases[][2] = {
        {"{'descr':'<i4','fortran_order':False,'shape':(2,3)}", "'<i4'"},
        {"{'descr':'','fortran_order':False,'shape':(2,3)}", "float32 or float64"},
        {"{'descr':'<f4','fortran_order':False,'shape':(3,2)}", "(3, 2)"},
        {"{'descr':'<f4','fortran_order':False,'shape':(6,)}", "(6,)"},
        {"{'descr':'<f4','fortran_order':False,'shape':(1,3)}", "goes on after"},
        {"{'descr':'<f8','fortran_order':True,'shape':(99999999999999999,3)}", "cut short"},
        {"{'descr':'<f4','fortran_order':False,'shape':(6148914691236517206,3)}", "plain array"},
        {"{'descr':'<f4','fortran_order':False,'shape':(-2,3)}", "plain array"},
        {"{'descr':[('x','<f4')],'fortran_order':False,'shape':(6,)}", "plain array"},
        {"{'descr':'<f4','shape':(2,3)}", "plain array"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(read_array(cases[i][0], two_points, 6), "t:", cases[i][1]);
    }
    const float with_nan[] = {1, 2, 3, 4, NAN, 6};
    expect_refusal(read_array("{'descr':'<f4','fortran_order':False,'shape':(2,3)}", with_nan, 6),
                   "row 1, column 1", "not finite");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_header_may_be_spelled_as_python_allows),
        cmocka_unit_test(what_is_written_is_read_and_every_shorter_file_is_refused),
        cmocka_unit_test(other_arrays_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
