/* cluster SCENE [NUMBER]: what cluster.sh runs. Rank 0 prints the results. */
#include "comm/real_node.h"

#include <hpfrt.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RANKS = 8, MIB = 1 << 20 };

static const hpf_context_options with_status = {.errors = HPF_ERRORS_RETURN};
static int rank, ranks;

static void show(const char *key, long mine)
{
    long all[MOST_RANKS];

    MPI_Gather(&mine, 1, MPI_LONG, all, 1, MPI_LONG, 0, MPI_COMM_WORLD);
    for (int r = 0; rank == 0 && r < ranks; r++)
        printf("%s%s %ld%s", r == 0 ? key : "", r == 0 ? " =" : "", all[r],
               r == ranks - 1 ? "\n" : "");
}

/* Each rank is a context of its own. Unless `first_gpu` is negative, they name GPUs from there. */
static void ensemble(int first_gpu)
{
    const int threads = omp_get_max_threads(), named = first_gpu + rank;
    hpf_context_options options = with_status;
    hpf_context *context = NULL;
    int gpu = -1;

    if (first_gpu >= 0)
        options.gpu = &named;
    hpf_init(MPI_COMM_SELF, &options, &context);
    show("node_rank", hpfi_real_node_rank());
    show("threads", hpf_context_threads(context));
    if (getenv("MOCK_GPUS") && hpf_device_open(context, &gpu) != HPF_SUCCESS)
        fprintf(stderr, "%s\n", hpf_last_error());
    show("gpu", gpu);
    hpf_finalize(&context);
    show("threads_lost", threads - omp_get_max_threads());
}

typedef struct {
    long all, of_heaps, in_core_files;
} mapped_mib;

static mapped_mib measure_mappings(void)
{
    FILE *maps = fopen("/proc/self/smaps", "r");
    long all = 0, of_heaps = 0, in_core_files = 0, kib = 0;
    bool is_heap = false;
    char line[512];

    while (maps && fgets(line, sizeof line, maps)) {
        is_heap |= strstr(line, "memfd:hpfrt") != NULL;
        if (strncmp(line, "Size:", 5) == 0)
            kib = strtol(line + 5, NULL, 10);
        if (strncmp(line, "VmFlags:", 8) != 0)
            continue;
        all += kib;
        of_heaps += is_heap ? kib : 0;
        in_core_files += is_heap && !strstr(line, " dd") ? kib : 0;
        is_heap = false;
    }
    if (maps)
        fclose(maps);
    return (mapped_mib){all >> 10, of_heaps >> 10, in_core_files >> 10};
}

/* A row of the map is a mebibyte. */
static hpf_status make_array(hpf_context *context, long mib, const char *mapping, hpf_array **array)
{
    hpf_map *map = NULL;

    hpf_map_create(context, 2, (hpf_bounds[]){{1, MIB / 8}, {1, mib * ranks}}, mapping, &map);
    return hpf_array_create(map, HPF_DOUBLE, NULL, array);
}

static double sum_of(hpf_array *array)
{
    double sum = -1;

    hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = array, .op = HPF_SUM});
    return sum;
}

/* Every rank copies with every other. If `spare_mib` is positive, rank 0 has only so much address
 * space beyond its arrays. */
static void all_to_all(hpf_context *context, long spare_mib)
{
    enum { ARRAY_MIB = 18 };
    hpf_array *a = NULL, *b = NULL;
    hpf_stats stats;

    make_array(context, ARRAY_MIB, "(*, BLOCK)", &a);
    make_array(context, ARRAY_MIB, "(BLOCK, *)", &b);
    hpf_fill(a, NULL, &(double){1});
    const rlim_t limit = (rlim_t)(measure_mappings().all + spare_mib) * MIB;
    if (spare_mib > 0 && rank == 0)
        setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
    show("status", hpf_assign(b, NULL, a, NULL));
    show("right", sum_of(b) == (double)ARRAY_MIB * ranks * MIB / 8);
    hpf_stats_get(context, &stats);
    show("mpi_mib", (stats.bytes_mpi + MIB / 2) / MIB);
    const mapped_mib mapped = measure_mappings();
    /* Mappings end on huge pages, and each heap has one for small blocks. */
    show("maps_little_else", mapped.of_heaps <= (2L * ARRAY_MIB + 8) * ranks);
    show("dumps_only_its_own", mapped.in_core_files <= 2L * ARRAY_MIB + 4);
    hpf_array_destroy(&a);
    hpf_array_destroy(&b);
}

/* Neither side of a fork sees the other's stores, and freeing in the child leaves the parent's. */
static void forked(hpf_context *context)
{
    hpf_array *array = NULL;
    double *small = NULL;
    int stored[2], outcome = -1;

    make_array(context, 3, "(*, BLOCK)", &array);
    hpf_fill(array, NULL, &(double){1});
    hpf_shared_alloc(context, 2 * sizeof *small, (void **)&small);
    double *large = hpf_array_view(array).data;
    small[0] = small[1] = 1;
    if (pipe(stored) != 0)
        return;
    const pid_t child = fork();
    if (child == 0) {
        const bool unchanged =
            read(stored[0], &(char){0}, 1) == 1 && large[0] == 1 && small[0] == 1;
        large[1] = small[1] = -1;
        hpf_shared_free(context, small);
        _exit(!unchanged);
    }
    large[0] = small[0] = 2;
    if (write(stored[1], "", 1) == 1)
        waitpid(child, &outcome, 0);
    show("child_keeps_its_values", outcome == 0);
    show("parent_keeps_its_values", large[1] == 1 && small[1] == 1);
}

static void multiply(hpf_context *context)
{
    const int threads = omp_get_max_threads();
    hpf_map *map = NULL;
    hpf_array *a = NULL, *b = NULL;

    hpf_map_create(context, 2, (hpf_bounds[]){{1, 8}, {1, 8}}, "(*, BLOCK)", &map);
    hpf_array_create(map, HPF_DOUBLE, NULL, &a);
    hpf_array_create(map, HPF_DOUBLE, NULL, &b);
    if (hpf_matmul(b, NULL, a, NULL, a, NULL) != HPF_SUCCESS)
        printf("error = %s\n", hpf_last_error());
    show("threads_lost", threads - omp_get_max_threads());
}

static void allocate(hpf_context *context, long mib)
{
    hpf_array *array = NULL;
    const hpf_status status = make_array(context, mib, "(*, BLOCK)", &array);

    if (status != HPF_SUCCESS && rank == 0)
        printf("error = %s\n", hpf_last_error());
    show("refused", status == HPF_ERR_NOMEM);
}

int main(int argc, char **argv)
{
    const long number = argc > 2 ? strtol(argv[2], NULL, 10) : -1;
    hpf_context *context = NULL;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (strcmp(argv[1], "ensemble") == 0) {
        ensemble((int)number);
        return MPI_Finalize();
    }
    hpf_init(MPI_COMM_WORLD, &with_status, &context);
    if (strcmp(argv[1], "all-to-all") == 0)
        all_to_all(context, number);
    else if (strcmp(argv[1], "fork") == 0)
        forked(context);
    else if (strcmp(argv[1], "matmul") == 0)
        multiply(context);
    else
        allocate(context, number);
    hpf_finalize(&context);
    return MPI_Finalize();
}
