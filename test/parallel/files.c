/* Files, through the library alone. test/programs/files.py compares with NumPy and h5py. */
#include "parallel/folder.h"
#include "parallel/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef HAVE_HDF5
static const char *const file_names[] = {"a:b.npy", "a:b.h5"};
#else
static const char *const file_names[] = {"a:b.npy"};
#endif

/* Through a file, `dst(to) = src(from)`. */
static void pass_through(const char *name, hpf_array *dst, const hpf_range to[],
                         const hpf_array *src, const hpf_range from[])
{
    const char *inside = strstr(name, ".npy") ? NULL : "group/array";
    hpf_file *file = NULL;

    ASSERT_OK(hpf_file_create(job.context, in_folder(name), NULL, &file));
    ASSERT_OK(hpf_file_write(file, inside, src, from));
    ASSERT_OK(hpf_file_close(&file));
    ASSERT_OK(hpf_file_open(job.context, in_folder(name), &file));
    ASSERT_OK(hpf_file_read(dst, to, file, inside, NULL));
    ASSERT_OK(hpf_file_close(&file));
}

START_TEST(random_sections_pass_as_in_an_assignment)
{
    static random_map model[2];
    generator random = {2024};

    make_folder();
    for (int round = 0; round < model_cases(12); round++) {
        const int ndims = (int)draw(&random, 1, 3);
        hpf_range section[2][HPF_MAX_DIMS];
        hpf_array *array[3];
        for (int a = 0; a < 3; a++) {
            hpf_map *map = NULL;
            if (a < 2)
                random_map_draw(&random, job.size, &(map_wishes){.ndims = ndims}, &model[a]);
            ASSERT_OK(random_map_create(job.context, &model[a > 0], &map));
            const hpf_array_options options = {.order = (hpf_order)draw(&random, 0, 1)};
            ASSERT_OK(hpf_array_create(map, HPF_INT64, &options, &array[a]));
            count_up(array[a], element_count(ndims, model[a > 0].bounds), a ? -1 : 1);
        }
        for (int d = 0; d < ndims; d++) {
            const hpf_index ours = element_count(1, &model[0].bounds[d]);
            const hpf_index theirs = element_count(1, &model[1].bounds[d]);
            const hpf_index most = ours < theirs ? ours : theirs;
            const hpf_index count = draw(&random, (most + 1) / 2, most);
            for (int a = 0; a < 2; a++)
                section[a][d] = random_range(&random, model[a].bounds[d], count);
        }
        pass_through(file_names[round % COUNT_OF(file_names)], array[1], section[1], array[0],
                     section[0]);
        ASSERT_OK(hpf_assign(array[2], section[1], array[0], section[0]));
        assert_equal(array[1], array[2], element_count(ndims, model[1].bounds));
    }
    remove_folder();
}
END_TEST

/* Large enough for several chunks and rounds, cut along each dimension in turn. */
START_TEST(large_arrays_pass_in_chunks)
{
    static const struct {
        hpf_bounds bounds[3];
        const char *text[2];
    } cases[] = {{{{1, 37}, {1, 29}, {1, 41}}, {"(*, *, BLOCK)", "(CYCLIC, BLOCK, *)"}},
                 {{{1, 9001}, {1, 3}, {0, 1}}, {"(CYCLIC(7), *, *)", "(*, *, BLOCK)"}},
                 {{{1, 3}, {1, 5000}, {1, 3}}, {"(*, BLOCK, *)", "(BLOCK, *, *)"}}};

    make_folder();
    write_in_pieces_of("65536");
    for (int c = 0; c < COUNT_OF(cases); c++) {
        const hpf_index count = element_count(3, cases[c].bounds);
        hpf_array *src = array_on(3, cases[c].bounds, cases[c].text[0], HPF_FIRST_FASTEST);
        hpf_array *dst = array_on(3, cases[c].bounds, cases[c].text[1], HPF_LAST_FASTEST);
        for (int f = 0; f < COUNT_OF(file_names); f++) {
            count_up(f ? dst : src, count, f + 1);
            pass_through(file_names[f], f ? src : dst, NULL, f ? dst : src, NULL);
            assert_equal(dst, src, count);
        }
    }
    remove_folder();
}
END_TEST

