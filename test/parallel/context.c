#include "parallel/numbered.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const hpf_context_options returning = {.errors = HPF_ERRORS_RETURN};
static const hpf_halo periodic = {.periodic = {true}};

static hpf_array *ring_in(hpf_context *context)
{
    const hpf_bounds bounds = {1, 2 * hpf_context_size(context)};
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_create(context, 1, &bounds, "(BLOCK)", &map));
    return numbered_array(map, &(hpf_array_options){.shadow = {{1, 1}}});
}

static bool ring_is_right(const hpf_array *array, int rank, int size)
{
    char expected[64];

    snprintf(expected, sizeof expected, "%d [%d %d] %d", rank ? 2 * rank : 2 * size, 2 * rank + 1,
             2 * rank + 2, (2 * rank + 2) % (2 * size) + 1);
    return strcmp(picture(array), expected) == 0;
}

START_TEST(a_fresh_context_knows_itself)
{
    char version[32];

    snprintf(version, sizeof version, "%d.%d.%d", HPF_VERSION_MAJOR, HPF_VERSION_MINOR,
             HPF_VERSION_PATCH);
    const hpf_stats stats = job_stats();
    ASSERT_ALL(strcmp(hpf_version(), version) == 0, "version %s", hpf_version());
    ASSERT_ALL(hpf_context_rank(job.context) == job.rank && hpf_context_rank(NULL) == -1 &&
                   hpf_context_size(job.context) == job.size && hpf_context_size(NULL) == 0,
               "rank or size");
    ASSERT_ALL(memcmp(&stats, &(hpf_stats){0}, sizeof stats) == 0, "counters start above 0");
    ASSERT_OK(hpf_barrier(job.context));
    ASSERT_OK(hpf_finalize(&(hpf_context *){NULL}));
    ASSERT_OK(hpf_array_destroy(&(hpf_array *){NULL}));
    ASSERT_OK(hpf_schedule_destroy(&(hpf_schedule *){NULL}));
    ASSERT_OK(hpf_plan_destroy(&(hpf_plan *){NULL}));
    ASSERT_OK(hpf_shared_free(job.context, NULL));
}
END_TEST

/* Odd and even ranks each get a context, in reverse order, beside the one on all ranks. */
START_TEST(contexts_on_parts_of_the_job_work_side_by_side)
{
    const int size = (job.size + 1 - job.rank % 2) / 2, rank = size - 1 - job.rank / 2;
    hpf_context *half = NULL;
    MPI_Comm comm;

    MPI_Comm_split(MPI_COMM_WORLD, job.rank % 2, -job.rank, &comm);
    ASSERT_OK(hpf_init(comm, &returning, &half));
    MPI_Comm_free(&comm);
    ASSERT_ALL(hpf_context_rank(half) == rank && hpf_context_size(half) == size, "rank or size");
    hpf_array *arrays[] = {ring_in(half), ring_in(job.context)};
    ASSERT_OK(hpf_reflect(1, &arrays[0], &periodic));
    ASSERT_OK(hpf_reflect(1, &arrays[1], &periodic));
    ASSERT_ALL(ring_is_right(arrays[0], rank, size), "%s", picture(arrays[0]));
    ASSERT_FAILS(hpf_reflect(2, arrays, &periodic), HPF_ERR_ARG, "context");
    ASSERT_OK(hpf_finalize(&half));
    ASSERT_ALL(!half && ring_is_right(arrays[1], job.rank, job.size), "%s", picture(arrays[1]));
}
END_TEST

START_TEST(the_callers_messages_never_meet_the_librarys)
{
    int received = -1, arrived = 0;
    MPI_Request wildcard;

    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &wildcard);
    hpf_array *array = ring_in(job.context);
    ASSERT_OK(hpf_reflect(1, &array, &periodic));
    MPI_Test(&wildcard, &arrived, MPI_STATUS_IGNORE);
    ASSERT_ALL(!arrived && ring_is_right(array, job.rank, job.size), "%s", picture(array));
    MPI_Send(&job.rank, 1, MPI_INT, job.rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    ASSERT_ALL(received == job.rank, "received %d", received);
}
END_TEST

/* Only MPICH can be told to pretend that it does. */
static bool spans_nodes(void)
{
    MPI_Comm node;
    int size;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &size);
    MPI_Comm_free(&node);
#ifdef MPICH_VERSION
    if (getenv("MPIR_CVAR_NUM_CLIQUES"))
        ck_assert_int_lt(size, job.size);
#endif
    return size < job.size;
}

/* Otherwise the jobs that name a transport might all be testing the same one. */
START_TEST(the_transport_asked_for_carries_the_bytes)
{
    const char *found = getenv("HPFRT_TRANSPORT"), *transport = found ? found : "";
    hpf_array *array = ring_in(job.context);

    ASSERT_OK(hpf_reflect(1, &array, &periodic));
    const hpf_stats stats = job_stats();
    const int64_t sent = job_sum(stats.bytes_sent), direct = job_sum(stats.bytes_direct);
    const int64_t mailbox = job_sum(stats.bytes_mailbox), mpi = job_sum(stats.bytes_mpi);
    ck_assert_int_eq(sent, job.size > 1 ? 8 * job.size : 0);
    ck_assert_int_eq(direct + mailbox + mpi, sent);
    if (spans_nodes())
        ck_assert_int_gt(mpi, 0);
    else if (!getenv("HPFRT_WAIT"))
        ck_assert_int_eq(strcmp(transport, "mpi") == 0       ? mpi
                         : strcmp(transport, "direct") == 0  ? direct
                         : strcmp(transport, "mailbox") == 0 ? mailbox
                                                             : direct + mailbox,
                         sent);
}
END_TEST

