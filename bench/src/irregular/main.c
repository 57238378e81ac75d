/* Gather and scatter-add through a mesh's edges, against hand-written MPI and PETSc. */
#include "exchange/dmda.h"
#include "exchange/library.h"
#include "src/irregular/library.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 256 };
enum { SHARED, THROUGH_MPI, HAND, PETSC, WAYS_AT_MOST };
#ifdef HAVE_PETSC
enum { WAYS = WAYS_AT_MOST };
#else
enum { WAYS = PETSC };
#endif

typedef struct {
    int way;
    const pattern *p;
    hpf_context *context;
    accessor *open;
} entrant;

static accessor *open_way(const entrant *e)
{
#ifdef HAVE_PETSC
    if (e->way == PETSC)
        return petsc_open(e->p);
#endif
    if (e->way == HAND)
        return by_hand_open(e->p);
    return library_access_open(e->p, e->context, e->way == SHARED ? "hpfrt" : "hpfrt_mpi");
}

static void set_up(void *state)
{
    accessor *way = open_way(state);
    way->close(way);
}

static void gather(void *state)
{
    accessor *way = ((entrant *)state)->open;
    way->gather(way);
}

static void scatter_add(void *state)
{
    accessor *way = ((entrant *)state)->open;
    way->scatter_add(way);
}

/* A program changes its values between exchanges, so none may find them in the reader's cache. */
static void touch(void *state)
{
    const entrant *e = state;

    for (int64_t i = 0; i < e->p->owned; i++)
        e->open->vector[i] = (double)(i & 255);
    for (int64_t k = 0; e->p->only_ghosts && k < e->p->count; k++)
        e->open->list[k] = 1;
}

static void compare(const char *pattern_name, const char *operation, void (*run)(void *),
                    entrant entrants[], double seconds)
{
    bench_program programs[WAYS];
    char label[64], name[64];

    snprintf(label, sizeof label, "%s.%s", pattern_name, operation);
    for (int w = 0; w < WAYS; w++)
        programs[w] = (bench_program){.name = entrants[w].open->name,
                                      .run = run,
                                      .state = &entrants[w],
                                      .prepare = run == set_up ? NULL : touch};
    bench_compare(label, WAYS, programs, seconds);
    for (int baseline = HAND; baseline < WAYS; baseline++)
        for (int ours = SHARED; ours <= THROUGH_MPI; ours++) {
            snprintf(name, sizeof name, "%sratio_to_%s", ours == SHARED ? "" : "mpi_",
                     programs[baseline].name);
            bench_figure(label, name, programs[baseline].median / programs[ours].median);
        }
}

static void describe(const char *name, const pattern *p)
{
    int64_t ghosts = 0, remote = 0;

    free(pattern_ghosts(p, &ghosts));
    for (int64_t k = 0; k < p->count; k++)
        remote += p->index[k] / p->owned != p->rank;
    bench_figure(name, "indices", (double)p->count);
    bench_figure(name, "remote_indices", (double)remote);
    bench_figure(name, "distinct_remote_indices", (double)ghosts);
}

static void run_pattern(const char *name, pattern p, hpf_context *contexts[], double seconds)
{
    entrant entrants[WAYS];

    describe(name, &p);
    for (int w = 0; w < WAYS; w++) {
        entrants[w] = (entrant){w, &p, w <= THROUGH_MPI ? contexts[w] : NULL, NULL};
        entrants[w].open = open_way(&entrants[w]);
        access_check(&p, entrants[w].open);
    }
    compare(name, "gather", gather, entrants, seconds);
    compare(name, "scatter", scatter_add, entrants, seconds);
    compare(name, "set_up", set_up, entrants, seconds / 2);
    for (int w = 0; w < WAYS; w++) {
        access_check(&p, entrants[w].open);
        entrants[w].open->close(entrants[w].open);
    }
    free(p.index);
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"mesh", "shuffled", "ghosts", "all", NULL};
    const char *chosen = "all";
    double seconds = 1;
    int side = 42, provided = 0;
    struct poptOption options[] = {
        {"pattern", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &chosen, 0,
         "mesh (well numbered), shuffled (numbered at random), ghosts (a halo alone) or all",
         "NAME"},
        {"side", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &side, 0,
         "nodes along each rank's cube; a node has 14 indices", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv,
              "Time irregular gather and scatter-add. Above 1, a ratio is in the library's favour.",
              options);
    const int only = cli_choice("--pattern", chosen, names);
    cli_require(side >= 1 && side <= LONGEST_SIDE, "--side %d: not from 1 to %d", side,
                LONGEST_SIDE);
    hpf_context *contexts[] = {library_context(NULL), library_context("mpi")};
    cli_result("ranks", "%d", hpf_context_size(contexts[SHARED]));
#ifdef HAVE_PETSC
    dmda_start();
#endif
    for (int kind = PATTERN_MESH; kind <= PATTERN_GHOSTS; kind++)
        if (only == kind || only > PATTERN_GHOSTS)
            run_pattern(names[kind], pattern_make((pattern_kind)kind, side), contexts, seconds);
#ifdef HAVE_PETSC
    dmda_stop();
#endif
    hpf_finalize(&contexts[SHARED]);
    hpf_finalize(&contexts[THROUGH_MPI]);
    cli_result("check", "passed");
    MPI_Finalize();
    return EXIT_SUCCESS;
}