static hpf_array *saved_line(hpf_index count, const char *name)
{
    hpf_array *line = array_on(1, &(hpf_bounds){1, count}, "(BLOCK)", HPF_FIRST_FASTEST);

    count_up(line, count, 1);
    ASSERT_OK(hpf_save(in_folder(name), line, NULL));
    return line;
}

static void overwrite(const char *name, const char *contents)
{
    FILE *stream = job.rank == 0 ? fopen(in_folder(name), "w") : NULL;

    if (stream) {
        fputs(contents, stream);
        fclose(stream);
    }
    job_sum(0);
}

START_TEST(a_bad_file_is_named_and_changes_nothing)
{
    hpf_array *floats = NULL;

    make_folder();
    const hpf_array *original = saved_line(10, "ten.npy");
    hpf_array *line = saved_line(10, "short.npy"), *longer = saved_line(11, "longer.npy");
    ASSERT_ALL(job.rank != 0 || truncate(in_folder("short.npy"), 150) == 0, "not truncated");
    ASSERT_FAILS(hpf_load(line, NULL, in_folder("short.npy"), NULL), HPF_ERR_IO,
                 "short.npy': it is truncated: 150 of its 208 bytes");
    ASSERT_FAILS(hpf_load(line, NULL, in_folder("none.npy"), NULL), HPF_ERR_IO, "No such file");
    ASSERT_FAILS(hpf_load(line, NULL, in_folder("."), NULL), HPF_ERR_IO, "not a plain file");
    ASSERT_FAILS(hpf_save(in_folder("."), line, NULL), HPF_ERR_IO, "a folder");
    ASSERT_FAILS(hpf_save(in_folder("a.h5"), line, NULL), HPF_ERR_ARG, "would be a NumPy file");
    ASSERT_FAILS(hpf_save(in_folder("no/such.npy"), line, NULL), HPF_ERR_IO, "No such file");
    ASSERT_FAILS(hpf_save(job.rank ? "a" : NULL, line, NULL), HPF_ERR_ARG, "path is NULL");
    overwrite("text.npy", "1,2,3\n");
    ASSERT_FAILS(hpf_load(line, NULL, in_folder("text.npy"), NULL), HPF_ERR_IO, "neither");
    ASSERT_FAILS(hpf_load(longer, NULL, in_folder("ten.npy"), NULL), HPF_ERR_SHAPE,
                 "its shape is (10), but that of array");
    ASSERT_OK(hpf_array_create(hpf_array_map(line), HPF_FLOAT, NULL, &floats));
    ASSERT_FAILS(hpf_load(floats, NULL, in_folder("ten.npy"), NULL), HPF_ERR_ARG, "HPF_INT64");
    assert_equal(line, original, 10);

    float sum = 0;
    ASSERT_OK(hpf_load(floats, NULL, in_folder("ten.npy"), &(hpf_read_options){.convert = true}));
    ASSERT_OK(hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = floats, .op = HPF_SUM}));
    ASSERT_ALL(sum == 55, "the converted sum is %g", sum);
    remove_folder();
}
END_TEST

