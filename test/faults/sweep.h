/* Run a scenario once for each request for memory that its calls make on one rank, and refuse that
 * request. The call must then succeed anyway, or fail as the public header says and succeed when it
 * is made again. The run must end with the arrays of an undisturbed one, and hold on to nothing.
 * Each has a new job.context. */
#ifndef TEST_FAULTS_SWEEP_H
#define TEST_FAULTS_SWEEP_H

#include "parallel/job.h"

#include <setjmp.h>

/* SCENARIO(name) { ... } defines a test. */
#define SCENARIO(name)                                                                             \
    static void name##_scenario(void);                                                             \
    START_TEST(name)                                                                               \
    {                                                                                              \
        sweep(name##_scenario);                                                                    \
    }                                                                                              \
    END_TEST                                                                                       \
    static void name##_scenario(void)

/* The calls that are put to the test. Others get all the memory they ask for. */
#define LOCAL(call) ATTEMPT(call, false, NULL)
#define COLLECTIVE(call) ATTEMPT(call, true, NULL)
#define LOCAL_MAKING(handle, call) ATTEMPT(call, false, handle)
#define MAKING(handle, call) ATTEMPT(call, true, handle)
/* With the caches cold, and then warm. */
#define TWICE(call)                                                                                \
    do {                                                                                           \
        COLLECTIVE(call);                                                                          \
        COLLECTIVE(call);                                                                          \
    } while (0)
/* A call that waits for no other rank, and so may abort the job. The abort is intercepted. */
#define UNHEARD(call)                                                                              \
    do {                                                                                           \
        if (setjmp(*sweep_allow_abort()))                                                          \
            sweep_resume();                                                                        \
        COLLECTIVE(call);                                                                          \
    } while (0)
/* A call that may have changed arrays by then, and so aborts on all ranks. It is not repeated. */
#define IRREVERSIBLE(call)                                                                         \
    do {                                                                                           \
        if (setjmp(*sweep_allow_abort()))                                                          \
            sweep_abandon();                                                                       \
        else                                                                                       \
            COLLECTIVE(call);                                                                      \
    } while (0)

#define ATTEMPT(call, collective, handle)                                                          \
    for (bool stands = false; !stands;) {                                                          \
        sweep_attempt(#call);                                                                      \
        const hpf_status outcome = (call);                                                         \
        stands = sweep_stands(outcome, collective, handle);                                        \
    }

/* For the calls that set a scenario up. */
void must(hpf_status status);
/* Arrays that are made from now on are a solver's own, which a failure may change. */
void sweep_ignore_new_arrays(void);
/* Count a result that is in no array among those that must equal the undisturbed run's. */
void record(const void *data, size_t bytes);

/* Elements are whole numbers from 1 to 8, or booleans. The options may be NULL. */
hpf_array *sample(const hpf_map *map, hpf_type type, const hpf_array_options *options);
/* From 1 to 8 in each dimension. */
hpf_map *cube(int ndims, const char *distribution);

void sweep(void (*scenario)(void));
void sweep_attempt(const char *call);
bool sweep_stands(hpf_status status, bool collective, const void *handle);
void sweep_resume(void);
void sweep_abandon(void);
jmp_buf *sweep_allow_abort(void);

#endif
