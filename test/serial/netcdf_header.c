/* The header of a classic NetCDF file. test/programs/foreign.py has NetCDF's own. */
#include "io/netcdf/header.h"
#include "support/harness.h"

#include <string.h>

/* One field of doubles over the time and a dimension of this length. */
static hpfi_vector header_for(int64_t length)
{
    hpfi_netcdf_dimension dimensions[] = {{"time", 0}, {"x", length}};
    hpfi_netcdf_attribute attributes[] = {{0, "units", HPFI_NC_CHAR, 1, "m"}};
    hpfi_netcdf_variable variables[] = {
        {.name = "u", .type = HPFI_NC_DOUBLE, .ndims = 2, .dim = (int64_t[]){0, 1}}};
    hpfi_netcdf_header header = {.records = 3,
                                 .dimensions = {dimensions, 2, 2},
                                 .attributes = {attributes, 1, 1},
                                 .variables = {variables, 1, 1}};
    hpfi_vector bytes = {0};

    ck_assert_int_eq(hpfi_netcdf_print(&header, &bytes), HPF_SUCCESS);
    return bytes;
}

START_TEST(a_large_record_takes_version_5)
{
    for (int large = 0; large < 2; large++) {
        const int64_t length = large ? INT64_C(1) << 33 : 1000;
        hpfi_vector bytes = header_for(length);
        hpfi_netcdf_header header;
        ck_assert_int_eq(
            hpfi_netcdf_parse(bytes.items, bytes.count, INT64_MAX, &header, &(bool){0}),
            HPF_SUCCESS);
        ck_assert_int_eq(header.version, large ? 5 : 2);
        ck_assert_int_eq(header.records, 3);
        ck_assert_int_eq(header.record_bytes, 8 * length);
        ck_assert_str_eq(hpfi_netcdf_text(&header, hpfi_netcdf_find(&header, "u"), "units"), "m");
        hpfi_netcdf_free(&header);
        hpfi_vector_free(&bytes);
    }
}
END_TEST

START_TEST(a_short_or_damaged_header_is_refused)
{
    hpfi_vector bytes = header_for(5);
    char *start = bytes.items;
    hpfi_netcdf_header header;
    bool wants_more = false;

    for (size_t length = 4; length < bytes.count; length++) {
        ck_assert_int_eq(hpfi_netcdf_parse(start, length, 1000, &header, &wants_more), HPF_ERR_IO);
        ck_assert(wants_more);
        hpfi_netcdf_free(&header);
    }
    /* A count of all ones leaves the records to the file's size. */
    memset(start + HPFI_NETCDF_COUNT_AT, 255, 4);
    ck_assert_int_eq(hpfi_netcdf_parse(start, bytes.count, 4096 + 2 * 40 + 7, &header, &wants_more),
                     HPF_SUCCESS);
    ck_assert_int_eq(header.records, 2);
    hpfi_netcdf_free(&header);
    start[bytes.count - 13] = 99;
    ck_assert_int_eq(hpfi_netcdf_parse(start, bytes.count, 1000, &header, &wants_more), HPF_ERR_IO);
    ck_assert_ptr_nonnull(strstr(hpfi_message(), "expected a type"));
    hpfi_netcdf_free(&header);
    hpfi_vector_free(&bytes);
}
END_TEST

TEST_SUITE("netcdf_header", a_large_record_takes_version_5, a_short_or_damaged_header_is_refused)
