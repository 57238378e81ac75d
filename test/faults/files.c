/* Files and series. */
#include "faults/sweep.h"

#include <hpfrt/binding.h>
#include <stdio.h>
#include <unistd.h>

/* The same on all ranks. It lasts until the next call. */
static const char *path_ending(const char *ending)
{
    static char path[256];
    static int64_t number;

    number = number ? number : job_sum(getpid());
    snprintf(path, sizeof path, "test/faults-%lld%s", (long long)number, ending);
    return path;
}

static void remove_file(const char *ending)
{
    must(hpf_barrier(job.context));
    if (job.rank == 0)
        record(&(int){unlink(path_ending(ending))}, sizeof(int));
}

SCENARIO(npy_files)
{
    hpf_array *saved = sample(cube(2, "(CYCLIC, *)"), HPF_DOUBLE, NULL);
    hpf_array *loaded = sample(cube(2, "(BLOCK, *)"), HPF_INT32, NULL);
    const char *path = path_ending(".npy");

    COLLECTIVE(hpf_file_hints(job.context, MPI_INFO_NULL));
    COLLECTIVE(hpf_file_hints_fint(job.context, MPI_Info_c2f(MPI_INFO_NULL)));
    COLLECTIVE(hpf_save(path, saved, NULL));
    IRREVERSIBLE(hpf_load(loaded, NULL, path, &(hpf_read_options){.convert = true}));
    remove_file(".npy");
    remove_file(".npy.partial");
}

SCENARIO(series_files)
{
    hpf_array *field = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, NULL);
    hpf_array *loaded = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, NULL);
    const hpf_range last[] = {HPF_ALL, HPF_ALL, {1, 1, 1}};
    const char *path = path_ending(".nc");
    hpf_series *series = NULL;
    hpf_file *file = NULL;

    for (int time = 0; time < 2; time++) {
        if (time == 0) {
            MAKING(series, hpf_series_create(job.context, path, &series));
        } else {
            MAKING(series, hpf_series_append(job.context, path, 0, &series));
        }
        COLLECTIVE(hpf_series_axis(series, "x", 8, NULL));
        COLLECTIVE(hpf_series_axis(series, "y", 8, NULL));
        COLLECTIVE(hpf_series_field(series, "u", "x y", NULL));
        COLLECTIVE(hpf_series_vector(series, "twice", "u u"));
        COLLECTIVE(hpf_series_text(series, "u", "units", "m"));
        COLLECTIVE(hpf_series_scalar(series, "step", time));
        COLLECTIVE(hpf_series_write(series, time, 1, &field));
        COLLECTIVE(hpf_series_close(&series));
    }
    must(hpf_file_open(job.context, path, &file));
    must(hpf_file_read(loaded, NULL, file, "u", &(hpf_read_options){.from = last}));
    must(hpf_file_close(&file));
    remove_file(".nc");
    remove_file(".nc.partial");
    remove_file(".xdmf2");
}

#ifdef HAVE_HDF5
static const hpf_stored_array square = {.ndims = 2, .extent = {8, 8}, .type = HPF_DOUBLE};

/* A write that fails spoils its handle, and a close releases it. So the call is repeated on a file
 * that has been brought to the same point: `steps` of the scenario's writes have been made. */
#define SPOILING(steps, call)                                                                      \
    for (bool stands = false; !stands;) {                                                          \
        sweep_attempt(#call);                                                                      \
        const hpf_status outcome = (call);                                                         \
        stands = sweep_stands(outcome, true, NULL);                                                \
        if (!stands)                                                                               \
            start_again(&file, saved, steps);                                                      \
    }

static const hpf_file_options deflated = {.compression = 1};

static void start_again(hpf_file **file, const hpf_array *saved, int steps)
{
    must(hpf_file_discard(file));
    must(hpf_file_create(job.context, path_ending(".h5"), &deflated, file));
    if (steps > 0)
        must(hpf_file_write(*file, "gas/rho", saved, NULL));
    if (steps > 1)
        must(hpf_file_write_text(*file, "gas/rho", "unit", "kg"));
    if (steps > 2)
        must(hpf_file_write_attribute(*file, NULL, "time", HPF_DOUBLE, 1, &(double){2}));
    if (steps > 3)
        must(hpf_file_define(*file, "later", &square));
    if (steps > 4)
        must(hpf_file_write_section(*file, "later", NULL, saved, NULL, NULL));
}

SCENARIO(hdf5_files)
{
    const hpf_map *map = cube(2, "(*, BLOCK)");
    hpf_array *saved = sample(map, HPF_DOUBLE, NULL), *loaded = sample(map, HPF_DOUBLE, NULL);
    const char *path = path_ending(".h5");
    hpf_stored_array stored;
    hpf_file *file = NULL;
    hpf_index count = 0;
    char unit[8] = "";
    double time = 0;

    MAKING(file, hpf_file_create(job.context, path, &deflated, &file));
    SPOILING(0, hpf_file_write(file, "gas/rho", saved, NULL));
    SPOILING(1, hpf_file_write_text(file, "gas/rho", "unit", "kg"));
    SPOILING(2, hpf_file_write_attribute(file, NULL, "time", HPF_DOUBLE, 1, &(double){2}));
    SPOILING(3, hpf_file_define(file, "later", &square));
    SPOILING(4, hpf_file_write_section(file, "later", NULL, saved, NULL, NULL));
    SPOILING(5, hpf_file_close(&file));
    MAKING(file, hpf_file_update(job.context, path, NULL, &file));
    COLLECTIVE(hpf_file_discard(&file));
    MAKING(file, hpf_file_open(job.context, path, &file));
    COLLECTIVE(hpf_file_list(file, &count));
    COLLECTIVE(hpf_file_inquire(file, "gas/rho", &stored));
    COLLECTIVE(hpf_file_read_text(file, "gas/rho", "unit", sizeof unit, unit));
    COLLECTIVE(hpf_file_read_attribute(file, NULL, "time", HPF_DOUBLE, 1, &time));
    IRREVERSIBLE(hpf_file_read(loaded, NULL, file, "later", NULL));
    COLLECTIVE(hpf_file_close(&file));
    record(unit, sizeof unit);
    record(&time, sizeof time);
    record(&count, sizeof count);
    record(stored.extent, sizeof stored.extent);
    remove_file(".h5");
    remove_file(".h5.partial");
    remove_file(".xdmf");
}

TEST_SUITE("files", npy_files, series_files, hdf5_files)
#else
TEST_SUITE("files", npy_files, series_files)
#endif
