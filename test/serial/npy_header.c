#include "io/npy_header.h"

#include "support/harness.h"

#include <stdio.h>
#include <string.h>

static hpf_status parse(const char *dictionary, hpfi_npy_header *header)
{
    char file[256] = HPFI_NPY_MAGIC "\1";
    const int length = snprintf(file + 10, sizeof file - 10, "%s", dictionary);

    file[8] = (char)length;
    return hpfi_npy_parse(file, 10 + (size_t)length, header);
}

START_TEST(other_writers_spellings_are_read)
{
    hpfi_npy_header header;

    ck_assert_int_eq(
        parse("{\"shape\":(3L, 8589934592L),\"fortran_order\":True,'descr':'=c8'}\n", &header),
        HPF_SUCCESS);
    ck_assert_int_eq(header.stored.ndims, 2);
    ck_assert_int_eq(header.stored.extent[1], 8589934592);
    ck_assert_int_eq(header.stored.type, HPF_FLOAT_COMPLEX);
    ck_assert_int_eq(header.stored.order, HPF_FIRST_FASTEST);
    ck_assert(!header.encoding.swapped);
}
END_TEST

START_TEST(damage_is_named)
{
    static const char *const cases[][2] = {
        {"[1]", "'{'"},
        {"{'descr': '<f8', 'fortran_order': False}", "another entry"},
        {"{'descr': '<f8', 'descr': '<f8'}", "once each"},
        {"{'descr': '<f8", "closing quote"},
        {"{'descr': ''}", "matches no element type"},
        {"{'descr': '<f3'}", "'<f3' matches no"},
        {"{'descr': '|O'}", "'|O' matches no"},
        {"{'fortran_order': 1}", "True or False"},
        {"{'shape': (-1,)}", "an extent"},
        {"{'shape': (1 2)}", "an extent"},
        {"{'shape': (99999999999999999999,)}", "an extent"},
        {"{'shape': (1,1,1,1,1,1,1,1)}", "7 dimensions"}};
    hpfi_npy_header header;

    for (int c = 0; c < COUNT_OF(cases); c++)
        ck_assert_msg(parse(cases[c][0], &header) != HPF_SUCCESS &&
                          strstr(hpfi_message(), cases[c][1]),
                      "%s gave: %s", cases[c][0], hpfi_message());
}
END_TEST

START_TEST(the_longest_header_reads_back_and_no_part_of_it_does)
{
    hpf_stored_array stored = {.ndims = 7, .type = HPF_OPAQUE, .element_size = (size_t)1 << 60};
    char text[HPFI_NPY_WRITTEN_HEADER];
    hpfi_npy_header header;
    int accepted = 0;

    for (int d = 0; d < stored.ndims; d++)
        stored.extent[d] = ((hpf_index)1 << 60) - d;
    const size_t length = hpfi_npy_print(&stored, text);
    for (size_t bytes = 0; bytes <= length; bytes++)
        accepted += hpfi_npy_parse(text, bytes, &header) == HPF_SUCCESS;
    ck_assert_int_eq(accepted, 1);
    ck_assert_int_eq(header.data_offset % 64, 0);
    ck_assert_mem_eq(header.stored.extent, stored.extent, sizeof stored.extent);
    ck_assert_uint_eq(header.stored.element_size, stored.element_size);
}
END_TEST

TEST_SUITE("npy_header", other_writers_spellings_are_read, damage_is_named,
           the_longest_header_reads_back_and_no_part_of_it_does)
