/* Each thread of OpenMP's team counts and reads for itself. PAPI can also attach a set to another
 * thread, or let new threads inherit one, but refuses both where there are no hardware counters. */
#include "report/counters.h"

#include "base/threads.h"

#include <papi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { CPU_COMPONENT = 0 };

typedef struct {
    bool started;
    int set;
    long long seen[HPFI_MOST_COUNTERS];
} watch;

static _Thread_local watch mine;

/* Only the atomic members change once it has started. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    hpfi_counter_names names;
    hpfi_counter_faults faults;
    int events, position[HPFI_MOST_COUNTERS]; /* of each event of the sets, among the names */
    pthread_key_t leaving;
    _Atomic int64_t total[HPFI_MOST_COUNTERS];
    atomic_int failure; /* of any thread, which spoils all the totals */
} the;

static void note_fault(hpfi_counter_faults *faults, int position, int code)
{
    const char *why = code == PAPI_ENOEVNT || code == PAPI_ENOTPRESET
                          ? "this machine has no such event"
                      : code == PAPI_ECNFLCT ? "it cannot be counted along with the earlier events"
                      : code == PAPI_EPERM   ? "it is forbidden; see kernel.perf_event_paranoid"
                      : code == PAPI_EISRUN  ? "the program itself is counting with PAPI"
                                             : PAPI_strerror(code);

    if (!*faults->why[position])
        snprintf(faults->why[position], sizeof faults->why[position], "%s",
                 why ? why : "PAPI failed");
}

static bool succeeds(int code)
{
    if (code != PAPI_OK)
        the.failure = code;
    return code == PAPI_OK;
}

static void add_my_counts(void)
{
    long long now[HPFI_MOST_COUNTERS];

    if (the.failure || !succeeds(PAPI_read(mine.set, now)))
        return;
    for (int e = 0; e < the.events; e++) {
        the.total[the.position[e]] += now[e] - mine.seen[e];
        mine.seen[e] = now[e];
    }
}

/* OpenMP ends threads when a team shrinks, and PAPI must hear of it before an id is used again. */
static void leave(void *unused)
{
    (void)unused;
    add_my_counts();
    PAPI_stop(mine.set, mine.seen);
    PAPI_cleanup_eventset(mine.set);
    PAPI_destroy_eventset(&mine.set);
    PAPI_unregister_thread();
}

static bool create_my_set(void)
{
    mine = (watch){.started = true, .set = PAPI_NULL};
    return succeeds(PAPI_register_thread()) && succeeds(PAPI_create_eventset(&mine.set)) &&
           succeeds(pthread_setspecific(the.leaving, &mine) == 0 ? PAPI_OK : PAPI_ENOMEM);
}

static void join_in(void)
{
    bool good = create_my_set();

    for (int e = 0; e < the.events && good; e++)
        good = succeeds(PAPI_add_named_event(mine.set, the.names.name[the.position[e]]));
    if (good)
        succeeds(PAPI_start(mine.set));
}

/* The program may have opened it already, and so it is never shut down. */
static bool open_library(void)
{
    const int ours = (int)PAPI_VER_CURRENT, state = PAPI_is_initialized();
    const int version = state == PAPI_NOT_INITED ? PAPI_library_init(ours) : ours;

    return succeeds(version == ours ? PAPI_OK
                    : version > 0   ? PAPI_EINVAL
                                    : version) &&
           (state & PAPI_THREAD_LEVEL_INITED || succeeds(PAPI_thread_init(pthread_self))) &&
           succeeds(pthread_key_create(&the.leaving, leave) == 0 ? PAPI_OK : PAPI_ENOMEM);
}

/* As when PAPI is older than the processor. Its own words tell that from an unknown event. */
static void explain_unknown_event(int position)
{
    const PAPI_component_info_t *cpu = PAPI_get_component_info(CPU_COMPONENT);

    if (cpu && cpu->disabled)
        snprintf(the.faults.why[position], sizeof the.faults.why[position],
                 "PAPI cannot count here (%.90s)", cpu->disabled_reason);
}

/* The first thread finds out which events can be counted together. */
static void choose_events(void)
{
    if (!open_library() || !create_my_set())
        return;
    for (int c = 0; c < the.names.count; c++) {
        const int code = PAPI_add_named_event(mine.set, the.names.name[c]);
        if (code == PAPI_OK) {
            the.position[the.events++] = c;
        } else {
            explain_unknown_event(c);
            note_fault(&the.faults, c, code);
        }
    }
    if (the.events > 0)
        succeeds(PAPI_start(mine.set));
}

void hpfi_counters_start(const hpfi_counter_names *names)
{
    pthread_mutex_lock(&lock);
    if (the.names.count == 0) {
        the.names = *names;
        choose_events();
    }
    pthread_mutex_unlock(&lock);
}

void hpfi_counters_read(int64_t values[HPFI_MOST_COUNTERS])
{
    if (the.events == 0 || the.failure)
        return;
#pragma omp parallel num_threads(hpfi_threads())
    {
        if (mine.started)
            add_my_counts();
        else
            join_in();
    }
    for (int c = 0; c < HPFI_MOST_COUNTERS; c++)
        values[c] = the.total[c];
}

void hpfi_counters_faults(const hpfi_counter_names *names, hpfi_counter_faults *faults)
{
    for (int c = 0; c < names->count; c++) {
        const bool same = strcmp(names->name[c], the.names.name[c]) == 0;
        snprintf(faults->why[c], sizeof faults->why[c], "%s",
                 same ? the.faults.why[c] : "an earlier context chose other events");
        if (the.failure)
            note_fault(faults, c, the.failure);
    }
}
