/* What the suites on files share. */
#include "parallel/folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 128 };
static char folder[PATH_SIZE];

const char *in_folder(const char *name)
{
    static char path[2 * PATH_SIZE + sizeof((struct dirent *)0)->d_name];

    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void make_folder(void)
{
    snprintf(folder, sizeof folder, "test-files-XXXXXX");
    ASSERT_ALL(job.rank != 0 || mkdtemp(folder), "no folder");
    ASSERT_OK(hpf_broadcast(job.context, folder, sizeof folder, 0));
}

void remove_folder(void)
{
    int partial = 0;

    job_sum(0);
    DIR *listing = job.rank == 0 ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        partial += strstr(entry->d_name, ".partial") != NULL;
        unlink(in_folder(entry->d_name));
    }
    if (listing) {
        closedir(listing);
        rmdir(folder);
    }
    ASSERT_ALL(partial == 0, "%d partial files", partial);
}

hpf_array *array_on(int ndims, const hpf_bounds bounds[], const char *text, hpf_order order)
{
    hpf_map *map = NULL;
    hpf_array *array = NULL;

    ASSERT_OK(hpf_map_create(job.context, ndims, bounds, text, &map));
    ASSERT_OK(hpf_array_create(map, HPF_INT64, &(hpf_array_options){.order = order}, &array));
    return array;
}

void count_up(hpf_array *array, hpf_index count, int64_t factor)
{
    int64_t *values = malloc((size_t)(count + 1) * sizeof *values);

    for (hpf_index n = 0; n < count; n++)
        values[n] = factor * (n + 1);
    const hpf_status status = hpf_split(array, NULL, values, HPF_EVERY_RANK, NULL);
    free(values);
    ASSERT_OK(status);
}

void assert_equal(const hpf_array *a, const hpf_array *b, hpf_index count)
{
    int64_t *values = calloc((size_t)(2 * count + 1), sizeof *values);
    const bool equal = hpf_join(values, HPF_EVERY_RANK, a, NULL, NULL) == HPF_SUCCESS &&
                       hpf_join(values + count, HPF_EVERY_RANK, b, NULL, NULL) == HPF_SUCCESS &&
                       memcmp(values, values + count, (size_t)count * sizeof *values) == 0;

    free(values);
    ASSERT_ALL(equal, "the arrays differ");
}

void write_in_pieces_of(const char *bytes)
{
    MPI_Info info;

    if (job.size > 3)
        return;
    MPI_Info_create(&info);
    MPI_Info_set(info, "cb_buffer_size", bytes);
    const hpf_status status = hpf_file_hints(job.context, info);
    MPI_Info_free(&info);
    ASSERT_OK(status);
}
