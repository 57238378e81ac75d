#include "faults/sweep.h"

#include "api/handles.h"
#include "base/key.h"
#include "faults/shortage.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20, MOST_COMPLAINTS = 3, EDGE = 8 };

/* The state of one run. */
static struct {
    int victim;
    int64_t request;
    bool lasts;
    char where[400]; /* for a complaint, even from a signal's handler */
    int64_t calls, counted_before;
    uint64_t arrays_before, result;
    int64_t failed_call; /* the collective one that failed, from 1; or 0 */
    bool repeating, went_on, wrong;
    bool may_abort, abandoned;
    int64_t first_ignored; /* the serial number of an array, or 0 */
} run;
static jmp_buf after_abort;
static hpfi_history before_abort; /* the call is repeated as if it had not begun */

static void expect(bool holds, const char *complaint)
{
    if (!holds)
        fprintf(stderr, "%s%s (\"%s\")\n", run.where, complaint, hpf_last_error());
    run.wrong |= !holds;
}

static void give_up(int signal)
{
    static const char complaint[] = "it hangs\n";

    (void)signal;
    (void)!write(STDERR_FILENO, run.where, strlen(run.where));
    (void)!write(STDERR_FILENO, complaint, sizeof complaint - 1);
    _exit(EXIT_FAILURE);
}

void must(hpf_status status)
{
    expect(status == HPF_SUCCESS, "a call with memory enough fails");
    if (status != HPF_SUCCESS)
        _exit(EXIT_FAILURE);
}

void record(const void *data, size_t bytes)
{
    run.result = hpfi_hash_bytes(run.result, data, bytes);
}

/* The address of the n-th stored cell, or NULL past the last. */
static void *stored_cell(const hpf_array *array, hpf_index n)
{
    const hpf_view *view = &array->view;
    hpf_index cells = 0;

    for (int d = 0; d < view->ndims; d++) {
        const hpf_index stored = view->shadow[d].lo + view->count[d] + view->shadow[d].hi;
        if (stored == 0)
            return NULL;
        cells += n % stored * view->stride[d];
        n /= stored;
    }
    return n > 0 ? NULL : (char *)view->base + cells * (hpf_index)array->element.size;
}

static uint64_t hash_of_arrays(void)
{
    const hpfi_link *arrays = job.context ? &job.context->arrays : NULL;
    uint64_t hash = 0;

    for (hpfi_link *link = arrays ? arrays->next : NULL; link != arrays; link = link->next) {
        const hpf_array *array = HPFI_MEMBER(link, hpf_array, link);
        const void *cell;
        if (run.first_ignored > 0 && array->serial >= run.first_ignored)
            continue;
        for (hpf_index n = 0; (cell = stored_cell(array, n)); n++)
            hash = hpfi_hash_bytes(hash, cell, array->element.size);
    }
    return hash;
}

void sweep_ignore_new_arrays(void)
{
    const hpfi_link *arrays = &job.context->arrays;

    for (hpfi_link *link = arrays->next; link != arrays; link = link->next)
        run.first_ignored =
            hpfi_max(run.first_ignored, HPFI_MEMBER(link, hpf_array, link)->serial + 1);
}

hpf_map *cube(int ndims, const char *distribution)
{
    hpf_map *map = NULL;

    must(hpf_map_create(job.context, ndims, (hpf_bounds[]){{1, EDGE}, {1, EDGE}, {1, EDGE}},
                        distribution, &map));
    return map;
}

hpf_array *sample(const hpf_map *map, hpf_type type, const hpf_array_options *options)
{
    hpf_array *array = NULL;
    void *cell;

    must(hpf_array_create(map, type, options, &array));
    generator random = {(uint64_t)(array->serial * job.size + job.rank)};
    for (hpf_index n = 0; (cell = stored_cell(array, n)); n++) {
        const int64_t value = draw(&random, 1, EDGE);
        if (type == HPF_DOUBLE)
            *(double *)cell = (double)value;
        else if (type == HPF_INT32)
            *(int32_t *)cell = (int32_t)value;
        else
            *(bool *)cell = value % 2;
    }
    return array;
}

void sweep_attempt(const char *call)
{
    snprintf(run.where, sizeof run.where,
             "rank %d, when request %" PRId64 " of rank %d is refused%s, in %.200s: ", job.rank,
             run.request, run.victim, run.lasts ? " with all later ones" : "", call);
    run.arrays_before = hash_of_arrays();
    run.counted_before = shortage.counted;
    run.calls += !run.repeating;
    shortage.active = true;
}

