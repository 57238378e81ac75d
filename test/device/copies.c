/* The ways to copy that only large or long arrays take, and what each is counted as. */
#include "device/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

START_TEST(large_transposes_and_sums_equal_the_hosts)
{
    static const hpf_type types[] = {HPF_INT8, HPF_INT16, HPF_FLOAT, HPF_DOUBLE,
                                     HPF_DOUBLE_COMPLEX};

    for (int t = 0; t < COUNT_OF(types); t++) {
        /* The doubles have more tiles than a launch has blocks. */
        const hpf_index rows = types[t] == HPF_DOUBLE ? 3001 : 701, columns = rows - 70;
        const hpf_map *from = plane(rows, columns, "(*, BLOCK)");
        const hpf_map *to = plane(columns, rows, "(*, BLOCK)");
        hpf_array *source[2], *target[2];
        for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
            scramble(source[m] = array_in(m, from, types[t]), rows * columns, 1);
            ASSERT_OK(hpf_transpose(target[m] = array_in(m, to, types[t]), source[m], NULL));
        }
        assert_same(target[HPF_HOST], target[HPF_DEVICE], rows * columns);
        if (types[t] == HPF_DOUBLE)
            ASSERT_ALL(sum_of(target[HPF_DEVICE]) == sum_of(source[HPF_HOST]), "the sums differ");
    }
}
END_TEST

START_TEST(conversions_saturate_as_on_the_host)
{
    static const double values[] = {NAN, INFINITY, -INFINITY, 1e30, -1e30, 127.9, -128.9, 0x1p31};
    const hpf_map *map = plane(COUNT_OF(values), 1, "(BLOCK, *)");

    for (hpf_type type = HPF_INT8; type <= HPF_INT64; type++) {
        hpf_array *target[2];
        for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
            hpf_array *source = array_in(m, map, HPF_DOUBLE);
            ASSERT_OK(hpf_split(source, NULL, values, 0, NULL));
            ASSERT_OK(hpf_assign(target[m] = array_in(m, map, type), NULL, source, NULL));
        }
        assert_same(target[HPF_HOST], target[HPF_DEVICE], COUNT_OF(values));
    }
}
END_TEST

/* Whatever lies beside a row shares its first and last word, and must stay. */
START_TEST(rows_start_and_end_anywhere_in_a_wide_word)
{
    static const hpf_type types[] = {HPF_INT8, HPF_INT16, HPF_FLOAT, HPF_DOUBLE};
    const hpf_map *map = plane(320, 8, "(*, BLOCK)");
    generator random = {4};

    for (int t = 0; t < COUNT_OF(types); t++) {
        hpf_array *source[2], *target[2];
        for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
            scramble(source[m] = array_in(m, map, types[t]), 320 * 8, 5);
            scramble(target[m] = array_in(m, map, types[t]), 320 * 8, 6);
        }
        for (hpf_index first = 13; first > 0; first -= t < 2 ? 2 : 3) {
            const hpf_index last = 313 - first + draw(&random, 0, 3),
                            apart = draw(&random, 0, 3) / 3;
            const hpf_range to[] = {{first, last, 1}, {2, 8, 1}};
            const hpf_range from[] = {{first + apart, last + apart, 1}, {1, 7, 1}};
            for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++)
                ASSERT_OK(hpf_assign(target[m], to, source[m], from));
            assert_same(target[HPF_HOST], target[HPF_DEVICE], 320 * 8);
        }
    }
}
END_TEST

