/* Series, through the library alone. test/programs/series.py has NetCDF's readers, and the kills.
 */
#include "parallel/folder.h"

#include "io/replace.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NX = 23, NY = 19, NZ = 5, ELEMENTS = NX * NY * NZ };
static const hpf_bounds box[] = {{1, NX}, {1, NY}, {1, NZ}};

/* With a `time`, it appends. */
static hpf_series *open_series(const double *time, const char *dimensions)
{
    hpf_series *series = NULL;

    ASSERT_OK(time ? hpf_series_append(job.context, in_folder("run.nc"), *time, &series)
                   : hpf_series_create(job.context, in_folder("run.nc"), &series));
    ASSERT_OK(hpf_series_axis(series, "y", NY, NULL));
    ASSERT_OK(hpf_series_axis(series, "depth", NZ,
                              &(hpf_axis_options){.points = (double[]){9, 7, 4, 2, 1}}));
    ASSERT_OK(hpf_series_axis(series, "x", NX, &(hpf_axis_options){.units = "m"}));
    ASSERT_OK(hpf_series_field(series, "a", dimensions, NULL));
    return series;
}

static hpf_status write_record(hpf_series *series, hpf_array *array, int time)
{
    count_up(array, ELEMENTS, time);
    return hpf_series_write(series, time, 1, &array);
}

/* There are so many records, and the last is that of this time. */
static void assert_ends_with(hpf_index records, int time)
{
    hpf_array *found = array_on(3, box, "(*, CYCLIC, *)", HPF_FIRST_FASTEST);
    hpf_array *expected = array_on(3, box, "(*, *, BLOCK)", HPF_FIRST_FASTEST);
    const hpf_range last[] = {HPF_ALL, HPF_ALL, HPF_ALL, {records - 1, records - 1, 1}};
    hpf_stored_array stored;
    hpf_file *file = NULL;

    ASSERT_OK(hpf_file_open(job.context, in_folder("run.nc"), &file));
    ASSERT_OK(hpf_file_inquire(file, "a", &stored));
    ASSERT_ALL(stored.extent[3] == records, "%d records", (int)stored.extent[3]);
    ASSERT_OK(hpf_file_read(found, NULL, file, "a", &(hpf_read_options){.from = last}));
    ASSERT_OK(hpf_file_close(&file));
    count_up(expected, ELEMENTS, time);
    assert_equal(found, expected, ELEMENTS);
}

START_TEST(records_outlast_failures_and_restarts)
{
    hpf_array *slabs = array_on(3, box, "(*, *, BLOCK)", HPF_FIRST_FASTEST);
    hpf_array *rows = array_on(3, box, "(BLOCK, *, *)", HPF_LAST_FASTEST);
    hpf_series *second = NULL;
    struct rlimit usual;
    struct stat info;

    make_folder();
    write_in_pieces_of("8192");
    hpf_series *series = open_series(&(double){0}, "x y depth");
    ASSERT_OK(write_record(series, slabs, 1));
    ASSERT_FAILS(hpf_series_append(job.context, in_folder("run.nc"), 0, &second), HPF_ERR_IO,
                 "being written");
    ASSERT_FAILS(hpf_save(in_folder("run.nc"), slabs, NULL), HPF_ERR_IO, "being written");
    ASSERT_FAILS(write_record(series, slabs, 1), HPF_ERR_ARG, "not after");
    ASSERT_FAILS(hpf_series_scalar(series, "late", 1), HPF_ERR_STATE, "first record");
    getrlimit(RLIMIT_FSIZE, &usual);
    stat(in_folder("run.nc"), &info);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)info.st_size + 100, usual.rlim_max});
    const hpf_status status = hpf_series_write(series, 2, 1, &slabs);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_FAILS(status, HPF_ERR_IO, "File too large");
    ASSERT_OK(write_record(series, rows, 2));
    ASSERT_OK(hpf_series_close(&series));

    /* Neither a series without records nor one of other contents takes anything away. */
    series = open_series(NULL, "x y depth");
    ASSERT_OK(hpf_series_close(&series));
    series = open_series(&(double){0}, "x_lower y depth");
    ASSERT_FAILS(write_record(series, rows, 1), HPF_ERR_SHAPE, "no 'x_lower'");
    ASSERT_OK(hpf_series_close(&series));
    assert_ends_with(2, 2);

    series = open_series(&(double){1}, "x y depth");
    ASSERT_OK(hpf_series_write(series, 1, 1, &rows));
    assert_ends_with(1, 1);
    ASSERT_OK(hpf_series_close(&series));
    ASSERT_ALL(job.rank != 0 || truncate(in_folder("run.nc"), info.st_size - 1) == 0, "not cut");
    ASSERT_FAILS(hpf_series_append(job.context, in_folder("run.nc"), HUGE_VAL, &series), HPF_ERR_IO,
                 "truncated");
    remove_folder();
}
END_TEST

