/* Sections of stored arrays, additions to files, and values that do not fit. */
#include "parallel/folder.h"
#include "parallel/model.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *path, *name;
    int compression;
} kinds[] = {{"parts.npy", NULL, 0},
#ifdef HAVE_HDF5
             {"plain.h5", "a/b", 0},
             {"deflated.h5", "b", 1}
#endif
};

static const hpf_bounds block[] = {{0, 16}, {0, 12}, {0, 8}};
enum { ELEMENTS = 17 * 13 * 9 };

static hpf_array *random_array(generator *random, int64_t factor)
{
    static const char *const texts[] = {"(*, *, BLOCK)", "(BLOCK, *, *)", "(*, CYCLIC(2), BLOCK)"};
    hpf_array *array = array_on(3, block, texts[draw(random, 0, 2)], (hpf_order)draw(random, 0, 1));

    count_up(array, ELEMENTS, factor);
    return array;
}

static void draw_sections(generator *random, hpf_range in_file[3], hpf_range in_array[3])
{
    for (int d = 0; d < 3; d++) {
        const hpf_index extent = block[d].hi + 1,
                        step = draw(random, 0, 2) ? 1 : draw(random, 2, 3);
        const hpf_index most = (extent + step - 1) / step;
        const hpf_index count = draw(random, 0, 1) ? most : draw(random, 1, most);
        const hpf_index first = draw(random, 0, extent - 1 - (count - 1) * step);
        in_file[d] = (hpf_range){first, first + (count - 1) * step, step};
        in_array[d] = random_range(random, block[d], count);
    }
}

/* An array stands for the stored one. MPI-IO spins, so large jobs take one kind of file each. */
START_TEST(sections_of_stored_arrays_pass_as_in_an_assignment)
{
    generator random = {18 + (uint64_t)job.size};
    hpf_range in_file[3], in_array[3];
    hpf_file *file = NULL;

    make_folder();
    write_in_pieces_of("4096");
    for (int round = 0; round < (job.size > 2 ? 1 : model_cases(6)); round++) {
        const int k = (round + job.size) % COUNT_OF(kinds);
        const hpf_stored_array stored = {.ndims = 3,
                                         .extent = {17, 13, 9},
                                         .type = HPF_INT64,
                                         .order = (hpf_order)draw(&random, 0, 1)};
        const hpf_file_options options = {.compression = kinds[k].compression};
        hpf_array *twin = random_array(&random, 0);
        for (int turn = 0; turn < 2; turn++) {
            const hpf_array *src = random_array(&random, turn + 1);
            ASSERT_OK((turn ? hpf_file_update : hpf_file_create)(
                job.context, in_folder(kinds[k].path), &options, &file));
            if (turn == 0)
                ASSERT_OK(hpf_file_define(file, kinds[k].name, &stored));
            draw_sections(&random, in_file, in_array);
            ASSERT_OK(hpf_file_write_section(file, kinds[k].name, in_file, src, in_array, NULL));
            ASSERT_OK(hpf_assign(twin, in_file, src, in_array));
            ASSERT_OK(hpf_file_close(&file));
        }
        hpf_array *found = random_array(&random, -1), *expected = random_array(&random, -1);
        draw_sections(&random, in_file, in_array);
        ASSERT_OK(hpf_file_open(job.context, in_folder(kinds[k].path), &file));
        ASSERT_OK(hpf_file_read(found, in_array, file, kinds[k].name,
                                &(hpf_read_options){.from = in_file}));
        ASSERT_OK(hpf_assign(expected, in_array, twin, in_file));
        assert_equal(found, expected, ELEMENTS);
        ASSERT_OK(hpf_file_read(found, NULL, file, kinds[k].name, NULL));
        assert_equal(found, twin, ELEMENTS);
        ASSERT_OK(hpf_file_close(&file));
    }
    remove_folder();
}
END_TEST

START_TEST(a_bad_section_or_value_changes_nothing)
{
    hpf_array *line = array_on(1, &(hpf_bounds){0, 199}, "(BLOCK)", HPF_FIRST_FASTEST),
              *bytes = NULL;
    hpf_read_options options = {.convert = true};
    hpf_file *file = NULL;
    MPI_Info info;
    int8_t first = -1;

    make_folder();
    count_up(line, 200, 1);
    ASSERT_OK(hpf_array_create(hpf_array_map(line), HPF_INT8, NULL, &bytes));
    ASSERT_OK(hpf_fill(bytes, NULL, &(int8_t){0}));
    ASSERT_OK(hpf_save(in_folder("line.npy"), line, NULL));
    ASSERT_OK(hpf_file_open(job.context, in_folder("line.npy"), &file));
    ASSERT_FAILS(hpf_file_read(bytes, NULL, file, NULL, &options), HPF_ERR_LIMIT,
                 "value 128 at (127)");
    ASSERT_OK(hpf_join(&first, HPF_EVERY_RANK, bytes, &(hpf_range){0, 0, 1}, NULL));
    ASSERT_ALL(first == 0, "%d was stored", first);
    options.from = &(hpf_range){0, 126, 1};
    ASSERT_OK(hpf_file_read(bytes, options.from, file, NULL, &options));
    ASSERT_FAILS(hpf_file_read(bytes, NULL, file, NULL, &options), HPF_ERR_SHAPE, "(127)");
    options.from = &(hpf_range){1, 200, 1};
    ASSERT_FAILS(hpf_file_read(line, NULL, file, NULL, &options), HPF_ERR_ARG, "index 200");
    options.from = &(hpf_range){199, 0, -1};
    ASSERT_FAILS(hpf_file_read(line, NULL, file, NULL, &options), HPF_ERR_ARG, "negative");
    ASSERT_OK(hpf_file_close(&file));

    ASSERT_OK(hpf_file_update(job.context, in_folder("line.npy"), NULL, &file));
    ASSERT_FAILS(hpf_file_write_section(file, NULL, NULL, bytes, NULL, NULL), HPF_ERR_ARG,
                 "HPF_INT8");
    ASSERT_OK(hpf_file_discard(&file));
    ASSERT_FAILS(hpf_file_create(job.context, in_folder("line.npy"),
                                 &(hpf_file_options){.compression = 1}, &file),
                 HPF_ERR_UNSUPPORTED, "no compression");
    MPI_Info_create(&info);
    MPI_Info_set(info, "cb_buffer_size", "16M");
    const hpf_status status = hpf_file_hints(job.context, info);
    MPI_Info_free(&info);
    ASSERT_FAILS(status, HPF_ERR_ARG, "'16M'");
    remove_folder();
}
END_TEST

