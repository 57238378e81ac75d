/* recopy FROM TO NAME...: read each array into a cyclic map in the other storage order, and write
 * it again. Files are FROM and TO, or with "{}" in them one .npy file per name. A TO with
 * "deflated" in it is compressed. */
#include <hpfrt.h>
#include <stdio.h>
#include <string.h>

static hpf_array *read_array(hpf_context *context, hpf_file *file, const char *name)
{
    hpf_distribution distribution = {0};
    hpf_bounds bounds[HPF_MAX_DIMS] = {{0}};
    hpf_stored_array stored;
    hpf_array *array;
    hpf_map *map;

    hpf_file_inquire(file, name, &stored);
    for (int d = 0; d < stored.ndims; d++)
        bounds[d].hi = stored.extent[d] - 1;
    distribution.dim[0].format = HPF_CYCLIC;
    hpf_map_create_struct(context, stored.ndims ? stored.ndims : 1, bounds, &distribution, &map);
    const hpf_array_options options = {.order = !stored.order, .element_size = stored.element_size};
    hpf_array_create(map, stored.type, &options, &array);
    hpf_file_read(array, NULL, file, name, &(hpf_read_options){.stored_order = &stored.order});
    return array;
}

static const char *path_of(const char *pattern, const char *name)
{
    static char path[4096];
    const char *gap = strstr(pattern, "{}");

    snprintf(path, sizeof path, "%.*s%s%s", (int)(gap - pattern), pattern, name, gap + 2);
    return path;
}

int main(int argc, char **argv)
{
    hpf_context *context;
    hpf_file *in, *out;

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    if (strstr(argv[1], "{}")) {
        for (int n = 3; n < argc; n++) {
            hpf_file_open(context, path_of(argv[1], argv[n]), &in);
            hpf_save(path_of(argv[2], argv[n]), read_array(context, in, NULL), NULL);
            hpf_file_close(&in);
        }
    } else {
        char title[64];
        hpf_file_open(context, argv[1], &in);
        hpf_file_create(context, argv[2],
                        &(hpf_file_options){.compression = strstr(argv[2], "deflated") != NULL},
                        &out);
        for (int n = 3; n < argc; n++)
            hpf_file_write(out, argv[n], read_array(context, in, argv[n]), NULL);
        hpf_file_read_text(in, NULL, "title", sizeof title, title);
        hpf_file_write_text(out, NULL, "title", title);
        hpf_file_close(&out);
    }
    hpf_finalize(&context);
    return MPI_Finalize();
}