static void move_file(const char *from, const char *to)
{
    char old[PATH_MAX];

    snprintf(old, sizeof old, "%s", in_folder(from));
    ASSERT_ALL(job.rank != 0 || rename(old, in_folder(to)) == 0, "%s was not moved", from);
}

START_TEST(records_follow_a_file_that_is_moved)
{
    hpf_array *slabs = array_on(3, box, "(*, *, BLOCK)", HPF_FIRST_FASTEST);

    make_folder();
    hpf_series *series = open_series(NULL, "x y depth");
    ASSERT_OK(write_record(series, slabs, 1));
    move_file("run.nc", "moved.nc");
    ASSERT_OK(hpf_save(in_folder("run.nc"), slabs, NULL));
    ASSERT_OK(write_record(series, slabs, 2));
    ASSERT_OK(hpf_series_close(&series));
    move_file("moved.nc", "run.nc");
    assert_ends_with(2, 2);
    remove_folder();
}
END_TEST

START_TEST(a_child_process_keeps_no_lock)
{
    hpf_array *slabs = array_on(3, box, "(*, *, BLOCK)", HPF_FIRST_FASTEST);

    make_folder();
    hpf_series *series = open_series(NULL, "x y depth");
    ASSERT_OK(write_record(series, slabs, 1));
    FILE *child = job.rank == 0 ? popen("echo; exec cat /dev/zero", "r") : NULL;
    ASSERT_ALL(job.rank != 0 || (child && fgetc(child) == '\n'), "no child runs");
    ASSERT_OK(hpf_series_close(&series));
    series = open_series(&(double){1}, "x y depth");
    const hpf_status status = write_record(series, slabs, 2);
    if (child)
        pclose(child);
    ASSERT_OK(status);
    remove_folder();
}
END_TEST

/* As a job does that starts to append while the partial file is being made anew. */
static void lock_target(const char *partial, const void *descriptor)
{
    (void)partial;
    hpfi_lock_for_writing(*(const int *)descriptor, in_folder("run.nc"));
}

START_TEST(a_series_is_not_replaced_by_a_job_that_starts_with_it)
{
    hpf_status status = HPF_ERR_IO;

    make_folder();
    if (job.rank == 0) {
        const int descriptor = open(in_folder("run.nc"), O_RDWR | O_CREAT, 0600);
        hpfi_replacement replacement;
        status = hpfi_replace_begin(in_folder("run.nc"), &replacement) == HPF_SUCCESS
                     ? hpfi_replace_remake(&replacement, lock_target, &descriptor)
                     : HPF_ERR_STATE;
        hpfi_replace_abandon(&replacement);
        close(descriptor);
    }
    ASSERT_ALL(status == HPF_ERR_IO, "the status is %d", (int)status);
    remove_folder();
}
END_TEST

START_TEST(a_series_without_meshes_leaves_no_old_description)
{
    hpf_array *slabs = array_on(3, box, "(*, *, BLOCK)", HPF_FIRST_FASTEST);

    make_folder();
    hpf_series *series = open_series(NULL, "x y depth");
    ASSERT_OK(write_record(series, slabs, 1));
    ASSERT_OK(hpf_series_close(&series));
    ASSERT_ALL(job.rank != 0 || access(in_folder("run.xdmf2"), F_OK) == 0, "there is none");
    ASSERT_OK(hpf_series_create(job.context, in_folder("run.nc"), &series));
    ASSERT_OK(hpf_series_scalar(series, "energy", 2));
    ASSERT_OK(hpf_series_write(series, 0, 0, NULL));
    ASSERT_ALL(job.rank != 0 || access(in_folder("run.xdmf2"), F_OK) != 0, "it is still there");
    remove_folder();
}
END_TEST

START_TEST(a_field_of_logicals_takes_no_bytes)
{
    hpf_array *slabs = array_on(3, box, "(*, *, BLOCK)", HPF_FIRST_FASTEST);
    hpf_array *truths = NULL, *bytes = NULL;

    ASSERT_OK(hpf_array_create(hpf_array_map(slabs), HPF_BOOL, NULL, &truths));
    ASSERT_OK(hpf_array_create(hpf_array_map(slabs), HPF_INT8, NULL, &bytes));
    make_folder();
    hpf_series *series = open_series(NULL, "x y depth");
    ASSERT_OK(hpf_series_write(series, 0, 1, &truths));
    ASSERT_FAILS(hpf_series_write(series, 1, 1, &bytes), HPF_ERR_ARG, "does not suit");
    remove_folder();
}
END_TEST

