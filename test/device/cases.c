/* What the models' suites cannot show on a GPU: the caller's memory and stream, failures, files and
 * tasks. */
#include "device/arrays.h"
#include "device/caller.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void mix(const hpf_box *box);

START_TEST(work_is_ordered_on_the_callers_stream)
{
    enum { ROWS = 64, STORED = 3 * ROWS };
    const hpf_array_options options = {.memory = HPF_DEVICE, .shadow = {{0, 0}, {1, 1}}};
    hpf_array *array = NULL;
    int ordinal = -1;

    ASSERT_FAILS(hpf_device_set_stream(job.context, NULL), HPF_ERR_STATE, "hpf_device_open");
    ASSERT_OK(hpf_device_open(job.context, &ordinal));
    ASSERT_ALL(ordinal == caller_device(), "GPU %d is not the current one", ordinal);
    void *stream = caller_stream();
    double *cells = caller_alloc(STORED * sizeof *cells);
    ASSERT_OK(hpf_device_set_stream(job.context, stream));
    void *found = NULL;
    ASSERT_OK(hpf_device_stream(job.context, &found));
    ASSERT_ALL(found == stream, "the context has another stream");
    ASSERT_OK(hpf_array_wrap(plane(ROWS, job.size, "(*, BLOCK)"), HPF_DOUBLE, &options, cells, NULL,
                             &array));
    for (int round = 1; round <= 4; round++) {
        caller_store_late(stream, cells + ROWS, ROWS, round * (job.rank + 1));
        ASSERT_OK(hpf_reflect(1, &array, &(hpf_halo){.periodic = {false, true}}));
        const double above = caller_load(stream, cells + STORED - 1);
        ASSERT_ALL(above == round * ((job.rank + 1) % job.size + 1), "found %g", above);
    }
    caller_store_late(stream, cells + ROWS, ROWS, 0.5);
    ASSERT_ALL(sum_of(array) == 0.5 * ROWS * job.size, "the sum came too early");

    const hpf_stats stats = stats_now();
    const bool staged = getenv("HPFRT_TRANSPORT"), split = getenv("MPIR_CVAR_NUM_CLIQUES");
    ASSERT_ALL(split || (staged ? stats.bytes_mpi : stats.bytes_mailbox) == stats.bytes_sent,
               "%d of %d bytes went by IPC", (int)stats.bytes_mailbox, (int)stats.bytes_sent);
    ASSERT_OK(hpf_array_destroy(&array));
    ASSERT_OK(hpf_device_set_stream(job.context, NULL));
    caller_stream_destroy(stream);
    caller_free(cells);
}
END_TEST

START_TEST(failures_reach_every_rank)
{
    const hpf_array_options options = {.name = "u", .memory = HPF_DEVICE};
    const hpf_map *map = plane(4, job.size, "(*, BLOCK)");
    hpf_array *array = NULL, *host = array_in(HPF_HOST, map, HPF_INT64);
    double on_host[4];

    /* Only rank 0 owns any of it. */
    ASSERT_FAILS(
        hpf_array_create(plane((hpf_index)1 << 40, 1, "(*, BLOCK)"), HPF_DOUBLE, &options, &array),
        HPF_ERR_NOMEM, "out of device memory");
    void *cells = caller_alloc(sizeof on_host);
    ASSERT_FAILS(hpf_array_wrap(map, HPF_INT64, &options, job.rank ? cells : on_host, NULL, &array),
                 HPF_ERR_ARG, "not in the memory of GPU");
    ASSERT_OK(hpf_array_wrap(map, HPF_INT64, &options, cells, NULL, &array));
    ASSERT_FAILS(hpf_array_rebind(array, on_host), HPF_ERR_ARG, "not in the memory of GPU");
    ASSERT_FAILS(
        hpf_loop_run(&(hpf_loop){.kernel = mix, .use = {HPF_WRITES(host), HPF_READS(array)}}),
        HPF_ERR_UNSUPPORTED, "'u' is on a device");
    ASSERT_OK(hpf_array_destroy(&array));
    caller_free(cells);
    ASSERT_ALL(sum_of(array_in(HPF_DEVICE, map, HPF_DOUBLE)) == 0, "a new array is not zero");
}
END_TEST

START_TEST(files_and_remapping_keep_the_values)
{
    const hpf_map *map = plane(70, 50, "(*, BLOCK)");
    hpf_array *host = array_in(HPF_HOST, plane(70, 50, "(BLOCK, *)"), HPF_DOUBLE);
    hpf_array *saved = array_in(HPF_DEVICE, map, HPF_DOUBLE);
    hpf_array *loaded = array_in(HPF_DEVICE, map, HPF_DOUBLE);
    char path[64];

    snprintf(path, sizeof path, "device-%d.npy", (int)job_sum(getpid()));
    scramble(host, 3500, 2);
    ASSERT_OK(hpf_assign(saved, NULL, host, NULL));
    ASSERT_OK(hpf_save(path, saved, NULL));
    ASSERT_OK(hpf_load(loaded, NULL, path, NULL));
    if (job.rank == 0)
        remove(path);
    assert_same(host, loaded, 3500);
    const hpf_map *dealt = plane(70, 50, "(CYCLIC(3), *)");
    ASSERT_FAILS(hpf_realign(loaded, dealt, &(hpf_remap_options){.memory_cap = 1 << 20}),
                 HPF_ERR_UNSUPPORTED, "on a device");
    ASSERT_OK(hpf_realign(loaded, dealt, NULL));
    assert_same(host, loaded, 3500);
}
END_TEST

