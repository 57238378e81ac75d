/* A halo exchange on the library, against the best hand-written messages for each case, and the
 * best form of an MPI-3 shared window. */
#include "exchange/dmda.h"
#include "exchange/library.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_EDGES = 32, USUAL_VARIANTS = 2, VARIANTS = 5 };

/* A way of running the library. */
typedef struct {
    const char *name, *transport;
    bool wrapped;
    hpf_context *context;
    bench_ratios against_hand;
} variant;

typedef struct {
    int count;
    variant variants[VARIANTS];
    bench_ratios against_window, against_atomic_window;
    bench_ratios against_petsc[DMDA_CONTENDERS];
    double seconds;
} comparison;

static void compare(comparison *all, exchange_case shape)
{
    bench_program programs[VARIANTS + BY_HAND + WINDOWS + DMDA_CONTENDERS];
    char label[32], name[64];
    int count = 0;

    snprintf(label, sizeof label, "edge%d.axis%d", shape.edge, shape.axis);
    for (const variant *v = all->variants; count < all->count; v++)
        programs[count++] =
            exchange_program(v->name, library_reflect, library_open(v->context, shape, v->wrapped));
    const int by_hand = by_hand_programs(shape, &programs[count]);
    const int first_window = count += by_hand;
    count += window_programs(shape, &programs[count]);
    const int peers = count;
#ifdef HAVE_PETSC
    count += dmda_programs(shape, &programs[count]);
#endif
    bench_compare(label, count, programs, all->seconds);
    exchange_finish(count, programs);

    const bench_program *best = bench_fastest(by_hand, &programs[all->count]);
    snprintf(name, sizeof name, "%s.best_by_hand", label);
    cli_result(name, "%s", best->name);
    for (int v = 0; v < all->count; v++) {
        snprintf(name, sizeof name, "%s.ratio", programs[v].name);
        bench_ratio(&all->variants[v].against_hand, label, name, best->median / programs[v].median);
    }
    if (peers > first_window) {
        const bench_program *windows = &programs[first_window];
        bench_ratio(&all->against_window, label, "hpfrt.ratio_to_window",
                    bench_fastest(WINDOWS_BY_MESSAGE, windows)->median / programs[0].median);
        bench_ratio(&all->against_atomic_window, label, "hpfrt.ratio_to_any_window",
                    bench_fastest(WINDOWS, windows)->median / programs[0].median);
    }
    for (int c = peers; c < count; c++) {
        snprintf(name, sizeof name, "hpfrt.ratio_to_%s", programs[c].name);
        bench_ratio(&all->against_petsc[c - peers], label, name,
                    programs[c].median / programs[0].median);
    }
}

int main(int argc, char **argv)
{
    comparison all = {.variants = {{.name = "hpfrt"},
                                   {.name = "hpfrt_mpi", .transport = "mpi"},
                                   {.name = "hpfrt_direct", .transport = "direct"},
                                   {.name = "hpfrt_mailbox", .transport = "mailbox"},
                                   {.name = "hpfrt_wrapped", .wrapped = true}},
                      .seconds = 0.5};
    const char *edge_list = "8,16,32,64,128", *axis_list = "0,1,2";
    int every = 0, provided = 0, edges[MOST_EDGES], axes[3];
    const unsigned text = POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption options[] = {
        {"edges", 0, text, &edge_list, 0, "edges of each rank's cube", "LIST"},
        {"axes", 0, text, &axis_list, 0, "axes to split; 0 is the fastest in memory", "LIST"},
        {"all-transports", 0, POPT_ARG_NONE, &every, 0,
         "also time the direct and mailbox transports, and wrapped arrays", NULL},
        BENCH_SECONDS_OPTION(&all.seconds),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv,
              "Time a periodic exchange of 5 fields at width 2. Above 1, a ratio is in "
              "the library's favour.",
              options);
    const int edge_count = bench_list("--edges", edge_list, WIDTH, LONGEST_EDGE, MOST_EDGES, edges);
    const int axis_count = bench_list("--axes", axis_list, 0, 2, 3, axes);
    all.count = every ? VARIANTS : USUAL_VARIANTS;
    for (int v = 0; v < all.count; v++)
        all.variants[v].context = library_context(all.variants[v].transport);
    cli_result("ranks", "%d", hpf_context_size(all.variants[0].context));
#ifdef HAVE_PETSC
    dmda_start();
#endif
    for (int e = 0; e < edge_count; e++)
        for (int a = 0; a < axis_count; a++)
            compare(&all, (exchange_case){edges[e], axes[a]});
    for (int v = 0; v < all.count; v++) {
        bench_summary(&all.variants[v].against_hand, all.variants[v].name);
        hpf_finalize(&all.variants[v].context);
    }
    bench_summary(&all.against_window, "hpfrt_to_window");
    bench_summary(&all.against_atomic_window, "hpfrt_to_any_window");
#ifdef HAVE_PETSC
    bench_summary(&all.against_petsc[0], "hpfrt_to_petsc_dmda");
    bench_summary(&all.against_petsc[1], "hpfrt_to_petsc_sf");
    dmda_stop();
#endif
    cli_result("check", "passed");
    MPI_Finalize();
    return EXIT_SUCCESS;
}