START_TEST(indices_in_any_order_go_to_their_dimensions)
{
    hpf_array *columns =
        array_on(3, (hpf_bounds[]){box[2], box[0], box[1]}, "(*, BLOCK, BLOCK)", HPF_FIRST_FASTEST);
    hpf_array *found = array_on(3, box, "(BLOCK, *, *)", HPF_FIRST_FASTEST);
    hpf_read_options options = {0};
    static int64_t values[NZ][NY][NX];
    hpf_file *file = NULL;
    char units[4] = "";
    int wrong = 0;

    make_folder();
    write_in_pieces_of("8192");
    hpf_series *series = open_series(NULL, "depth, x, y");
    ASSERT_OK(write_record(series, columns, 1));
    ASSERT_OK(hpf_file_open(job.context, in_folder("run.nc"), &file));
    ASSERT_FAILS(hpf_file_read(found, NULL, file, "a", &options), HPF_ERR_ARG, "`stored_order`");
    options.stored_order = &(hpf_order){HPF_FIRST_FASTEST};
    ASSERT_OK(hpf_file_read(found, NULL, file, "a", &options));
    ASSERT_OK(hpf_file_read_text(file, "x_face", "units", sizeof units, units));
    ASSERT_OK(hpf_join(values, HPF_EVERY_RANK, found, NULL, NULL));
    for (int k = 0; k < NZ; k++)
        for (int j = 0; j < NY; j++)
            for (int i = 0; i < NX; i++)
                wrong += values[k][j][i] != 1 + k + NZ * (i + NX * j);
    ASSERT_ALL(wrong == 0 && strcmp(units, "m") == 0, "%d are wrong", wrong);
    remove_folder();
}
END_TEST

START_TEST(a_bad_description_is_refused_and_forgotten)
{
    hpf_array *flat = array_on(2, box, "(BLOCK, *)", HPF_FIRST_FASTEST);
    hpf_array *whole = array_on(3, box, "(BLOCK, *, *)", HPF_FIRST_FASTEST);

    make_folder();
    hpf_series *series = open_series(NULL, "x y depth");
    ASSERT_FAILS(hpf_series_axis(series, "2d", 1, NULL), HPF_ERR_ARG, "not a name");
    ASSERT_FAILS(hpf_series_axis(series, "time", 1, NULL), HPF_ERR_ARG, "already");
    ASSERT_FAILS(hpf_series_axis(series, "w", 0, NULL), HPF_ERR_ARG, "count of 0");
    ASSERT_FAILS(hpf_series_axis(series, "w", 2, &(hpf_axis_options){.faces = (double[]){0, 2, 1}}),
                 HPF_ERR_ARG, "number 3 of 3 is 1");
    if (job.size > 1)
        ASSERT_FAILS(hpf_series_axis(series, "w", 1 + job.rank, NULL), HPF_ERR_MISMATCH,
                     "descriptions");
    ASSERT_FAILS(hpf_series_field(series, "b", "x, w", NULL), HPF_ERR_ARG,
                 "no dimension called 'w'");
    ASSERT_FAILS(hpf_series_field(series, "b", "depth_face", NULL), HPF_ERR_ARG, "no dimension");
    ASSERT_FAILS(hpf_series_field(series, "b", "x x_face", NULL), HPF_ERR_ARG, "two dimensions");
    ASSERT_FAILS(hpf_series_field(series, "x_inner", "x", NULL), HPF_ERR_ARG, "already");
    ASSERT_FAILS(hpf_series_vector(series, "v", "a"), HPF_ERR_ARG, "two or three");
    ASSERT_FAILS(hpf_series_vector(series, "v", "a a a a"), HPF_ERR_ARG, "two or three");
    ASSERT_FAILS(hpf_series_text(series, "b", "units", "m"), HPF_ERR_ARG, "no axis, field");
    ASSERT_FAILS(hpf_series_text(series, "x", "units", "m"), HPF_ERR_ARG, "already");
    ASSERT_FAILS(hpf_series_write(series, 0, 1, &flat), HPF_ERR_SHAPE, "has 3 dimensions");
    ASSERT_FAILS(hpf_series_write(series, NAN, 1, &whole), HPF_ERR_ARG, "not finite");
    ASSERT_OK(hpf_series_field(series, "b", "x y", &(hpf_field_options){.type = HPF_INT32}));
    ASSERT_FAILS(hpf_series_vector(series, "v", "a b"), HPF_ERR_SHAPE, "same one to three axes");
    ASSERT_FAILS(hpf_series_write(series, 0, 1, &whole), HPF_ERR_ARG, "2 fields");
    ASSERT_FAILS(hpf_series_write(series, 0, 2, (hpf_array *[]){whole, flat}), HPF_ERR_ARG,
                 "does not suit");
    ASSERT_OK(hpf_series_close(&series));
    series = open_series(NULL, "x_face y depth");
    ASSERT_FAILS(hpf_series_write(series, 0, 1, &whole), HPF_ERR_SHAPE, "x_face = 24");
    ASSERT_OK(hpf_series_close(&series));
    remove_folder();
}
END_TEST

TEST_SUITE("series", records_outlast_failures_and_restarts, records_follow_a_file_that_is_moved,
           a_child_process_keeps_no_lock, a_series_is_not_replaced_by_a_job_that_starts_with_it,
           a_series_without_meshes_leaves_no_old_description, a_field_of_logicals_takes_no_bytes,
           indices_in_any_order_go_to_their_dimensions, a_bad_description_is_refused_and_forgotten)
