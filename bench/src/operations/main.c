/* Reductions, scans, sorts and matrix products, against the memory, hand-written MPI and PBLAS. */
#include "src/operations/cases.h"

hpf_array *vector_create(const settings *chosen, hpf_type type, hpf_index each)
{
    const hpf_bounds bounds = {0, each * hpf_context_size(chosen->context) - 1};
    hpf_array *vector = NULL;
    hpf_map *map = NULL;

    hpf_map_create(chosen->context, 1, &bounds, "(BLOCK)", &map);
    hpf_array_create(map, type, NULL, &vector);
    hpf_map_destroy(&map);
    return vector;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"sum", "dot", "scan", "sort", "matmul", "all", NULL};
    static void (*const cases[])(const settings *) = {compare_sums, compare_dots, compare_scans,
                                                      compare_sorts, compare_products};
    enum { ALL = sizeof cases / sizeof *cases, SHOWN = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT };
    settings chosen = {.elements = 1 << 24, .keys = 1 << 23, .side = 2048, .seconds = 1};
    const char *name = "all";
    struct poptOption options[] = {
        {"case", 0, POPT_ARG_STRING, &name, 0, "sum, dot, scan, sort, matmul or all", "NAME"},
        {"elements", 0, SHOWN, &chosen.elements, 0, "of a large vector, on each rank", "N"},
        {"keys", 0, SHOWN, &chosen.keys, 0, "to sort, in all", "N"},
        {"side", 0, SHOWN, &chosen.side, 0, "of the matrices", "N"},
        BENCH_SECONDS_OPTION(&chosen.seconds),
        POPT_TABLEEND};
    int provided = 0;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv, "Time reductions, scans, sorts and matrix products.", options);
    const int wanted = cli_choice("--case", name, names);
    cli_require(chosen.elements > 0 && chosen.elements <= 1 << 29,
                "--elements must be from 1 to 2^29");
    cli_require(chosen.keys > 0, "--keys must be positive");
    cli_require(chosen.side > 0 && chosen.side <= 40000, "--side must be from 1 to 40000");
    for (int n = 0; n < ALL; n++) {
        if (wanted != n && wanted != ALL)
            continue;
        hpf_init(MPI_COMM_WORLD, NULL, &chosen.context);
        cases[n](&chosen);
        hpf_finalize(&chosen.context);
    }
    cli_result("check", "passed");
    MPI_Finalize();
    return 0;
}
