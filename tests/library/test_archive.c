#include "support/check.h"

#include <ambience/archive.h>

static const uint8_t stored[] = {0x01, 0x03, 0x02, 0x07, 0x06, 0x05, 0x04, 0x0F, 0x0E,
                                 0x0D, 0x0C, 0x0B, 0x0A, 0x09, 0x08, 0x00, 0x00, 0xC0,
                                 0x3F, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xC0};

static void write_numbers(amb_writer *writer) {
    amb_write_u8(writer, 0x01);
    amb_write_u16(writer, 0x0203);
    amb_write_u32(writer, 0x04050607);
    amb_write_u64(writer, 0x08090A0B0C0D0E0F);
    amb_write_f32(writer, 1.5f);
    amb_write_f64(writer, -2.0);
}

TEST(numbers_are_little_endian_without_padding) {
    uint8_t bytes[sizeof stored];
    amb_writer writer;
    amb_writer_init(&writer, bytes, sizeof bytes);
    write_numbers(&writer);
    assert_ok(amb_writer_check(&writer));
    assert_memory_equal(bytes, stored, sizeof stored);

    amb_reader reader;
    assert_ok(amb_reader_init(&reader, stored, sizeof stored, AMB_RECORD_VERSION));
    assert_int_equal(amb_read_u8(&reader), 0x01);
    assert_int_equal(amb_read_u16(&reader), 0x0203);
    assert_int_equal(amb_read_u32(&reader), 0x04050607);
    assert_int_equal(amb_read_u64(&reader), 0x08090A0B0C0D0E0F);
    assert_true(amb_read_f32(&reader) == 1.5f);
    assert_true(amb_read_f64(&reader) == -2.0);
    assert_ok(reader.status);
}

TEST(a_writer_measures_and_never_overruns) {
    amb_writer writer;
    amb_writer_init(&writer, NULL, 0);
    write_numbers(&writer);
    assert_ok(amb_writer_check(&writer));
    assert_int_equal(writer.length, sizeof stored);

    uint8_t bytes[8] = {0};
    amb_writer_init(&writer, bytes, 5);
    write_numbers(&writer);
    assert_refused(amb_writer_check(&writer), AMB_FULL, "needs 27 bytes");
    assert_int_equal(bytes[5], 0);
}

TEST(a_reader_stays_failed_once_the_data_runs_out) {
    amb_reader reader;
    assert_ok(amb_reader_init(&reader, stored, 3, AMB_RECORD_VERSION));
    assert_int_equal(amb_read_u32(&reader), 0);
    assert_int_equal(amb_read_u8(&reader), 0);
    assert_refused(reader.status, AMB_BAD_DATA, "cut short");

    assert_ok(amb_reader_init(&reader, stored, sizeof stored, AMB_RECORD_VERSION));
    assert_refused(amb_reader_expect(&reader, 1ULL << 62, 4), AMB_BAD_DATA, "cut short");
}

TEST(unknown_versions_are_refused) {
    amb_reader reader;
    assert_refused(amb_reader_init(&reader, stored, 1, AMB_RECORD_VERSION + 1), AMB_NEWER_VERSION,
                   "newer");
    assert_refused(amb_reader_init(&reader, stored, 1, 0), AMB_BAD_DATA, "version 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_little_endian_without_padding),
        cmocka_unit_test(a_writer_measures_and_never_overruns),
        cmocka_unit_test(a_reader_stays_failed_once_the_data_runs_out),
        cmocka_unit_test(unknown_versions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
