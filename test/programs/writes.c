/* writes FILE...: count and size the writes of a cube whose parts interleave in runs of 32 KiB, and
 * see that MPI gets its hints before the file exists. It stands in front of MPI and the C library.
 */
#include <hpfrt.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EDGE = 128, PLANES = 192, LARGE = 1 << 20 };

static struct {
    int64_t large_writes, large_bytes, small_writes, collective_bytes;
    int64_t hinted_creations, unhinted_opens;
} seen;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t at)
{
    seen.large_writes += bytes >= LARGE;
    seen.large_bytes += bytes >= LARGE ? (int64_t)bytes : 0;
    seen.small_writes += bytes < LARGE;
    return syscall(SYS_pwrite64, descriptor, data, bytes, at);
}

int MPI_File_write_at_all(MPI_File fh, MPI_Offset offset, const void *buf, int count,
                          MPI_Datatype datatype, MPI_Status *status)
{
    int size = 0;

    MPI_Type_size(datatype, &size);
    seen.collective_bytes += (int64_t)count * size;
    return PMPI_File_write_at_all(fh, offset, buf, count, datatype, status);
}

int MPI_File_open(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    char value[8] = "";
    int hinted = 0;

    if (info != MPI_INFO_NULL)
        MPI_Info_get(info, "striping_factor", sizeof value - 1, value, &hinted);
    seen.hinted_creations += hinted && amode & MPI_MODE_CREATE && access(filename, F_OK) != 0;
    seen.unhinted_opens += !hinted;
    return PMPI_File_open(comm, filename, amode, info, fh);
}

static void write_cube(hpf_context *context, const char *path, hpf_array *cube)
{
    hpf_series *series;
    hpf_file *file;

    if (strstr(path, ".nc")) {
        hpf_series_create(context, path, &series);
        hpf_series_axis(series, "x", EDGE, NULL);
        hpf_series_axis(series, "y", EDGE, NULL);
        hpf_series_axis(series, "z", PLANES, NULL);
        hpf_series_field(series, "cube", "x, y, z", NULL);
        hpf_series_write(series, 0, 1, &cube);
        hpf_series_close(&series);
    } else {
        hpf_file_create(context, path, NULL, &file);
        hpf_file_write(file, strstr(path, ".h5") ? "cube" : NULL, cube, NULL);
        hpf_file_close(&file);
    }
}

int main(int argc, char **argv)
{
    hpf_context *context;
    hpf_array *cube;
    hpf_map *map;
    MPI_Info info;

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    MPI_Info_create(&info);
    MPI_Info_set(info, "striping_factor", "8");
    hpf_file_hints(context, info);
    MPI_Info_free(&info);
    hpf_map_create(context, 3, (hpf_bounds[]){{1, EDGE}, {1, EDGE}, {1, PLANES}}, "(*, BLOCK, *)",
                   &map);
    hpf_array_create(map, HPF_DOUBLE, NULL, &cube);
    hpf_fill(cube, NULL, &(double){1});
    for (int a = 1; a < argc; a++) {
        const char *format = strrchr(argv[a], '.') + 1;
        memset(&seen, 0, sizeof seen);
        write_cube(context, argv[a], cube);
        hpf_reduce_scalars(context, 1,
                           &(hpf_scalars){.data = &seen,
                                          .count = sizeof seen / sizeof(int64_t),
                                          .type = HPF_INT64,
                                          .op = HPF_SUM});
#define SHOW(figure) printf("%s_" #figure " = %lld\n", format, (long long)seen.figure)
        if (hpf_context_rank(context) == 0) {
            SHOW(large_writes);
            SHOW(large_bytes);
            SHOW(small_writes);
            SHOW(collective_bytes);
            SHOW(hinted_creations);
            SHOW(unhinted_opens);
        }
    }
    hpf_finalize(&context);
    return MPI_Finalize();
}