bool sweep_stands(hpf_status status, bool collective, const void *handle)
{
    const bool refused =
        run.counted_before < shortage.refuse && shortage.refuse <= shortage.counted;

    shortage.active = run.may_abort = false;
    if (refused) {
        run.went_on = shortage.counted > shortage.refuse;
        shortage.lasts = false;
    }

    if (status == HPF_SUCCESS || run.repeating) {
        must(status);
        run.repeating = false;
        return true;
    }
    expect((status == HPF_ERR_NOMEM || status == HPF_ERR_IO) && strstr(hpf_last_error(), "memory"),
           "the error does not name the cause");
    expect(!handle, "the handle is not NULL");
    expect(hash_of_arrays() == run.arrays_before, "an array has changed");
    if (collective)
        run.failed_call = run.calls;
    run.repeating = true;
    return false;
}

/* An abort promises nothing about the arrays. */
void sweep_resume(void)
{
    job.context->runtime.group.history = before_abort;
    run.arrays_before = hash_of_arrays();
    sweep_stands(HPF_ERR_NOMEM, false, NULL);
}

void sweep_abandon(void)
{
    shortage.active = shortage.lasts = run.may_abort = false;
    expect(strstr(hpf_last_error(), "out of memory"), "the abort does not name the cause");
    run.failed_call = run.calls;
    run.abandoned = true;
    job.context->runtime.group.history.call = before_abort.call;
}

jmp_buf *sweep_allow_abort(void)
{
    run.may_abort = true;
    before_abort = job.context->runtime.group.history;
    return &after_abort;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_MPI_Abort(MPI_Comm comm, int code), __wrap_MPI_Abort(MPI_Comm comm, int code);
int __wrap_nanosleep(const struct timespec *time, struct timespec *left);

int __wrap_MPI_Abort(MPI_Comm comm, int code)
{
    if (run.may_abort && code == HPF_ERR_NOMEM)
        longjmp(after_abort, 1);
    expect(false, "it aborts the job");
    return __real_MPI_Abort(comm, code);
}

/* The pauses before an abort. */
int __wrap_nanosleep(const struct timespec *time, struct timespec *left)
{
    return run.may_abort ? 0 : clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void open_context(void)
{
    must(hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN},
                  &job.context));
}

/* What the ranks saw in one run. */
typedef struct {
    int64_t wrong, requests, went_on, latest_failure, earliest_failure_negated;
} verdict;

/* With no request to refuse, this sets `expected`. */
static verdict run_once(void (*scenario)(void), int victim, int64_t request, bool lasts,
                        uint64_t *expected)
{
    const holdings before = shortage_holdings();
    MPI_Request sharing;

    memset(&run, 0, sizeof run);
    run.victim = victim;
    run.request = request;
    run.lasts = lasts;
    shortage = (shortage_state){.refuse = job.rank == victim ? request : 0, .lasts = lasts};
    alarm(PATIENCE_SECONDS);
    open_context();
    scenario();
    record(&(uint64_t){hash_of_arrays()}, sizeof(uint64_t));
    must(hpf_finalize(&job.context));

    const holdings after = shortage_holdings();
    if (request == 0) {
        *expected = run.result;
    } else {
        expect(run.abandoned || run.result == *expected,
               "the results differ from the undisturbed run's");
        expect(after.descriptors == before.descriptors, "a file stays open");
    }
    expect(after.blocks == before.blocks, "a block leaks");
    expect(after.mapped_bytes == before.mapped_bytes, "pages leak");
    verdict all = {run.wrong, job.rank == victim ? shortage.counted : 0, run.went_on,
                   run.failed_call, -run.failed_call};
    MPI_Iallreduce(MPI_IN_PLACE, &all, sizeof all / sizeof all.wrong, MPI_INT64_T, MPI_MAX,
                   MPI_COMM_WORLD, &sharing);
    job_wait(&sharing);
    alarm(0);
    if (all.latest_failure != -all.earliest_failure_negated) {
        expect(run.failed_call == 0, "not all ranks get the error");
        all.wrong = true;
    }
    return all;
}

/* Only the last rank runs short, and only for one request, unless TEST_EFFORT asks for more. */
void sweep(void (*scenario)(void))
{
    const bool whole = getenv("TEST_EFFORT") != NULL;
    int64_t runs = 0, wrong = 0;

    signal(SIGALRM, give_up);
    must(hpf_finalize(&job.context));
    for (int victim = whole ? 0 : job.size - 1; victim < job.size; victim++) {
        uint64_t expected = 0;
        const verdict undisturbed = run_once(scenario, victim, 0, false, &expected);
        wrong += undisturbed.wrong;
        for (int64_t request = 1; request <= undisturbed.requests && wrong < MOST_COMPLAINTS;
             request++, runs++) {
            const verdict once = run_once(scenario, victim, request, false, &expected);
            wrong += once.wrong;
            if (whole && once.went_on)
                wrong += run_once(scenario, victim, request, true, &expected).wrong;
        }
    }
    open_context();
    if (job.rank == 0)
        printf("%s: %" PRId64 " requests refused\n", tcase_name(), runs);
    ck_assert_msg(runs > 0 && wrong == 0, "%" PRId64 " runs went wrong", wrong);
}
