/* HDF5 files that other programs wrote, and file systems without locks. */
#include "parallel/job.h"

#ifdef HAVE_HDF5
#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_ELEMENTS = 64, KERNELS_ENOTSUPP = 524 };

static char path[64];
static int flock_failure;

/* Stands in front of the C library's, for HDF5 too. */
int flock(int fd, int operation)
{
    errno = flock_failure;
    return flock_failure ? -1 : (int)syscall(SYS_flock, fd, operation);
}

static void remove_file(void)
{
    flock_failure = 0;
    job_sum(0);
    if (job.rank == 0)
        unlink(path);
}

static void name_file(void)
{
    snprintf(path, sizeof path, "test-foreign-%ld.h5", (long)job_sum(job.rank ? 0 : getpid()));
    job.clean_up = remove_file;
}

/* A dataset "u" with these listed dimensions, whose elements count from 0 as they lie. */
static void write_dataset(int ndims, const hsize_t listed[])
{
    int64_t values[MOST_ELEMENTS];
    bool written = true;

    name_file();
    for (int n = 0; n < MOST_ELEMENTS; n++)
        values[n] = n;
    if (job.rank == 0) {
        const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        const hid_t space = H5Screate_simple(ndims, listed, NULL);
        const hid_t dataset =
            H5Dcreate2(file, "u", H5T_NATIVE_INT64, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        written = H5Dwrite(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0 &&
                  H5Dclose(dataset) >= 0 && H5Sclose(space) >= 0 && H5Fclose(file) >= 0;
    }
    ASSERT_ALL(written, "HDF5 failed");
}

static hpf_array *make_array(const hpf_index n[3], hpf_order order)
{
    hpf_map *map = NULL;
    hpf_array *array = NULL;

    ASSERT_OK(hpf_map_create(job.context, 3,
                             (hpf_bounds[]){{0, n[0] - 1}, {0, n[1] - 1}, {0, n[2] - 1}},
                             "(*, *, BLOCK)", &map));
    ASSERT_OK(hpf_array_create(map, HPF_INT64, &(hpf_array_options){.order = order}, &array));
    return array;
}

static hpf_status read_dataset(hpf_array *array, const hpf_order *stored_order)
{
    hpf_file *file = NULL;

    ASSERT_OK(hpf_file_open(job.context, path, &file));
    const hpf_status status =
        hpf_file_read(array, NULL, file, "u", &(hpf_read_options){.stored_order = stored_order});
    ASSERT_OK(hpf_file_close(&file));
    return status;
}

/* The elements must count from 0 with this index fastest. */
static void assert_counts(hpf_array *array, const hpf_index n[3], hpf_order order)
{
    const hpf_view view = hpf_array_view(array);
    int wrong = 0;

    for (hpf_index k = 0; k < view.count[2]; k++)
        for (hpf_index j = 0; j < view.count[1]; j++)
            for (hpf_index i = 0; i < view.count[0]; i++) {
                const hpf_index global = view.first[2] + k;
                const int64_t *cell = view.data;
                wrong += cell[i * view.stride[0] + j * view.stride[1] + k * view.stride[2]] !=
                         (order == HPF_FIRST_FASTEST ? i + n[0] * (j + n[1] * global)
                                                     : global + n[2] * (j + n[1] * i));
            }
    ASSERT_ALL(wrong == 0, "%d elements are wrong", wrong);
}

static void assert_reads(const hpf_index n[3], hpf_order of_array, const hpf_order *option,
                         hpf_order expected)
{
    hpf_array *array = make_array(n, of_array);

    ASSERT_OK(read_dataset(array, option));
    assert_counts(array, n, expected);
}

static const hpf_order fortran = HPF_FIRST_FASTEST, c = HPF_LAST_FASTEST;

START_TEST(a_dataset_is_read_the_way_it_fits)
{
    const hpf_index listed[] = {5, 4, 3}, reversed[] = {3, 4, 5};

    write_dataset(3, (hsize_t[]){5, 4, 3});
    assert_reads(reversed, fortran, NULL, fortran);
    assert_reads(listed, fortran, NULL, c);
    assert_reads(listed, c, NULL, c);
    assert_reads(reversed, c, &fortran, fortran);
    ASSERT_FAILS(read_dataset(make_array(reversed, c), NULL), HPF_ERR_SHAPE, "(5, 4, 3)");
    ASSERT_FAILS(read_dataset(make_array(reversed, fortran), &c), HPF_ERR_SHAPE, "(5, 4, 3)");
    write_dataset(2, (hsize_t[]){1, 9});
    assert_reads((hpf_index[]){1, 1, 9}, fortran, NULL, fortran);
}
END_TEST

START_TEST(a_dataset_that_fits_both_ways_needs_the_option)
{
    const hpf_index shapes[][3] = {{4, 4, 4}, {3, 5, 3}, {6, 1, 6}};

    for (int s = 0; s < COUNT_OF(shapes); s++) {
        const hpf_index *n = shapes[s];
        write_dataset(3, (hsize_t[]){(hsize_t)n[0], (hsize_t)n[1], (hsize_t)n[2]});
        ASSERT_FAILS(read_dataset(make_array(n, fortran), NULL), HPF_ERR_ARG, "`stored_order`");
        assert_reads(n, fortran, &fortran, fortran);
        assert_reads(n, fortran, &c, c);
        assert_reads(n, c, NULL, c);
        if (job.size > 1)
            ASSERT_FAILS(read_dataset(make_array(n, c), job.rank ? &c : &fortran), HPF_ERR_MISMATCH,
                         "orders");
    }
}
END_TEST

START_TEST(our_own_cube_needs_neither_the_option_nor_locks)
{
    const hpf_index n[] = {4, 4, 4};
    hpf_array *cube = make_array(n, c);
    hpf_file *file = NULL;

    write_dataset(3, (hsize_t[]){4, 4, 4});
    ASSERT_OK(read_dataset(cube, NULL));
    flock_failure = KERNELS_ENOTSUPP;
    ASSERT_OK(hpf_file_create(job.context, path, &(hpf_file_options){.no_xdmf = true}, &file));
    ASSERT_OK(hpf_file_write(file, "u", cube, NULL));
    ASSERT_OK(hpf_file_close(&file));
    assert_reads(n, fortran, NULL, c);
    flock_failure = ENOLCK;
    assert_reads(n, fortran, &fortran, c);
    flock_failure = EWOULDBLOCK;
    if (!getenv("HDF5_USE_FILE_LOCKING"))
        ASSERT_FAILS(hpf_file_open(job.context, path, &file), HPF_ERR_IO, "lock");
}
END_TEST

TEST_SUITE("foreign_hdf5", a_dataset_is_read_the_way_it_fits,
           a_dataset_that_fits_both_ways_needs_the_option,
           our_own_cube_needs_neither_the_option_nor_locks)
#endif