/* These go by the copy engines, as rectangles, wherever they pass through pinned memory. */
START_TEST(large_sections_move_between_any_memories)
{
    const hpf_index planes = 2 * job.size + 1, count = 200 * 100 * planes;
    const hpf_range to[] = {{3, 192, 1}, {2, 96, 1}, {2, planes, 1}};
    const hpf_range from[] = {{6, 195, 1}, {5, 99, 1}, {1, planes - 1, 1}};
    hpf_array *source[2], *expected = NULL;
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_create(job.context, 3, (hpf_bounds[]){{1, 200}, {1, 100}, {1, planes}},
                             "(*, *, BLOCK)", &map));
    for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++)
        scramble(source[m] = array_in(m, map, HPF_DOUBLE), count, 7);
    for (int pair = 0; pair < 4; pair++) {
        hpf_array *target = array_in(pair / 2 ? HPF_DEVICE : HPF_HOST, map, HPF_DOUBLE);
        ASSERT_OK(hpf_assign(target, to, source[pair % 2], from));
        expected = expected ? expected : target;
        assert_same(expected, target, count);
    }
}
END_TEST

static void add(void *earlier, const void *later, void *argument)
{
    (void)argument;
    *(double *)earlier += *(const double *)later;
}

START_TEST(staging_is_counted)
{
    const hpf_map *map = plane(100, job.size, "(*, BLOCK)");
    hpf_array *host = array_in(HPF_HOST, map, HPF_DOUBLE);
    hpf_array *device = array_in(HPF_DEVICE, map, HPF_DOUBLE);
    const hpf_operation addition = {
        .combine = add, .identity = &(double){0}, .size = sizeof(double)};
    double total = 0;

    ASSERT_OK(hpf_assign(device, NULL, host, NULL));
    ASSERT_OK(hpf_assign(host, (hpf_range[]){{1, 10, 1}, HPF_ALL}, device,
                         (hpf_range[]){{11, 20, 1}, HPF_ALL}));
    ASSERT_OK(hpf_fill(device, NULL, &(double){1}));
    ASSERT_ALL(sum_of(device) == 100 * job.size, "the sum is wrong");
    hpf_stats stats = stats_now();
    ASSERT_ALL(stats.bytes_to_device == 800 && stats.bytes_from_device == 80 &&
                   stats.arrays_staged == 0,
               "%d to, %d from", (int)stats.bytes_to_device, (int)stats.bytes_from_device);
    ASSERT_OK(
        hpf_reduce(1, &(hpf_reduction){.result = &total, .array = device, .operation = &addition}));
    stats = stats_now();
    ASSERT_ALL(stats.arrays_staged == 1 && job_sum(stats.bytes_from_device) == 880 * job.size,
               "%d staged, %d bytes", (int)stats.arrays_staged, (int)stats.bytes_from_device);
}
END_TEST

static bool mpi_takes_device_memory(void)
{
    const char *told = getenv("HPFRT_GPU_AWARE_MPI");
    int supported = 0;

    if (told && strcmp(told, "auto") != 0)
        return strcmp(told, "1") == 0;
#if defined(MPIX_GPU_SUPPORT_CUDA)
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported);
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
    supported = MPIX_Query_cuda_support();
#endif
    return supported;
}

START_TEST(messages_pass_through_the_host_only_if_mpi_needs_that)
{
    const hpf_map *map = plane(100, job.size, "(*, BLOCK)");
    hpf_array *from = array_in(HPF_DEVICE, map, HPF_DOUBLE);
    hpf_array *to = array_in(HPF_DEVICE, map, HPF_DOUBLE);

    ASSERT_OK(hpf_fill(from, (hpf_range[]){HPF_ALL, {1, 1, 1}}, &(double){3}));
    ASSERT_OK(hpf_cshift(to, from, &(hpf_shift){.dim = 1, .by = 1}));
    const hpf_stats stats = stats_now();
    ASSERT_ALL(stats.bytes_from_device == (mpi_takes_device_memory() ? 0 : stats.bytes_mpi),
               "%d of %d bytes", (int)stats.bytes_from_device, (int)stats.bytes_mpi);
    ASSERT_ALL(sum_of(to) == 300, "the message is lost");
}
END_TEST

TEST_SUITE("device_copies", large_transposes_and_sums_equal_the_hosts,
           conversions_saturate_as_on_the_host, rows_start_and_end_anywhere_in_a_wide_word,
           large_sections_move_between_any_memories, staging_is_counted,
           messages_pass_through_the_host_only_if_mpi_needs_that)