#ifdef HAVE_HDF5
static void assert_lists(const char *first, const char *second)
{
    hpf_file *file = NULL;
    hpf_index count = 0;

    ASSERT_OK(hpf_file_open(job.context, in_folder("grown.h5"), &file));
    ASSERT_OK(hpf_file_list(file, &count));
    ASSERT_ALL(count == (second ? 2 : 1) && strcmp(hpf_file_listed(file, 0), first) == 0 &&
                   (!second || strcmp(hpf_file_listed(file, 1), second) == 0) &&
                   !hpf_file_listed(file, count),
               "listed wrongly");
    ASSERT_OK(hpf_file_close(&file));
}

START_TEST(additions_leave_the_file_as_it_is_until_they_are_whole)
{
    hpf_array *line = array_on(1, &(hpf_bounds){0, 9}, "(BLOCK)", HPF_FIRST_FASTEST);
    char description[2048] = "";
    hpf_file *file = NULL;

    make_folder();
    ASSERT_OK(hpf_file_update(job.context, in_folder("grown.h5"),
                              &(hpf_file_options){.spacing = {0.125}}, &file));
    ASSERT_OK(hpf_file_write(file, "old", line, NULL));
    ASSERT_OK(hpf_file_write_text(file, NULL, "state", "first"));
    ASSERT_OK(hpf_file_close(&file));
    ASSERT_OK(hpf_file_update(job.context, in_folder("grown.h5"), NULL, &file));
    ASSERT_FAILS(hpf_file_write(file, "old", line, NULL), HPF_ERR_ARG, "already");
    ASSERT_OK(hpf_file_write(file, "group/new", line, NULL));
    ASSERT_OK(hpf_file_write_text(file, NULL, "state", "second"));
    assert_lists("old", NULL);
    ASSERT_OK(hpf_file_close(&file));
    assert_lists("group/new", "old");
    FILE *stream = job.rank == 0 ? fopen(in_folder("grown.xdmf"), "r") : NULL;
    if (stream) {
        description[fread(description, 1, sizeof description - 1, stream)] = '\0';
        fclose(stream);
    }
    ASSERT_ALL(job.rank != 0 ||
                   (strstr(description, ":/old") && strstr(description, ":/group/new") &&
                    strstr(description, "0.125")),
               "the .xdmf file is %s", description);
    remove_folder();
}
END_TEST

typedef struct {
    hpf_status status;
    const char *path;
} attempt;

static void *open_from_another_thread(void *argument)
{
    attempt *second = argument;
    hpf_file *file = NULL;

    second->status = hpf_file_open(job.context, second->path, &file);
    hpf_file_close(&file);
    return NULL;
}

/* The threads take turns, which MPICH allows at any level. */
START_TEST(hdf5_serves_one_thread_at_a_time)
{
    hpf_file *file = NULL;
    pthread_t thread;

    make_folder();
    attempt second = {.path = in_folder("threads.h5")};
    ASSERT_OK(hpf_file_create(job.context, second.path, NULL, &file));
    ASSERT_OK(hpf_file_close(&file));
    ASSERT_OK(hpf_file_open(job.context, second.path, &file));
    for (int turn = 0; turn < 2; turn++) {
        pthread_create(&thread, NULL, open_from_another_thread, &second);
        pthread_join(thread, NULL);
        ASSERT_ALL(second.status == (file ? HPF_ERR_STATE : HPF_SUCCESS), "status %d",
                   second.status);
        ASSERT_OK(hpf_file_close(&file));
    }
    remove_folder();
}
END_TEST
#define HDF5_TESTS                                                                                 \
    , additions_leave_the_file_as_it_is_until_they_are_whole, hdf5_serves_one_thread_at_a_time
#else
#define HDF5_TESTS
#endif

TEST_SUITE("file_parts", sections_of_stored_arrays_pass_as_in_an_assignment,
           a_bad_section_or_value_changes_nothing HDF5_TESTS)
