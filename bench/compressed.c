/* Reading a deflated HDF5 array into a distributed one, against one H5Dread of it on one rank. */
#include "common/harness.h"

#include <hdf5.h>
#include <hpfrt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 4096, ROWS = 245, COLUMNS = 109 };

typedef struct {
    const char *path;
    hpf_context *context;
    hpf_array *array;
    double *whole; /* on rank 0 */
} reader;

/* A smooth field with the digits of a measurement, which deflates to about a fifth. */
static double value_at(hpf_index n)
{
    const hpf_index row = n / COLUMNS;

    return round(4096 * sin(0.05 * (double)(n % COLUMNS)) * cos(0.013 * (double)row)) / 64;
}

static void write_file(const reader *self, const hsize_t extent[3], const hsize_t chunk[3],
                       bool shuffle)
{
    const hid_t file = H5Fcreate(self->path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t layout = H5Pcreate(H5P_DATASET_CREATE), space = H5Screate_simple(3, extent, NULL);

    H5Pset_chunk(layout, 3, chunk);
    if (shuffle)
        H5Pset_shuffle(layout);
    H5Pset_deflate(layout, 1);
    const hid_t dataset =
        H5Dcreate2(file, "u", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, self->whole);
    H5Dclose(dataset);
    H5Sclose(space);
    H5Pclose(layout);
    H5Fclose(file);
}

static void read_whole(void *state)
{
    const reader *self = state;

    if (!self->whole)
        return;
    const hid_t file = H5Fopen(self->path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t dataset = H5Dopen2(file, "u", H5P_DEFAULT);
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, self->whole);
    H5Dclose(dataset);
    H5Fclose(file);
}

static void read_array(void *state)
{
    const reader *self = state;
    hpf_file *file;

    hpf_file_open(self->context, self->path, &file);
    hpf_file_read(self->array, NULL, file, "u", NULL);
    hpf_file_close(&file);
}

static hpf_array *make_array(hpf_context *context, int planes, const char *distribution)
{
    hpf_array *array;
    hpf_map *map;

    hpf_map_create(context, 3, (hpf_bounds[]){{0, planes - 1}, {0, ROWS - 1}, {0, COLUMNS - 1}},
                   distribution, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.order = HPF_LAST_FASTEST}, &array);
    return array;
}

/* Then clear the array, so that the next case must fill it again. */
static void check_array(const reader *self, hpf_index count, const char *label)
{
    bool right = true;

    for (hpf_index n = 0; n < count; n += 7) {
        const hpf_index index[] = {n / COLUMNS / ROWS, n / COLUMNS % ROWS, n % COLUMNS};
        const double *cell = hpf_array_at(self->array, index);
        right &= !cell || *cell == value_at(n);
    }
    bench_check(right, label);
    hpf_fill(self->array, NULL, &(double){-1});
}

int main(int argc, char **argv)
{
    const char *folder = ".";
    char path[PATH_SIZE];
    double seconds = 1;
    int planes = 364, shuffle = 1;
    struct poptOption options[] = {
        {"planes", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &planes, 0, "of 245 x 109", "N"},
        {"no-shuffle", 0, POPT_ARG_VAL, &shuffle, 0, "deflate the doubles as they are", NULL},
        {"folder", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &folder, 0, "to write in",
         "DIR"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    bench_ratios ratios = {0};
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time the reading of a compressed array.", options);
    cli_require(planes >= 8 && planes <= 4096, "--planes %d: not from 8 to 4096", planes);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    snprintf(path, sizeof path, "%s/bench-compressed.h5", folder);
    const hsize_t extent[] = {(hsize_t)planes, ROWS, COLUMNS};
    const hpf_index count = (hpf_index)planes * ROWS * COLUMNS;
    const struct {
        const char *label;
        hsize_t chunk[3];
    } shapes[] = {{"thirds", {(extent[0] + 2) / 3, 82, 37}},
                  {"planes", {1, ROWS, COLUMNS}},
                  {"pencils", {extent[0], 4, 1}},
                  {"cubes", {8, 8, 8}},
                  {"one", {extent[0], ROWS, COLUMNS}}};
    reader plain = {.path = path};
    reader block = {path, context, make_array(context, planes, "(BLOCK, *, *)"), NULL};
    reader cyclic = {path, context, make_array(context, planes, "(*, CYCLIC, *)"), NULL};
    if (hpf_context_rank(context) == 0) {
        plain.whole = bench_alloc((size_t)count * sizeof(double));
        for (hpf_index n = 0; n < count; n++)
            plain.whole[n] = value_at(n);
    }
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        bench_program programs[] = {{.name = "h5dread", .run = read_whole, .state = &plain},
                                    {.name = "block", .run = read_array, .state = &block},
                                    {.name = "cyclic", .run = read_array, .state = &cyclic}};
        if (plain.whole)
            write_file(&plain, extent, shapes[s].chunk, shuffle);
        hpf_barrier(context);
        bench_compare(shapes[s].label, 3, programs, seconds);
        bench_ratio(&ratios, shapes[s].label, "block.speed", 1 / programs[1].relative);
        bench_ratio(&ratios, shapes[s].label, "cyclic.speed", 1 / programs[2].relative);
        check_array(&block, count, shapes[s].label);
        check_array(&cyclic, count, shapes[s].label);
    }
    bench_summary(&ratios, "speed");
    cli_result("check", "passed");
    if (plain.whole)
        unlink(path);
    free(plain.whole);
    hpf_finalize(&context);
    return MPI_Finalize();
}
