/* How near the tuned choice and the default come to the best, for halos, remaps and sequences. */
#include "judge.h"

#include <stdlib.h>

enum { MOST_SIZES = 16, LARGEST_SIZE = 16384 };
enum { HALO, REMAP, JACOBI_2D, JACOBI_3D, WAVES, CASES };

static const char *const NAMES[] = {"halo", "remap", "jacobi2d", "jacobi3d", "waves", "all", NULL};
static const char *const SIZES[] = {"8,16,32,64,128", "64,256,1024,2048", "512,3072", "64,192",
                                    "128"};

static void judge_size(verdicts *all, int which, int size)
{
    static const char *const transports[] = {"auto", "mpi"};

    for (int t = 0; t < 2; t++) {
        for (int axis = 0; which == HALO && axis < 3; axis++)
            do
                judge_halo(all, transports[t], (exchange_case){size, axis});
            while (all->again);
        for (int m = 0; which == REMAP && m < 2 * MOVEMENTS; m++)
            do
                judge_remap(all, transports[t], &movements[m / 2], size, m % 2);
            while (all->again);
    }
    if (which == JACOBI_2D || which == JACOBI_3D)
        judge_jacobi(all, which == JACOBI_2D ? 2 : 3, size);
    if (which == WAVES)
        judge_waves(all, size);
}

int main(int argc, char **argv)
{
    const char *chosen = "all", *size_list = NULL;
    verdicts all = {.seconds = 1};
    struct poptOption options[] = {{"case", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &chosen,
                                    0, "halo, remap, jacobi2d, jacobi3d, waves or all", "NAME"},
                                   {"sizes", 0, POPT_ARG_STRING, &size_list, 0,
                                    "edges to use instead of the case's own", "LIST"},
                                   BENCH_SECONDS_OPTION(&all.seconds),
                                   POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv,
              "Time the tuned choice and the default beside the other choices. A ratio is the best "
              "time over theirs.",
              options);
    const int choice = cli_choice("--case", chosen, NAMES);
    for (int which = 0; which < CASES; which++) {
        const bool is_flat = which == REMAP || which == JACOBI_2D;
        int sizes[MOST_SIZES];
        if (choice != which && choice != CASES)
            continue;
        const int count = bench_list("--sizes", size_list ? size_list : SIZES[which], 8,
                                     is_flat ? LARGEST_SIZE : LONGEST_EDGE, MOST_SIZES, sizes);
        for (int s = 0; s < count; s++)
            judge_size(&all, which, sizes[s]);
    }
    bench_summary(&all.by_rule, "default");
    bench_summary(&all.tuned, "tuned");
    cli_result("check", "passed");
    return MPI_Finalize();
}