/* hpf_init() with a variable set on the ranks from `first` on. */
static hpf_status init_with(const char *variable, const char *value, int first,
                            hpf_context **context)
{
    const char *found = getenv(variable);
    char *before = found ? strdup(found) : NULL;

    if (job.rank >= first)
        setenv(variable, value, 1);
    const hpf_status status = hpf_init(MPI_COMM_WORLD, &returning, context);
    if (before)
        setenv(variable, before, 1);
    else
        unsetenv(variable);
    free(before);
    return status;
}

START_TEST(a_bad_start_is_refused_on_every_rank)
{
    const int last = job.size - 1;
    hpf_context *context = job.context;

    ASSERT_FAILS(init_with("HPFRT_TRANSPORT", "pigeon", last, &context), HPF_ERR_ARG, "pigeon");
    ASSERT_ALL(!context, "a failed call left a handle");
    ASSERT_FAILS(hpf_init(MPI_COMM_NULL, &returning, &context), HPF_ERR_ARG, "hpf_init");
    ASSERT_FAILS(
        hpf_init(MPI_COMM_WORLD,
                 &(hpf_context_options){HPF_ERRORS_RETURN, .reserved[5] = job.rank == last},
                 &context),
        HPF_ERR_ARG, "reserved");
    ASSERT_FAILS(hpf_stats_get(job.context, NULL), HPF_ERR_ARG, "hpf_stats_get");
}
END_TEST

START_TEST(checking_catches_ranks_that_disagree)
{
    const bool odd = job.rank == job.size - 1;
    const hpf_status unlike = job.size > 1 ? HPF_ERR_MISMATCH : HPF_SUCCESS;
    hpf_context *context = NULL;
    int32_t value = 1;

    ASSERT_OK(init_with("HPFRT_CHECK", "1", 0, &context));
    hpf_array *arrays[] = {ring_in(context), ring_in(context)};
    /* With both plans in the cache, nothing else would make the ranks compare. */
    for (int a = 0; a < 2; a++)
        ASSERT_OK(hpf_reflect(1, &arrays[a], &periodic));
    ASSERT_FAILS(hpf_reflect(1, &arrays[odd], &periodic), unlike, NULL);
    ASSERT_FAILS(hpf_reflect(2, (hpf_array *[]){arrays[0], odd ? NULL : arrays[1]}, NULL),
                 HPF_ERR_ARG, "NULL");
    ASSERT_FAILS(hpf_reflect_stencils(1, arrays, odd ? NULL : &(hpf_stencil){0}), HPF_ERR_ARG,
                 "NULL");
    ASSERT_FAILS(hpf_reflect(1, arrays, odd ? NULL : &periodic), unlike, NULL);
    ASSERT_FAILS(hpf_reflect(1, arrays, &(hpf_halo){.width = (hpf_width[]){{1, 1 + odd}}}),
                 job.size > 1 ? unlike : HPF_ERR_ARG, "hpf_reflect");
    ASSERT_FAILS(hpf_reduce_shadow(1, arrays, NULL, odd ? HPF_MAX : HPF_SUM), unlike, NULL);
    ASSERT_FAILS(
        hpf_reflect_stencils(1, arrays, &(hpf_stencil){1, .offsets = (hpf_index[]){odd ? 1 : -1}}),
        unlike, NULL);
    ASSERT_FAILS(hpf_reduce(1, &(hpf_reduction){&value, arrays[0], .op = odd ? HPF_MAX : HPF_SUM}),
                 unlike, NULL);
    ASSERT_FAILS(
        hpf_reduce_scalars(context, 1,
                           &(hpf_scalars){&value, 1, HPF_INT32, .op = odd ? HPF_MAX : HPF_SUM}),
        unlike, NULL);
    ASSERT_FAILS(hpf_broadcast(context, &value, sizeof value, odd ? job.rank : 0), unlike, NULL);
    ASSERT_FAILS(hpf_fill(arrays[0], &(hpf_range){1, 1 + odd, 1}, &value), unlike, NULL);
    number_cells(arrays[0], 1);
    ASSERT_OK(hpf_reflect(1, arrays, &periodic));
    ASSERT_ALL(ring_is_right(arrays[0], job.rank, job.size), "%s", picture(arrays[0]));
    ASSERT_OK(hpf_finalize(&context));
}
END_TEST

TEST_SUITE("context", a_fresh_context_knows_itself, contexts_on_parts_of_the_job_work_side_by_side,
           the_callers_messages_never_meet_the_librarys, the_transport_asked_for_carries_the_bytes,
           a_bad_start_is_refused_on_every_rank, checking_catches_ranks_that_disagree)
