/* Ranks that differ and find out together, and what else the small collectives promise.
 * test/faults/disagree.sh has the differences that stop the job. */
#include "parallel/job.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS = 64, MANY = 31, LONG_LINE = 4000 };

static hpf_array *filled(const char *name, hpf_index cells, double value)
{
    hpf_map *map = NULL;
    hpf_array *array = NULL;

    ASSERT_OK(hpf_map_create(job.context, 1, &(hpf_bounds){1, cells}, "(BLOCK)", &map));
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.name = name}, &array));
    ASSERT_OK(hpf_fill(array, NULL, &value));
    return array;
}

static hpf_status reduce(const hpf_array *array, hpf_op op, double *result)
{
    return hpf_reduce(1, &(hpf_reduction){.result = result, .array = array, .op = op});
}

START_TEST(differences_are_errors_on_all_ranks)
{
    hpf_array *a = filled("a", CELLS, 1), *b = filled("b", CELLS, 2);
    const bool odd = job.rank == job.size - 1;
    double result = -1;

    if (job.size == 1)
        return;
    ASSERT_FAILS(reduce(odd ? b : a, HPF_SUM, &result), HPF_ERR_MISMATCH, "in hpf_reduce of 'b'");
    ASSERT_FAILS(reduce(a, odd ? HPF_MAX : HPF_SUM, &result), HPF_ERR_MISMATCH, "arguments differ");
    ASSERT_FAILS(odd ? hpf_barrier(job.context) : reduce(a, HPF_SUM, &result), HPF_ERR_MISMATCH,
                 "their collective calls differ");
    ASSERT_FAILS(odd ? hpf_barrier(job.context) : hpf_finalize(&job.context), HPF_ERR_MISMATCH,
                 "in hpf_finalize");
    if (!getenv("HPFRT_CHECK")) {
        ASSERT_OK(hpf_fill(odd ? b : a, NULL, &(double){odd ? 2 : 1}));
        ASSERT_FAILS(reduce(a, HPF_SUM, &result), HPF_ERR_MISMATCH, "earlier collective calls");
    }
    ASSERT_ALL(result == -1, "a refused reduction stored %g", result);
    ASSERT_OK(reduce(b, HPF_SUM, &result));
    ASSERT_ALL(result == 2 * CELLS, "the sum afterwards is %g", result);
}
END_TEST

START_TEST(a_sum_ignores_what_travels_with_it)
{
    const double mine = job.rank % 2 ? 1 : job.rank % 4 ? -1e16 : 1e16;
    double alone = mine, among[MANY], begun = mine;
    hpf_pending *pending = NULL;

    for (int i = 0; i < MANY; i++)
        among[i] = mine;
    hpf_scalars set = {.data = &alone, .type = HPF_DOUBLE, .op = HPF_SUM};
    ASSERT_OK(hpf_reduce_scalars(job.context, 1, &set));
    set.data = &begun;
    ASSERT_OK(hpf_reduce_scalars_begin(job.context, 1, &set, &pending));
    ASSERT_OK(hpf_reduce_end(&pending));
    set.data = among;
    set.count = MANY;
    ASSERT_OK(hpf_reduce_scalars(job.context, 1, &set));
    ASSERT_ALL(alone == among[0] && alone == begun, "%g, %g and %g", alone, among[0], begun);
}
END_TEST

START_TEST(broadcasts_reach_all_from_any_root)
{
    static int32_t values[20000];
    int wrong = 0;

    for (int root = 0; root < job.size; root++)
        for (size_t count = 2; count <= sizeof values / sizeof *values; count *= 100) {
            values[0] = values[count - 1] = job.rank;
            wrong +=
                hpf_broadcast(job.context, values, count * sizeof *values, root) != HPF_SUCCESS;
            wrong += values[0] != root || values[count - 1] != root;
        }
    ASSERT_ALL(wrong == 0, "%d broadcasts went wrong", wrong);
}
END_TEST

static int64_t bytes_sent_by_all(void)
{
    hpf_stats stats = {0};

    hpf_stats_get(job.context, &stats);
    return job_sum(stats.bytes_sent);
}

/* Each call moves at least the first rank's part to other ranks. */
START_TEST(operations_count_their_traffic)
{
    const hpf_index cells = (hpf_index)LONG_LINE * job.size;
    const int64_t least = job.size > 1 ? LONG_LINE * sizeof(double) : 0;
    hpf_array *a = filled("a", cells, 0), *b = filled("b", cells, 0), *mask = NULL;
    const hpf_view view = hpf_array_view(a);

    for (hpf_index i = 0; i < view.count[0]; i++)
        ((double *)view.data)[i] = -0.1 * (double)(view.first[0] + i);
    int64_t before = bytes_sent_by_all();
    ASSERT_OK(hpf_sort(b, NULL, a, NULL, 0, NULL));
    int64_t sent = bytes_sent_by_all() - before;
    ASSERT_ALL(sent >= least, "a sort sent %lld bytes", (long long)sent);

    ASSERT_OK(hpf_array_create(hpf_array_map(a), HPF_BOOL, NULL, &mask));
    ASSERT_OK(hpf_fill(mask, &(hpf_range){cells - LONG_LINE + 1, cells, 1}, &(bool){true}));
    before = bytes_sent_by_all();
    ASSERT_OK(hpf_pack(b, NULL, a, NULL, mask, NULL, NULL));
    sent = bytes_sent_by_all() - before;
    ASSERT_ALL(sent >= least, "PACK sent %lld bytes", (long long)sent);
}
END_TEST

TEST_SUITE("agreement", differences_are_errors_on_all_ranks, a_sum_ignores_what_travels_with_it,
           broadcasts_reach_all_from_any_root, operations_count_their_traffic)
