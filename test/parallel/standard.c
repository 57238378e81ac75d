/* What the MPI standard allows a program, or an MPI, to do. The MPI calls defined here stand in
 * front of the real ones, and differ from them only while a test asks for it. */
#include "api/handles.h"
#include "base/threads.h"
#include "parallel/numbered.h"

#include <omp.h>
#include <sched.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

static const hpf_context_options with_status = {.errors = HPF_ERRORS_RETURN};
static struct {
    bool single_threaded, passes_hints_on, misaligns, fails_open;
} unusual;

static void be_usual(void)
{
    memset(&unusual, 0, sizeof unusual);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
}

int MPI_Query_thread(int *provided)
{
    *provided = MPI_THREAD_SINGLE;
    return unusual.single_threaded ? MPI_SUCCESS : PMPI_Query_thread(provided);
}

START_TEST(a_single_threaded_mpi_gets_no_team)
{
    const int threads = omp_get_max_threads();
    const char *chosen = getenv("OMP_NUM_THREADS");
    hpf_context *context = NULL;

    job.clean_up = be_usual;
    unusual.single_threaded = true;
    unsetenv("OMP_NUM_THREADS");
    omp_set_num_threads(omp_get_num_procs());
    const hpf_status status = hpf_init(MPI_COMM_SELF, &with_status, &context);
    const int found = hpfi_threads(), left = omp_get_max_threads();
    omp_set_num_threads(threads);
    if (chosen)
        setenv("OMP_NUM_THREADS", chosen, 1);
    ASSERT_OK(status);
    ASSERT_OK(hpf_finalize(&context));
    ASSERT_ALL(found == 1, "%d threads", found);
    ASSERT_ALL(left == omp_get_num_procs(), "the program is left with %d threads", left);
}
END_TEST

static int init_is_refused(void *unused)
{
    hpf_context *context = NULL;

    (void)unused;
    return hpf_init(MPI_COMM_SELF, &with_status, &context) == HPF_ERR_STATE &&
           strstr(hpf_last_error(), "this thread may not call MPI");
}

START_TEST(only_the_main_thread_may_start_a_funneled_context)
{
    thrd_t thread;
    int refused = 0;

    if (thrd_create(&thread, init_is_refused, NULL) == thrd_success)
        thrd_join(thread, &refused);
    ASSERT_ALL(refused, "it was let in");
}
END_TEST

/* As MPI 3.1 has it; MPI 4 stopped passing hints on. */
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    MPI_Info hints;

    if (!unusual.passes_hints_on)
        return PMPI_Comm_dup(comm, newcomm);
    MPI_Comm_get_info(comm, &hints);
    const int code = MPI_Comm_dup_with_info(comm, hints, newcomm);
    MPI_Info_free(&hints);
    return code;
}

START_TEST(the_callers_hints_stay_with_its_communicator)
{
    static const char hint[] = "mpi_assert_allow_overtaking";
    hpf_context *context = NULL;
    char value[8] = "";
    MPI_Comm comm;
    MPI_Info info;

    job.clean_up = be_usual;
    unusual.passes_hints_on = true;
    MPI_Info_create(&info);
    MPI_Info_set(info, hint, "true");
    MPI_Comm_dup_with_info(MPI_COMM_SELF, info, &comm);
    MPI_Info_free(&info);
    ASSERT_OK(hpf_init(comm, &with_status, &context));
    MPI_Comm_free(&comm);
    MPI_Comm_get_info(context->runtime.group.comm, &info);
    MPI_Info_get(info, hint, sizeof value - 1, value, &(int){0});
    MPI_Info_free(&info);
    ASSERT_OK(hpf_finalize(&context));
    ASSERT_ALL(strcmp(value, "true") != 0, "messages may overtake");
}
END_TEST

