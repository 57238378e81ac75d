/* The .xdmf file by which ParaView opens an HDF5 file. */
#include "io/xdmf.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *name;
    hpf_stored_array stored;
    hpf_index cells[3]; /* fastest first */
} picture;

hpf_status hpfi_xdmf_note(hpfi_file *file, const char *name)
{
    const hpf_stored_array *stored = &file->stored;
    picture noted = {.stored = *stored, .cells = {1, 1, 1}};

    if (!name || file->options.no_xdmf || stored->ndims > 3 || !hpfi_type_is_ordered(stored->type))
        return HPF_SUCCESS;
    for (int position = 0; position < stored->ndims; position++)
        noted.cells[position] = stored->extent[hpfi_stored_dim_by_speed(stored, position)];
    if (noted.cells[0] * noted.cells[1] * noted.cells[2] == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_concatenate(name + (name[0] == '/'), "", &noted.name));
    const hpf_status status = HPFI_PUSH(&file->xdmf_arrays, &noted);
    if (status != HPF_SUCCESS)
        free(noted.name);
    return status;
}

void hpfi_xdmf_forget(hpfi_file *file)
{
    for (size_t p = 0; p < file->xdmf_arrays.count; p++)
        free(((picture *)file->xdmf_arrays.items)[p].name);
    hpfi_vector_free(&file->xdmf_arrays);
}

static void print_text(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (strchr("<>&\"'\t\n\r", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c < ' ' ? '?' : *c, out);
}

static void print_array(FILE *out, const char *heavy, const picture *array)
{
    const hpf_stored_array *stored = &array->stored;

    fputs("      <Attribute Center=\"Cell\" AttributeType=\"Scalar\" Name=\"", out);
    print_text(out, array->name);
    fprintf(out,
            "\">\n        <DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%zu\" "
            "Dimensions=\"%" PRId64 " %" PRId64 " %" PRId64 "\">",
            stored->type == HPF_INT8             ? "Char"
            : hpfi_type_is_integer(stored->type) ? "Int"
                                                 : "Float",
            stored->element_size, array->cells[2], array->cells[1], array->cells[0]);
    print_text(out, heavy);
    fputs(":/", out);
    print_text(out, array->name);
    fputs("</DataItem>\n      </Attribute>\n", out);
}

static void print_mesh(FILE *out, const hpf_file_options *options, const hpf_index cells[3])
{
    fprintf(out,
            "    <Grid Name=\"%" PRId64 "x%" PRId64 "x%" PRId64 "\" GridType=\"Uniform\">\n"
            "      <Topology TopologyType=\"3DCoRectMesh\" Dimensions=\"%" PRId64 " %" PRId64
            " %" PRId64 "\"/>\n      <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n",
            cells[0], cells[1], cells[2], cells[2] + 1, cells[1] + 1, cells[0] + 1);
    for (int item = 0; item < 2; item++) {
        /* Without a NumberType, the Xdmf 3 reader ignores the precision. */
        fputs("        <DataItem Format=\"XML\" NumberType=\"Float\" Precision=\"8\"", out);
        fputs(" Dimensions=\"3\">", out);
        for (int d = 2; d >= 0; d--) {
            const double spacing = options->spacing[d] == 0 ? 1 : options->spacing[d];
            fprintf(out, "%.17g%s", item ? spacing : options->origin[d], d ? " " : "</DataItem>\n");
        }
    }
    fputs("      </Geometry>\n", out);
}

static bool share_mesh(const picture *a, const picture *b)
{
    return memcmp(a->cells, b->cells, sizeof a->cells) == 0;
}

/* One grid for each shape. */
static void print_all(FILE *out, const hpfi_file *file, const char *heavy)
{
    const picture *arrays = file->xdmf_arrays.items, *end = arrays + file->xdmf_arrays.count;

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n  <Domain>\n", out);
    for (const picture *array = arrays; array < end; array++) {
        const picture *first = arrays;
        while (!share_mesh(first, array))
            first++;
        if (first != array)
            continue;
        print_mesh(out, &file->options, array->cells);
        for (const picture *other = array; other < end; other++)
            if (share_mesh(other, array))
                print_array(out, heavy, other);
        fputs("    </Grid>\n", out);
    }
    fputs("  </Domain>\n</Xdmf>\n", out);
}

hpf_status hpfi_xdmf_write(const hpfi_file *file)
{
    const char *slash = strrchr(file->path, '/'), *heavy = slash ? slash + 1 : file->path;
    const char *dot = strrchr(heavy, '.');
    const bool has_extension = dot && (strcmp(dot, ".h5") == 0 || strcmp(dot, ".hdf5") == 0);
    char *path = NULL, *text = NULL;
    size_t bytes = 0;
    hpf_status status = HPFI_FAIL(HPF_ERR_NOMEM, "out of memory");
    /* The caller's locale may write a decimal comma. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    FILE *out = plain ? open_memstream(&text, &bytes) : NULL;

    if (out) {
        const locale_t callers = uselocale(plain);
        print_all(out, file, heavy);
        uselocale(callers);
        status = fclose(out) == 0 ? hpfi_concatenate(file->path, ".xdmf", &path) : status;
    }
    if (path && has_extension)
        memcpy(path + (dot - file->path), ".xdmf", sizeof ".xdmf");
    if (path)
        status = hpfi_replace_with(path, text, bytes);
    if (plain)
        freelocale(plain);
    free(path);
    free(text);
    return status == HPF_SUCCESS
               ? status
               : HPFI_FAIL(status, "it was written, but its .xdmf file was not: %s",
                           hpfi_message());
}
