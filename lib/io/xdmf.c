/* The .xdmf file by which ParaView opens an HDF5 file. */
#include "io/xdmf.h"

#include "comm/collective.h"
#include "io/file.h"

#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char *name;
    hpf_stored_array stored;
    hpf_index cells[3]; /* fastest first */
} picture;

hpf_status hpfi_xdmf_note(hpfi_file *file, const char *name)
{
    const hpf_stored_array *stored = &file->stored;
    picture noted = {.stored = *stored, .cells = {1, 1, 1}};

    if (!name || file->options.no_xdmf || stored->ndims > 3 || stored->needs_convert ||
        !hpfi_type_is_ordered(stored->type))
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

static hpf_status note_old_arrays(hpfi_file *file)
{
    hpf_status status = file->format->list(file);

    for (size_t n = 0; n < file->names.count && status == HPF_SUCCESS; n++) {
        const char *name = ((char **)file->names.items)[n];
        if (file->format->find(file, name) == HPF_SUCCESS)
            status = hpfi_xdmf_note(file, name);
    }
    hpfi_file_forget_names(file);
    return status;
}

hpf_status hpfi_xdmf_begin(hpfi_file *file)
{
    hpf_file_options *options = &file->options;
    double mesh[2][3];
    const hpfi_attribute attribute = {NULL, "xdmf_mesh", false, HPF_DOUBLE, 6, mesh};
    bool given = false;

    if (options->no_xdmf)
        return HPF_SUCCESS;
    memcpy(mesh[0], options->origin, sizeof mesh[0]);
    memcpy(mesh[1], options->spacing, sizeof mesh[1]);
    HPFI_PASS(hpfi_broadcast(file->group, mesh, sizeof mesh, 0));
    for (int d = 0; d < 3; d++)
        given |= mesh[0][d] != 0 || mesh[1][d] != 0;
    if (given || !file->is_copy) {
        HPFI_PASS(hpfi_file_attribute(file, true, &attribute));
    } else {
        /* Without the mesh, a new description would be worse than the old one. */
        file->writing = false;
        options->no_xdmf = file->format->attribute(file, &attribute) != HPF_SUCCESS;
        file->writing = true;
        memcpy(options->origin, mesh[0], sizeof mesh[0]);
        memcpy(options->spacing, mesh[1], sizeof mesh[1]);
    }
    return hpfi_agree(file->group,
                      file->is_copy && !options->no_xdmf ? note_old_arrays(file) : HPF_SUCCESS);
}

void hpfi_xdmf_forget(hpfi_file *file)
{
    for (size_t p = 0; p < file->xdmf_arrays.count; p++)
        free(((picture *)file->xdmf_arrays.items)[p].name);
    hpfi_vector_free(&file->xdmf_arrays);
}

void hpfi_xdmf_print_text(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (strchr("<>&\"'\t\n\r", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c < ' ' ? '?' : *c, out);
}

void hpfi_xdmf_print_type(FILE *out, bool is_real, size_t size)
{
    fprintf(out, "NumberType=\"%s\" Precision=\"%zu\"",
            is_real     ? "Float"
            : size == 1 ? "Char"
                        : "Int",
            size);
}

hpf_status hpfi_xdmf_text(void (*print)(FILE *out, const void *argument), const void *argument,
                          char **text, size_t *bytes)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    FILE *out = plain ? open_memstream(text, bytes) : NULL;
    bool whole = false;

    if (out) {
        const locale_t callers = uselocale(plain);
        print(out, argument);
        uselocale(callers);
        whole = !ferror(out);
        whole &= fclose(out) == 0;
    }
    if (plain)
        freelocale(plain);
    return whole && *text ? HPF_SUCCESS : HPFI_FAIL(HPF_ERR_NOMEM, "out of memory");
}

static void print_array(FILE *out, const char *heavy, const picture *array)
{
    fputs("      <Attribute Center=\"Cell\" AttributeType=\"Scalar\" Name=\"", out);
    hpfi_xdmf_print_text(out, array->name);
    fputs("\">\n        <DataItem Format=\"HDF\" ", out);
    hpfi_xdmf_print_type(out, hpfi_type_is_real(array->stored.type), array->stored.element_size);
    fprintf(out, " Dimensions=\"%" PRId64 " %" PRId64 " %" PRId64 "\">", array->cells[2],
            array->cells[1], array->cells[0]);
    hpfi_xdmf_print_text(out, heavy);
    fputs(":/", out);
    hpfi_xdmf_print_text(out, array->name);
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

typedef struct {
    const hpfi_file *file;
    const char *heavy; /* the name by which the reader opens it */
} description;

/* One grid for each shape. */
static void print_all(FILE *out, const void *argument)
{
    const hpfi_file *file = ((const description *)argument)->file;
    const char *heavy = ((const description *)argument)->heavy;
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

/* XDMF ends a file's name at a colon, so such a file is reached through a link without one. */
static hpf_status link_without_colons(const char *path, const char *name, char **link)
{
    char *made = NULL, old[NAME_MAX + 1] = "";

    HPFI_PASS(HPFI_ALLOC(made, strlen(path) + 2 * strlen(name) + 1));
    *link = made;
    made = mempcpy(made, path, (size_t)(name - path));
    for (const char *c = name; *c; c++)
        made = *c == ':' ? stpcpy(made, "%3A") : mempcpy(made, c, 1);
    if (readlink(*link, old, sizeof old - 1) > 0 && strcmp(old, name) == 0)
        return HPF_SUCCESS;
    return symlink(name, *link) == 0 ? HPF_SUCCESS
                                     : hpfi_system_failure("link to it by a name without a colon");
}

hpf_status hpfi_xdmf_write(const hpfi_file *file)
{
    const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
    const char *dot = strrchr(name, '.');
    char *path = NULL, *link = NULL, *text = NULL;
    size_t bytes = 0;
    hpf_status status;

    if (strchr(name, ':'))
        HPFI_TRY(link_without_colons(file->path, name, &link));
    const description subject = {file, link ? link + (name - file->path) : name};
    HPFI_TRY(hpfi_xdmf_text(print_all, &subject, &text, &bytes));
    HPFI_TRY(hpfi_concatenate(file->path, ".xdmf", &path));
    if (dot && (strcmp(dot, ".h5") == 0 || strcmp(dot, ".hdf5") == 0))
        memcpy(path + (dot - file->path), ".xdmf", sizeof ".xdmf");
    status = hpfi_replace_with(path, text, bytes);
done:
    free(path);
    free(link);
    free(text);
    return status == HPF_SUCCESS
               ? status
               : HPFI_FAIL(status, "it was written, but its .xdmf file was not: %s",
                           hpfi_message());
}