START_TEST(the_old_file_stays_until_the_new_one_is_whole)
{
    hpf_file *file = NULL, *second = NULL;
    struct rlimit usual;
    struct stat info;

    make_folder();
    const hpf_array *old = saved_line(10, "kept.npy");
    hpf_array *large = saved_line(100000, "large.npy"), *found = saved_line(10, "other.npy");
    ASSERT_ALL(job.rank != 0 || (chmod(in_folder("kept.npy"), 0600) == 0 &&
                                 symlink("kept.npy", in_folder("link.npy")) == 0),
               "no link");
    ASSERT_OK(hpf_file_create(job.context, in_folder("kept.npy"), NULL, &file));
    ASSERT_FAILS(hpf_file_create(job.context, in_folder("link.npy"), NULL, &second), HPF_ERR_IO,
                 "being written");
    ASSERT_OK(hpf_file_write(file, NULL, large, NULL));
    ASSERT_FAILS(hpf_file_write(file, NULL, large, NULL), HPF_ERR_STATE, "one array");
    ASSERT_OK(hpf_load(found, NULL, in_folder("kept.npy"), NULL));
    ASSERT_OK(hpf_file_discard(&file));

    getrlimit(RLIMIT_FSIZE, &usual);
    for (int f = 0; f < COUNT_OF(file_names); f++) {
        const hpf_file_options options = {.format = f ? HPF_FILE_HDF5 : HPF_FILE_NPY};
        ASSERT_OK(hpf_file_create(job.context, in_folder("kept.npy"), &options, &file));
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){500000, usual.rlim_max});
        const hpf_status status = hpf_file_write(file, f ? "large" : NULL, large, NULL);
        setrlimit(RLIMIT_FSIZE, &usual);
        ASSERT_FAILS(status, HPF_ERR_IO, "File too large");
        ASSERT_FAILS(hpf_file_close(&file), HPF_ERR_IO, "not replaced");
    }
    count_up(found, 10, 0);
    ASSERT_OK(hpf_load(found, NULL, in_folder("kept.npy"), NULL));
    assert_equal(found, old, 10);

    overwrite("kept.npy.partial", "what a killed job left");
    ASSERT_OK(hpf_save(in_folder("link.npy"), large, NULL));
    ASSERT_OK(hpf_load(large, NULL, in_folder("kept.npy"), NULL));
    ASSERT_ALL(stat(in_folder("kept.npy"), &info) == 0 && (info.st_mode & 0777) == 0600,
               "the permissions changed");
    remove_folder();
}
END_TEST

/* In a context of its own, start to replace a file of 10 elements by one of `count` sevens. */
static hpf_context *start_replacing(const char *name, hpf_index count, hpf_file **file)
{
    hpf_context *context = NULL;
    hpf_map *map = NULL;
    hpf_array *sevens = NULL;

    saved_line(10, name);
    ASSERT_OK(
        hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &context));
    ASSERT_OK(hpf_file_create(context, in_folder(name), NULL, file));
    if (count == 0)
        return context;
    ASSERT_OK(hpf_map_create(context, 1, (hpf_bounds[]){{1, count}}, "(BLOCK)", &map));
    ASSERT_OK(hpf_array_create(map, HPF_INT64, NULL, &sevens));
    ASSERT_OK(hpf_fill(sevens, NULL, &(int64_t){7}));
    ASSERT_OK(hpf_file_write(*file, NULL, sevens, NULL));
    return context;
}

static void assert_holds(const char *name, const hpf_array *expected, hpf_index count)
{
    hpf_array *found = array_on(1, (hpf_bounds[]){{1, count}}, "(CYCLIC)", HPF_FIRST_FASTEST);

    ASSERT_OK(hpf_load(found, NULL, in_folder(name), NULL));
    assert_equal(found, expected, count);
}

START_TEST(finalizing_completes_a_file_unless_it_is_empty_or_a_write_failed)
{
    hpf_array *sevens = array_on(1, (hpf_bounds[]){{1, 20}}, "(BLOCK)", HPF_FIRST_FASTEST);
    hpf_file *file = NULL;

    make_folder();
    const hpf_array *old = saved_line(10, "old.npy");
    ASSERT_OK(hpf_fill(sevens, NULL, &(int64_t){7}));
    hpf_context *context = start_replacing("written.npy", 20, &file);
    ASSERT_OK(hpf_finalize(&context));
    assert_holds("written.npy", sevens, 20);

    context = start_replacing("empty.npy", 0, &file);
    ASSERT_OK(hpf_finalize(&context));
    assert_holds("empty.npy", old, 10);

    context = start_replacing("failed.npy", 20, &file);
    ASSERT_FAILS(hpf_file_write_text(file, NULL, "unit", "m"), HPF_ERR_UNSUPPORTED, "attributes");
    ASSERT_OK(hpf_finalize(&context));
    assert_holds("failed.npy", old, 10);

    context = start_replacing("lost.npy", 20, &file);
    ASSERT_ALL(job.rank != 0 || unlink(in_folder("lost.npy.partial")) == 0, "no partial file");
    ASSERT_FAILS(hpf_finalize(&context), HPF_ERR_IO, "lost.npy");
    ASSERT_ALL(!context, "the context is still there");
    assert_holds("lost.npy", old, 10);
    remove_folder();
}
END_TEST

