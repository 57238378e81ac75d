/* Saving a distributed cube, against MPI_File_write_all of the same bytes from dense buffers. */
#include "common/harness.h"

#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

typedef struct {
    char path[PATH_SIZE];
    hpf_array *array; /* NULL for plain MPI, which has the rest */
    const char *name; /* in an HDF5 file */
    hpf_context *context;
    double *slab;
    int cells, rank;
    bool synced;
} writer;

static void must(int code)
{
    bench_check(code == MPI_SUCCESS, "MPI-IO");
}

/* The least that a program can do: one contiguous piece per rank, and no header. */
static void write_raw(void *state)
{
    const writer *self = state;
    MPI_Status outcome;
    MPI_File file;

    must(MPI_File_open(MPI_COMM_WORLD, self->path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                       &file));
    must(MPI_File_seek(file, (MPI_Offset)self->rank * self->cells * 8, MPI_SEEK_SET));
    must(MPI_File_write_all(file, self->slab, self->cells, MPI_DOUBLE, &outcome));
    if (self->synced)
        must(MPI_File_sync(file));
    must(MPI_File_close(&file));
}

static void write_array(void *state)
{
    const writer *self = state;
    hpf_file *file;

    hpf_file_create(self->context, self->path, &(hpf_file_options){.no_xdmf = true}, &file);
    hpf_file_write(file, self->name, self->array, NULL);
    hpf_file_close(&file);
}

/* Each run makes a new file, so none pays for dropping the last one's pages. */
static void remove_file(void *state)
{
    const writer *self = state;

    if (self->rank == 0)
        unlink(self->path);
}

static double value_at(hpf_index i, hpf_index j, hpf_index k)
{
    return (double)(i + 1024 * (j + 1024 * k));
}

static void number(const hpf_box *box)
{
    HPF_FIELDS(box, double, cube);
    HPF_FOR(box, (i, j, k), { HPF_AT(cube, i, j, k) = value_at(i, j, k); });
}

static hpf_array *make_cube(hpf_context *context, int edge, const char *distribution)
{
    const hpf_bounds all = {0, edge - 1};
    hpf_array *cube;
    hpf_map *map;

    hpf_map_create(context, 3, (hpf_bounds[]){all, all, all}, distribution, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}}}, &cube);
    hpf_loop_run(&(hpf_loop){.kernel = number, .use = {HPF_WRITES(cube)}});
    return cube;
}

static void count_wrong(const hpf_box *box)
{
    HPF_FIELDS(box, double, cube);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, int64_t, wrong)),
                   { wrong += HPF_AT(cube, i, j, k) != value_at(i, j, k); });
}

static void check_file(const writer *self)
{
    int64_t wrong = 1;
    hpf_file *file;

    hpf_fill(self->array, NULL, &(double){-1});
    hpf_file_open(self->context, self->path, &file);
    hpf_file_read(self->array, NULL, file, self->name, NULL);
    hpf_file_close(&file);
    hpf_loop_run(&(hpf_loop){.kernel = count_wrong,
                             .use = {HPF_READS(self->array)},
                             .reduction = {{.data = &wrong, .type = HPF_INT64, .op = HPF_SUM}}});
    bench_check(wrong == 0, self->path);
}

static double peak_bytes(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

static const struct {
    const char *label, *distribution, *extension;
} ways[] = {{"raw", NULL, "raw"},
            {"raw_unsynced", NULL, "raw"},
            {"npy_slabs", "(*, *, BLOCK)", "npy"},
            {"npy_short_rows", "(BLOCK, *, *)", "npy"},
            {"npy_cyclic", "(*, CYCLIC, *)", "npy"},
#ifdef HAVE_HDF5
            {"hdf5_slabs", "(*, *, BLOCK)", "h5"}
#endif
};
enum { RAW_WAYS = 2, WAYS = sizeof ways / sizeof *ways };

int main(int argc, char **argv)
{
    static writer writers[WAYS];
    bench_program programs[WAYS];
    const char *folder = ".";
    double seconds = 10;
    int edge = 256;
    struct poptOption options[] = {
        {"edge", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &edge, 0, "of the cube", "N"},
        {"folder", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &folder, 0, "to write in",
         "DIR"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time the writing of a cube of doubles.", options);
    cli_require(edge >= 1 && edge <= 1024, "--edge %d: not from 1 to 1024", edge);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    const int cells = edge * edge * edge / hpf_context_size(context);
    double *slab = bench_alloc((size_t)cells * sizeof *slab);
    for (int n = 0; n < cells; n++)
        slab[n] = n;
    for (int w = 0; w < WAYS; w++) {
        writer *self = &writers[w];
        *self = (writer){.context = context,
                         .slab = slab,
                         .cells = cells,
                         .rank = hpf_context_rank(context),
                         .synced = w == 0};
        snprintf(self->path, sizeof self->path, "%s/bench-%s.%s", folder, ways[w].label,
                 ways[w].extension);
        self->array = w < RAW_WAYS ? NULL : make_cube(context, edge, ways[w].distribution);
        self->name = ways[w].extension[0] == 'h' ? "cube" : NULL;
        programs[w] = (bench_program){.name = ways[w].label,
                                      .state = self,
                                      .run = self->array ? write_array : write_raw,
                                      .prepare = remove_file};
    }
    const double before = peak_bytes();
    bench_compare("write", WAYS, programs, seconds);
    for (int w = RAW_WAYS; w < WAYS; w++) {
        bench_figure(ways[w].label, "share_of_raw", programs[0].median / programs[w].median);
        check_file(&writers[w]);
    }
    /* The resident size also counts the pages of a neighbour's arrays that this rank has read. */
    cli_result("resident_growth_over_part", "%.3f", (peak_bytes() - before) / (8.0 * cells));
    for (int w = 0; w < WAYS; w++)
        remove_file(&writers[w]);
    cli_result("check", "passed");
    free(slab);
    hpf_finalize(&context);
    return MPI_Finalize();
}