/* Rank 1 begins only once rank 0 has taken its message, which takes a call of MPI there. */
START_TEST(testing_a_plan_moves_the_callers_messages)
{
    const hpf_width width = {1, 1};
    const hpf_map *map = map_on(job.size, 1, &(hpf_bounds){1, 2 * job.size}, "(BLOCK)");
    hpf_array *array = numbered_array(map, &(hpf_array_options){.shadow = {width}});
    MPI_Request request = MPI_REQUEST_NULL;
    hpf_schedule *schedule = NULL;
    hpf_plan *plan = NULL;
    int message = 0;
    bool done = false;

    if (job.size == 1 || getenv("HPFRT_CHECK")) /* under which a begin waits */
        return;
    ASSERT_OK(hpf_schedule_reflect(map, &(hpf_halo){.width = &width}, &schedule));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, schedule, array, array, HPF_COPY));
    ASSERT_OK(hpf_schedule_destroy(&schedule));
    ASSERT_OK(hpf_plan_commit(plan));
    if (job.rank == 0)
        MPI_Irecv(&message, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    if (job.rank == 1) {
        usleep(20000); /* until rank 0 has left MPI */
        MPI_Ssend(&message, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    hpf_status status = hpf_plan_begin(plan);
    for (const double give_up = MPI_Wtime() + 20;
         status == HPF_SUCCESS && !done && MPI_Wtime() < give_up; sched_yield())
        status = hpf_plan_test(plan, &done);
    job_wait(&request);
    ASSERT_OK(hpf_plan_end(plan));
    ASSERT_ALL(done, "the tests never ended");
}
END_TEST

enum { TERMS = 100 };
static MPI_User_function *library_function;
static int misaligned_terms;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static void call_misaligned(void *earlier, void *later, int *count, MPI_Datatype *datatype)
{
    alignas(max_align_t) char room[2][(TERMS + 4) * sizeof(int64_t)];
    int size = 0;

    MPI_Type_size(*datatype, &size);
    const size_t bytes = (size_t)size * (size_t)*count;
    library_function(memcpy(room[0] + 1, earlier, bytes), memcpy(room[1] + 1, later, bytes), count,
                     datatype);
    memcpy(later, room[1] + 1, bytes);
}

int MPI_Op_create(MPI_User_function *user_fn, int commute, MPI_Op *op)
{
    library_function = user_fn;
    return PMPI_Op_create(unusual.misaligns ? call_misaligned : user_fn, commute, op);
}

static void add_if_aligned(void *earlier, const void *later, void *argument)
{
    (void)argument;
    if (((uintptr_t)earlier | (uintptr_t)later) % alignof(int64_t) == 0)
        *(int64_t *)earlier += *(const int64_t *)later;
    else
        misaligned_terms++;
}

START_TEST(an_operation_gets_aligned_terms)
{
    const hpf_operation add = {
        .combine = add_if_aligned, .identity = &(int64_t){0}, .size = sizeof(int64_t)};
    int64_t terms[TERMS] = {[TERMS - 1] = 1};
    hpf_pending *pending = NULL;

    job.clean_up = be_usual;
    unusual.misaligns = true;
    ASSERT_OK(hpf_reduce_scalars_begin(
        job.context, 1,
        &(hpf_scalars){.data = terms, .count = TERMS, .type = HPF_INT64, .operation = &add},
        &pending));
    ASSERT_OK(hpf_reduce_end(&pending));
    ASSERT_ALL(misaligned_terms == 0 && terms[TERMS - 1] == job.size, "%d were misaligned",
               misaligned_terms);
}
END_TEST

/* It fails on rank 0 alone. The others' handle is one that nothing may be done with. */
int MPI_File_open(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    MPI_Errhandler handler;

    if (!unusual.fails_open)
        return PMPI_File_open(comm, filename, amode, info, fh);
    *fh = job.rank == 0 ? MPI_FILE_NULL : (MPI_File)(void *)&unusual;
    MPI_File_get_errhandler(MPI_FILE_NULL, &handler);
    if (handler == MPI_ERRORS_ARE_FATAL)
        abort();
    MPI_Errhandler_free(&handler);
    return job.rank == 0 ? MPI_ERR_ACCESS : MPI_SUCCESS;
}

int MPI_File_close(MPI_File *fh)
{
    if (unusual.fails_open)
        abort(); /* it would wait for rank 0 */
    return PMPI_File_close(fh);
}

START_TEST(an_open_that_fails_on_one_rank_is_a_status_on_all)
{
    const int64_t process = job_sum(job.rank == 0 ? getpid() : 0);
    hpf_file *file = NULL;
    MPI_Errhandler handler;
    char path[64];

    snprintf(path, sizeof path, "never-opened-%lld.npy", (long long)process);
    job.clean_up = be_usual;
    unusual.fails_open = true;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    ASSERT_FAILS(hpf_file_create(job.context, path, NULL, &file), HPF_ERR_IO, "cannot open it");
    MPI_File_get_errhandler(MPI_FILE_NULL, &handler);
    ASSERT_ALL(handler == MPI_ERRORS_ARE_FATAL, "the program's handler is gone");
    MPI_Errhandler_free(&handler);
}
END_TEST

TEST_SUITE("standard", a_single_threaded_mpi_gets_no_team,
           only_the_main_thread_may_start_a_funneled_context,
           the_callers_hints_stay_with_its_communicator, testing_a_plan_moves_the_callers_messages,
           an_operation_gets_aligned_terms, an_open_that_fails_on_one_rank_is_a_status_on_all)