#ifdef HAVE_HDF5
START_TEST(names_and_attributes)
{
    hpf_array *grid = array_on(2, (hpf_bounds[]){{1, 3}, {1, 5}}, "(*, BLOCK)", HPF_FIRST_FASTEST);
    hpf_stored_array stored;
    hpf_file *file = NULL;
    double numbers[2] = {0};
    char text[8];

    make_folder();
    ASSERT_OK(hpf_file_create(job.context, in_folder("a.h5"), NULL, &file));
    ASSERT_OK(hpf_file_write(file, "step/grid", grid, NULL));
    ASSERT_FAILS(hpf_file_write(file, "step/grid", grid, NULL), HPF_ERR_ARG, "already");
    ASSERT_FAILS(hpf_file_write(file, "step/grid/more", grid, NULL), HPF_ERR_ARG, "already");
    ASSERT_FAILS(hpf_file_write(file, NULL, grid, NULL), HPF_ERR_ARG, "needs a name");
    ASSERT_OK(hpf_file_write_attribute(file, "step/grid", "pair", HPF_INT32, 2, (int[]){4, 7}));
    ASSERT_OK(hpf_file_write_text(file, NULL, "unit", "kg/m³"));
    ASSERT_FAILS(hpf_file_write_text(file, "none", "unit", "m"), HPF_ERR_ARG, "no array");
    if (job.size > 1)
        ASSERT_FAILS(hpf_file_write_attribute(file, NULL, "rank", HPF_INT32, 1, &job.rank),
                     HPF_ERR_MISMATCH, "attributes");
    ASSERT_FAILS(hpf_file_read(grid, NULL, file, "step/grid", NULL), HPF_ERR_STATE, "for writing");
    ASSERT_OK(hpf_file_close(&file));

    ASSERT_OK(hpf_file_open(job.context, in_folder("a.h5"), &file));
    ASSERT_OK(hpf_file_inquire(file, "step/grid", &stored));
    ASSERT_ALL(stored.ndims == 2 && stored.extent[0] == 3 && stored.extent[1] == 5 &&
                   stored.type == HPF_INT64 && stored.order == HPF_FIRST_FASTEST,
               "described wrongly");
    ASSERT_FAILS(hpf_file_inquire(file, "other", &stored), HPF_ERR_IO, "no array called 'other'");
    ASSERT_FAILS(hpf_file_inquire(file, "step", &stored), HPF_ERR_IO, "not an array");
    ASSERT_OK(hpf_file_read_attribute(file, "step/grid", "pair", HPF_DOUBLE, 2, numbers));
    ASSERT_OK(hpf_file_read_text(file, NULL, "unit", sizeof text, text));
    ASSERT_ALL(numbers[0] == 4 && numbers[1] == 7 && strcmp(text, "kg/m³") == 0, "read wrongly");
    ASSERT_FAILS(hpf_file_read_attribute(file, "step/grid", "pair", HPF_DOUBLE, 1, numbers),
                 HPF_ERR_SHAPE, "has 2 values");
    ASSERT_FAILS(hpf_file_read_text(file, NULL, "unit", 3, text), HPF_ERR_LIMIT, "needs 7 bytes");
    ASSERT_OK(hpf_file_close(&file));
    remove_folder();
}
END_TEST
#else
START_TEST(names_and_attributes)
{
    hpf_file *file = NULL;

    make_folder();
    ASSERT_FAILS(hpf_file_create(job.context, in_folder("a.h5"), NULL, &file), HPF_ERR_UNSUPPORTED,
                 "without HDF5");
    remove_folder();
}
END_TEST
#endif

TEST_SUITE("files", random_sections_pass_as_in_an_assignment, large_arrays_pass_in_chunks,
           a_bad_file_is_named_and_changes_nothing, the_old_file_stays_until_the_new_one_is_whole,
           finalizing_completes_a_file_unless_it_is_empty_or_a_write_failed, names_and_attributes)
