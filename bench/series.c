/* Adding a record to a series, against the disk's own speed for as many bytes. */
#include "common/harness.h"

#include <fcntl.h>
#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATH_SIZE = 4096, PAGE = 4096 };

typedef struct {
    char path[PATH_SIZE], index[PATH_SIZE];
    hpf_context *context;
    hpf_array *cube; /* NULL for the disk alone, which has the slab and the flags */
    hpf_series *series;
    const char *slab;
    size_t bytes;
    int flags, edge;
} writer;

/* Each rank writes one dense piece into room that it has claimed, and puts it on the disk. */
static void write_raw(void *state)
{
    const writer *self = state;
    const off_t at = (off_t)self->bytes * hpf_context_rank(self->context);
    const int file = open(self->path, O_WRONLY | O_CREAT | self->flags, 0666);
    bool written = file >= 0 && posix_fallocate(file, at, (off_t)self->bytes) == 0;

    for (size_t done = 0; written && done < self->bytes;) {
        const ssize_t wrote = pwrite(file, self->slab + done, self->bytes - done, at + (off_t)done);
        written = wrote > 0;
        done += (size_t)wrote;
    }
    bench_check(written && fdatasync(file) == 0 && close(file) == 0, self->path);
}

static void remove_files(void *state)
{
    const writer *self = state;

    if (hpf_context_rank(self->context) == 0) {
        unlink(self->path);
        unlink(self->index);
    }
}

/* Leave the series with one record, so that it does not fill the disk. */
static void restart_series(void *state)
{
    writer *self = state;

    hpf_series_close(&self->series);
    hpf_series_append(self->context, self->path, 0, &self->series);
    hpf_series_axis(self->series, "x", self->edge, NULL);
    hpf_series_axis(self->series, "y", self->edge, NULL);
    hpf_series_axis(self->series, "z", self->edge, NULL);
    hpf_series_field(self->series, "cube", "x, y, z", NULL);
    hpf_series_write(self->series, 0, 1, &self->cube);
}

static void write_record(void *state)
{
    const writer *self = state;

    hpf_series_write(self->series, 1, 1, &self->cube);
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

static void count_wrong(const hpf_box *box)
{
    HPF_FIELDS(box, double, cube);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, int64_t, wrong)),
                   { wrong += HPF_AT(cube, i, j, k) != value_at(i, j, k); });
}

static hpf_array *make_cube(const writer *self, const char *distribution, hpf_order order)
{
    const hpf_bounds all = {0, self->edge - 1};
    const hpf_array_options options = {.order = order, .shadow = {{1, 1}, {1, 1}, {1, 1}}};
    hpf_array *cube;
    hpf_map *map;

    hpf_map_create(self->context, 3, (hpf_bounds[]){all, all, all}, distribution, &map);
    hpf_array_create(map, HPF_DOUBLE, &options, &cube);
    return cube;
}

static void check_record(writer *self, hpf_array *found)
{
    const hpf_range second[] = {HPF_ALL, HPF_ALL, HPF_ALL, {1, 1, 1}};
    int64_t wrong = 1;
    hpf_file *file;

    hpf_series_close(&self->series);
    hpf_fill(found, NULL, &(double){-1});
    hpf_file_open(self->context, self->path, &file);
    hpf_file_read(found, NULL, file, "cube", &(hpf_read_options){.from = second});
    hpf_file_close(&file);
    hpf_loop_run(&(hpf_loop){.kernel = count_wrong,
                             .use = {HPF_READS(found)},
                             .reduction = {{.data = &wrong, .type = HPF_INT64, .op = HPF_SUM}}});
    bench_check(wrong == 0, self->path);
}

static const struct {
    const char *label, *distribution;
    hpf_order order;
} ways[] = {{"cached", NULL, 0},
            {"direct", NULL, 0},
            {"slabs", "(*, *, BLOCK)", HPF_FIRST_FASTEST},
            {"short_rows", "(BLOCK, *, *)", HPF_FIRST_FASTEST},
            {"c_order", "(BLOCK, *, *)", HPF_LAST_FASTEST}};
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
        {"folder", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &folder, 0,
         "to write in; it must allow O_DIRECT", "DIR"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time the records of a series of a cube of doubles.", options);
    cli_require(edge >= 32 && edge <= 1024, "--edge %d: not from 32 to 1024", edge);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    const size_t all = sizeof(double) * (size_t)edge * (size_t)edge * (size_t)edge;
    const size_t bytes = (all / (size_t)hpf_context_size(context) + PAGE - 1) / PAGE * PAGE;
    double *slab = bench_alloc(bytes);
    for (size_t n = 0; n < bytes / sizeof *slab; n++)
        slab[n] = (double)n;
    for (int w = 0; w < WAYS; w++) {
        writer *self = &writers[w];
        *self = (writer){.context = context,
                         .edge = edge,
                         .slab = (char *)slab,
                         .bytes = bytes,
                         .flags = w == 1 ? O_DIRECT : 0};
        snprintf(self->path, sizeof self->path, "%s/bench-%s.nc", folder, ways[w].label);
        snprintf(self->index, sizeof self->index, "%s/bench-%s.xdmf2", folder, ways[w].label);
        remove_files(self);
        programs[w] = (bench_program){
            .name = ways[w].label, .state = self, .run = write_raw, .prepare = remove_files};
        if (w < RAW_WAYS)
            continue;
        self->cube = make_cube(self, ways[w].distribution, ways[w].order);
        if (w == RAW_WAYS)
            hpf_loop_run(&(hpf_loop){.kernel = number, .use = {HPF_WRITES(self->cube)}});
        else
            hpf_assign(self->cube, NULL, writers[RAW_WAYS].cube, NULL);
        programs[w].run = write_record;
        programs[w].prepare = restart_series;
    }
    bench_compare("record", WAYS, programs, seconds);
    const double disk = bench_fastest(RAW_WAYS, programs)->median;
    bench_figure("disk", "gb_per_second", 1e-9 * (double)all / disk);
    for (int w = RAW_WAYS; w < WAYS; w++) {
        bench_figure(ways[w].label, "share_of_disk", disk / programs[w].median);
        check_record(&writers[w], writers[RAW_WAYS].cube);
    }
    for (int w = 0; w < WAYS; w++)
        remove_files(&writers[w]);
    cli_result("check", "passed");
    free(slab);
    hpf_finalize(&context);
    return MPI_Finalize();
}