START_TEST(a_task_works_on_its_parents_device_array)
{
    const hpf_map *map = plane(40, 3 * job.size, "(*, BLOCK)");
    hpf_array *array = array_in(HPF_DEVICE, map, HPF_DOUBLE), *borrowed = NULL;
    hpf_context *task = NULL;

    ASSERT_OK(hpf_task_create(map, &task));
    ASSERT_OK(hpf_task_borrow(task, array, &borrowed));
    ASSERT_OK(hpf_fill(borrowed, NULL, &(double){2}));
    ASSERT_OK(hpf_finalize(&task));
    ASSERT_ALL(sum_of(array) == 2 * 40 * 3 * job.size, "the task's stores are lost");
}
END_TEST

START_TEST(irregular_halos_fill_and_combine)
{
    enum { CELLS = 500, WANTED = 300 };
    generator random = {9 + (uint64_t)job.rank};
    hpf_index indices[WANTED];
    hpf_irregular_halo *halo = NULL;
    hpf_map *map = NULL;
    hpf_array *array[2];

    for (int n = 0; n < WANTED; n++)
        indices[n] = draw(&random, 1, CELLS);
    ASSERT_OK(hpf_map_create(job.context, 1, &(hpf_bounds){1, CELLS}, "(CYCLIC(7))", &map));
    ASSERT_OK(hpf_irregular_halo_create(map, WANTED, indices, NULL, &halo));
    for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
        const hpf_array_options options = {.memory = m, .irregular_halo = halo};
        ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &array[m]));
        scramble(array[m], CELLS, 10);
        ASSERT_OK(hpf_reflect(1, &array[m], NULL));
        ASSERT_OK(hpf_reduce_shadow(1, &array[m], NULL, HPF_SUM));
    }
    assert_same(array[HPF_HOST], array[HPF_DEVICE], CELLS);
    ASSERT_OK(hpf_irregular_halo_destroy(&halo));
}
END_TEST

/* Most threads of the fold get no cell. */
START_TEST(a_maximum_of_nans_is_a_nan)
{
    const hpf_map *map = plane(7, 5, "(*, BLOCK)");
    hpf_array *array = array_in(HPF_DEVICE, map, HPF_DOUBLE),
              *none = array_in(HPF_DEVICE, map, HPF_BOOL);
    double top = 0, empty = 0;

    ASSERT_OK(hpf_fill(array, NULL, &(double){NAN}));
    ASSERT_OK(hpf_fill(none, NULL, &(bool){false}));
    ASSERT_OK(hpf_reduce(
        2, (hpf_reduction[]){{.result = &top, .array = array, .op = HPF_MAX},
                             {.result = &empty, .array = array, .op = HPF_MAX, .mask = none}}));
    ASSERT_ALL(isnan(top) && empty == -INFINITY, "%g and %g", top, empty);
}
END_TEST

START_TEST(cells_beyond_the_bounds_survive_a_remap_and_come_back_inside)
{
    const hpf_boundary mirror = {.kind = HPF_MIRROR_FACE, .negate = true};
    hpf_array *array[2];

    for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
        const hpf_array_options options = {.memory = m, .shadow = {{1, 2}, {1, 1}}};
        ASSERT_OK(hpf_array_create(plane(12, 9, "(*, BLOCK)"), HPF_DOUBLE, &options, &array[m]));
        scramble(array[m], 108, 11);
        ASSERT_OK(hpf_fill_shadow(array[m], &(double){5}));
        ASSERT_OK(hpf_realign(array[m], plane(12, 9, "(BLOCK, *)"), NULL));
        ASSERT_OK(hpf_array_set_boundary(array[m], HPF_EVERY_DIM, HPF_BOTH_SIDES, &mirror));
        ASSERT_OK(hpf_reduce_shadow(1, &array[m], NULL, HPF_SUM));
    }
    assert_same(array[HPF_HOST], array[HPF_DEVICE], 108);
}
END_TEST

TEST_SUITE("device", a_maximum_of_nans_is_a_nan,
           cells_beyond_the_bounds_survive_a_remap_and_come_back_inside,
           work_is_ordered_on_the_callers_stream, failures_reach_every_rank,
           files_and_remapping_keep_the_values, a_task_works_on_its_parents_device_array,
           irregular_halos_fill_and_combine)
