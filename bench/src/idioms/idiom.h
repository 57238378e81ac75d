/* One idiom of bench/idioms: a few lines on the library, beside the same job in plain C and MPI. */
#ifndef BENCH_IDIOMS_IDIOM_H
#define BENCH_IDIOMS_IDIOM_H

#include "common/harness.h"
#include "hpfrt.h"

typedef struct {
    const char *name;
    /* Its own. Whatever is made in it is freed afterwards. */
    hpf_context *context;
    int rank, ranks;
    /* Use tiny sizes: the run only checks the answers. */
    bool small;
} idiom;

typedef void idiom_function(const idiom *it);
void idiom_register(const char *name, idiom_function *function);

/* Begin an idiom. It sets up both forms, calls idiom_compare(), and bench_check()s that their
 * answers are equal. It must work on any number of ranks. */
#define IDIOM(name)                                                                                \
    static idiom_function name;                                                                    \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        idiom_register(#name, name);                                                               \
    }                                                                                              \
    static void name(const idiom *it)

/* Time the two forms in turn, and print the plain one's time over the library's. They run unequal
 * numbers of times, so check a form that changes its input on a run of its own. */
void idiom_compare(const idiom *it, void (*library)(void *state), void (*plain)(void *state),
                   void *state);

/* An array of zeros with lower bounds of 0. The options may be NULL. */
hpf_array *idiom_array(const idiom *it, hpf_type type, int ndims, const hpf_index extents[],
                       const char *distribution, const hpf_array_options *options);

#endif
