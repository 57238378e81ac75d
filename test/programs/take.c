/* take LIST: read stored arrays with `convert`, for foreign.py. Each line of LIST has a path, a
 * name, an element type, a distribution, a path to save to, and a range of the stored array for
 * each dimension. Each gives a line with the bytes that all ranks read from files, or with the
 * error. The name "?" lists the file, and "@NAME" prints that attribute of the file as two
 * integers. */
#include <hpfrt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hpf_context *context;
static FILE *out;

static int64_t bytes_read(void)
{
    FILE *counts = fopen("/proc/self/io", "r");
    char line[64] = "";

    if (counts && !fgets(line, sizeof line, counts))
        line[0] = '\0';
    if (counts)
        fclose(counts);
    int64_t bytes = strtoll(line + strlen("rchar:"), NULL, 10);
    hpf_reduce_scalars(
        context, 1, &(hpf_scalars){.data = &bytes, .count = 1, .type = HPF_INT64, .op = HPF_SUM});
    return bytes;
}

static hpf_index next_number(void)
{
    return strtoll(strtok(NULL, " \n"), NULL, 10);
}

static hpf_status take_array(hpf_file *file, const char *name)
{
    const hpf_type type = (hpf_type)next_number();
    const char *distribution = strtok(NULL, " "), *copy = strtok(NULL, " ");
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_range from[HPF_MAX_DIMS];
    hpf_stored_array stored;
    hpf_array *array;
    hpf_map *map;
    hpf_status status = hpf_file_inquire(file, name, &stored);

    if (status != HPF_SUCCESS)
        return status;
    for (int d = 0; d < stored.ndims; d++) {
        from[d].lo = next_number();
        from[d].hi = next_number();
        from[d].step = next_number();
        bounds[d] = (hpf_bounds){0, (from[d].hi - from[d].lo) / from[d].step};
    }
    hpf_map_create(context, stored.ndims, bounds, distribution, &map);
    hpf_array_create(map, type, &(hpf_array_options){.order = HPF_LAST_FASTEST}, &array);
    const int64_t before = bytes_read();
    status =
        hpf_file_read(array, NULL, file, name, &(hpf_read_options){.convert = true, .from = from});
    if (status != HPF_SUCCESS)
        return status;
    fprintf(out, "%lld", (long long)(bytes_read() - before));
    return hpf_save(copy, array, NULL);
}

static hpf_status take(hpf_file *file, const char *name)
{
    hpf_index count = 0;
    int16_t pair[2];

    if (name[0] != '?' && name[0] != '@')
        return take_array(file, strcmp(name, "-") == 0 ? NULL : name);
    const hpf_status status =
        name[0] == '?' ? hpf_file_list(file, &count)
                       : hpf_file_read_attribute(file, NULL, name + 1, HPF_INT16, 2, pair);
    for (hpf_index n = 0; n < count; n++)
        fprintf(out, "%s ", hpf_file_listed(file, n));
    if (name[0] == '@' && status == HPF_SUCCESS)
        fprintf(out, "%d %d", pair[0], pair[1]);
    return status;
}

int main(int argc, char **argv)
{
    FILE *list = fopen(argv[1], "r");
    char line[8192];

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &context);
    out = hpf_context_rank(context) == 0 ? stdout : fopen("/dev/null", "w");
    while (list && fgets(line, sizeof line, list)) {
        hpf_file *file;
        if (hpf_file_open(context, strtok(line, " "), &file) != HPF_SUCCESS ||
            take(file, strtok(NULL, " \n")) != HPF_SUCCESS)
            fputs(hpf_last_error(), out);
        fputc('\n', out);
        hpf_file_close(&file);
    }
    if (list)
        fclose(list);
    hpf_finalize(&context);
    return MPI_Finalize();
}
