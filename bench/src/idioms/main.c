/* Ordinary HPF idioms, each against plain C and MPI. */
#include "src/idioms/idiom.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_IDIOMS = 256 };

typedef struct {
    const char *name;
    idiom_function *function;
} entry;

static entry entries[MOST_IDIOMS];
static size_t entry_count;
static double seconds = 0.3;
static bench_ratios ratios;

void idiom_register(const char *name, idiom_function *function)
{
    if (entry_count == MOST_IDIOMS)
        abort();
    entries[entry_count++] = (entry){name, function};
}

void idiom_compare(const idiom *it, void (*library)(void *state), void (*plain)(void *state),
                   void *state)
{
    bench_program forms[] = {{.name = "library", .run = library, .state = state},
                             {.name = "plain", .run = plain, .state = state}};

    bench_time(2, forms, seconds);
    bench_figure(it->name, "microseconds", 1e6 * forms[0].median);
    bench_ratio(&ratios, it->name, "speed", forms[1].relative);
}

hpf_array *idiom_array(const idiom *it, hpf_type type, int ndims, const hpf_index extents[],
                       const char *distribution, const hpf_array_options *options)
{
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_array *array = NULL;
    hpf_map *map = NULL;

    for (int d = 0; d < ndims; d++)
        bounds[d] = (hpf_bounds){0, extents[d] - 1};
    hpf_map_create(it->context, ndims, bounds, distribution, &map);
    hpf_array_create(map, type, options, &array);
    hpf_map_destroy(&map);
    return array;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

int main(int argc, char **argv)
{
    const char *wanted = "";
    int small = 0, provided = 0, found = 0;
    struct poptOption options[] = {
        {"case", 0, POPT_ARG_STRING, &wanted, 0, "only idioms with this in their names", "TEXT"},
        {"small", 0, POPT_ARG_NONE, &small, 0, "use tiny sizes, to check the answers", NULL},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv, "Time ordinary HPF idioms against plain C and MPI.", options);
    qsort(entries, entry_count, sizeof *entries, by_name);
    for (const entry *next = entries; next < entries + entry_count; next++) {
        idiom it = {.name = next->name, .small = small};
        if (!strstr(next->name, wanted))
            continue;
        hpf_init(MPI_COMM_WORLD, NULL, &it.context);
        it.rank = hpf_context_rank(it.context);
        it.ranks = hpf_context_size(it.context);
        next->function(&it);
        hpf_finalize(&it.context);
        found++;
    }
    cli_require(found > 0, "--case %s: no idiom has that in its name", wanted);
    cli_result("idioms", "%d", ratios.count);
    bench_summary(&ratios, "speed");
    cli_result("check", "passed");
    MPI_Finalize();
    return 0;
}
