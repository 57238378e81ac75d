/* What libhpfrt offers the libraries on top of it. */
#include "hpfrt/extension.h"
#include "parallel/job.h"

START_TEST(ranks_fail_together_under_the_calls_name)
{
    const bool is_last = job.rank == job.size - 1;
    const hpf_status mine = hpf_agree(NULL, is_last ? HPF_ERR_NUMERIC : HPF_SUCCESS, "a NaN");

    ASSERT_FAILS(
        hpf_conclude(job.context, "solve", hpf_agree_on(job.context, "solve", mine, "", 0)),
        HPF_ERR_NUMERIC, "solve: ");
    ASSERT_OK(hpf_agree_on(job.context, "solve", HPF_SUCCESS, &job.size, sizeof job.size));
    if (job.size > 1)
        ASSERT_FAILS(hpf_agree_on(job.context, "solve", HPF_SUCCESS, &job.rank, sizeof job.rank),
                     HPF_ERR_MISMATCH, "arguments");
}

static void destroy_array(void *array)
{
    hpf_array_destroy(array);
}

START_TEST(cleanups_run_once_while_the_arrays_exist)
{
    hpf_context *context = NULL;
    hpf_map *map = NULL;
    hpf_array *arrays[2];
    hpf_cleanup *cleanups[2];

    ASSERT_OK(hpf_init(MPI_COMM_WORLD, NULL, &context));
    ASSERT_OK(hpf_map_create(context, 1, &(hpf_bounds){1, 9}, "(BLOCK)", &map));
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(hpf_cleanup_create(context, destroy_array, &arrays[i], &cleanups[i]));
        ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, NULL, &arrays[i]));
    }
    hpf_cleanup_run(cleanups[0]);
    ASSERT_ALL(!arrays[0] && arrays[1], "the first cleanup alone has run");
    ASSERT_OK(hpf_finalize(&context));
    ASSERT_ALL(!arrays[1], "finalizing runs the second");
}

TEST_SUITE("extension", ranks_fail_together_under_the_calls_name,
           cleanups_run_once_while_the_arrays_exist)
