/* The stored format of a series, which docs/series.md describes. */
#include "io/series/layout.h"

#include "array/array.h"
#include "io/encoding.h"
#include "io/netcdf/file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define VERSION_ATTRIBUTE "hpfrt_series_version"
#define FORMAT_VERSION "1"

enum { BLOCK = 4096 };

/* Dimension 0 is the time. The coordinates of dimension d are variable d - 1. */
typedef struct {
    const hpfi_contents *contents;
    hpfi_netcdf_header header;
    hpfi_vector dims; /* hpfi_dimension, for each of those variables */
} layout;

static void free_layout(layout *made)
{
    hpfi_netcdf_free(&made->header);
    hpfi_vector_free(&made->dims);
}

/* Of the newest variable, or of the file before there is one. */
static hpf_status add_text(layout *made, const char *name, const char *text)
{
    const hpfi_netcdf_attribute attribute = {(int64_t)made->header.variables.count - 1, name,
                                             HPFI_NC_CHAR, (int64_t)strlen(text), text};
    return HPFI_PUSH(&made->header.attributes, &attribute);
}

static bool newest_has(const layout *made, const char *name)
{
    const hpfi_netcdf_variable *variables = made->header.variables.items;

    return hpfi_netcdf_find_attribute(&made->header, &variables[made->header.variables.count - 1],
                                      name);
}

/* With a `name`, only that one, and only if the newest variable lacks it. */
static hpf_status add_texts_of(layout *made, const char *owner, const char *name)
{
    const hpfi_text *texts = made->contents->texts.items;

    if (name && newest_has(made, name))
        return HPF_SUCCESS;
    for (size_t t = 0; t < made->contents->texts.count; t++)
        if (strcmp(texts[t].owner, owner) == 0 && (!name || strcmp(texts[t].name, name) == 0))
            HPFI_PASS(add_text(made, texts[t].name, texts[t].text));
    return HPF_SUCCESS;
}

static hpf_status add_variable(layout *made, const char *name, hpfi_netcdf_type type, int ndims,
                               const int64_t dim[])
{
    hpfi_netcdf_variable variable = {.name = name, .type = type, .ndims = ndims};

    variable.dim = hpfi_arena_copy(&made->header.arena, dim, (size_t)ndims * sizeof *dim);
    HPFI_PASS(variable.dim ? HPFI_PUSH(&made->header.variables, &variable) : HPF_ERR_NOMEM);
    return add_texts_of(made, name, NULL);
}

/* Give a dimension's number, and add it with its coordinates if it is new. */
static hpf_status use_dimension(layout *made, hpfi_dimension dim, int64_t *number)
{
    const hpfi_contents *contents = made->contents;
    const hpfi_dimension *dims = made->dims.items;
    const hpfi_netcdf_dimension added = {hpfi_dimension_name(contents, dim),
                                         hpfi_dimension_length(contents, dim)};

    for (*number = 1; *number <= (int64_t)made->dims.count; ++*number)
        if (dims[*number - 1].axis == dim.axis && dims[*number - 1].place == dim.place)
            return HPF_SUCCESS;
    HPFI_PASS(HPFI_PUSH(&made->dims, &dim));
    HPFI_PASS(HPFI_PUSH(&made->header.dimensions, &added));
    HPFI_PASS(add_variable(made, added.name, HPFI_NC_DOUBLE, 1, number));
    return add_texts_of(made, hpfi_axis_at(contents, dim.axis)->name[HPFI_CENTRES], "units");
}

static hpf_status add_dimensions(layout *made)
{
    const hpfi_contents *contents = made->contents;
    const hpfi_netcdf_dimension time = {HPFI_TIME, 0};
    int64_t number = 0;

    HPFI_PASS(HPFI_PUSH(&made->header.dimensions, &time));
    for (size_t a = 0; a < contents->axes.count; a++) {
        HPFI_PASS(use_dimension(made, (hpfi_dimension){a, HPFI_CENTRES}, &number));
        if (hpfi_axis_at(contents, a)->name[HPFI_ALL_FACES])
            HPFI_PASS(use_dimension(made, (hpfi_dimension){a, HPFI_ALL_FACES}, &number));
    }
    for (size_t f = 0; f < contents->fields.count; f++)
        for (int d = 0; d < hpfi_field_at(contents, f)->ndims; d++)
            HPFI_PASS(use_dimension(made, hpfi_field_at(contents, f)->dim[d], &number));
    return HPF_SUCCESS;
}

static hpf_status add_field(layout *made, const hpfi_field *field, const hpf_array *array)
{
    const hpf_type type = field->type ? field->type : array->element.type;
    int order[HPF_MAX_DIMS];
    int64_t listed[HPF_MAX_DIMS] = {0};
    bool first = true, last = true;

    hpfi_field_order(made->contents, field, order);
    for (int p = 0; p < field->ndims; p++) {
        HPFI_PASS(use_dimension(made, field->dim[order[p]], &listed[field->ndims - p]));
        first &= order[p] == p;
        last &= order[p] == field->ndims - 1 - p;
    }
    if (first && last)
        first = array->options.order == HPF_FIRST_FASTEST;
    HPFI_PASS(add_variable(made, field->name, hpfi_netcdf_type_of(type), field->ndims + 1, listed));
    if (hpfi_type_is_logical(type))
        HPFI_PASS(add_text(made, HPFI_NETCDF_DTYPE, "bool"));
    return add_text(made, HPFI_NETCDF_ORDER,
                    first  ? HPFI_NETCDF_FIRST
                    : last ? HPFI_NETCDF_LAST
                           : HPFI_NETCDF_MIXED);
}

/* The time comes last, so that a record never ends in padding. */
static hpf_status make_layout(layout *made, hpf_array *const arrays[])
{
    const hpfi_contents *contents = made->contents;
    const hpfi_scalar *scalars = contents->scalars.items;
    const int64_t time = 0;

    HPFI_PASS(add_text(made, VERSION_ATTRIBUTE, FORMAT_VERSION));
    HPFI_PASS(add_texts_of(made, "", NULL));
    HPFI_PASS(add_dimensions(made));
    for (size_t f = 0; f < contents->fields.count; f++)
        HPFI_PASS(add_field(made, hpfi_field_at(contents, f), arrays[f]));
    for (size_t s = 0; s < contents->scalars.count; s++)
        HPFI_PASS(add_variable(made, scalars[s].name, HPFI_NC_DOUBLE, 1, &time));
    HPFI_PASS(add_variable(made, HPFI_TIME, HPFI_NC_DOUBLE, 1, &time));
    /* By this a reader knows a time that has no units. */
    return newest_has(made, "axis") ? HPF_SUCCESS : add_text(made, "axis", "T");
}

static hpf_status write_coordinates(const hpfi_contents *contents, hpfi_dimension dim,
                                    int descriptor, int64_t start)
{
    const hpf_index length = hpfi_dimension_length(contents, dim);
    double values[BLOCK];

    for (hpf_index first = 0; first < length; first += BLOCK) {
        const hpf_index count = hpfi_min(BLOCK, length - first);
        for (hpf_index i = 0; i < count; i++)
            values[i] = hpfi_coordinate(contents, dim, first + i);
        hpfi_flip_doubles(values, count);
        HPFI_PASS(hpfi_write_at(descriptor, start + 8 * first, values, 8 * (size_t)count));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_series_lay_out(const hpfi_contents *contents, hpf_array *const arrays[],
                               int descriptor)
{
    layout made = {.contents = contents};
    hpfi_vector bytes = {0};
    hpf_status status;

    HPFI_TRY(make_layout(&made, arrays));
    HPFI_TRY(hpfi_netcdf_print(&made.header, &bytes));
    const hpfi_netcdf_variable *variables = made.header.variables.items;
    HPFI_TRY(hpfi_reserve_room(descriptor, 0, variables[made.dims.count].start));
    HPFI_TRY(hpfi_write_at(descriptor, 0, bytes.items, bytes.count));
    for (size_t v = 0; v < made.dims.count; v++)
        HPFI_TRY(write_coordinates(contents, ((const hpfi_dimension *)made.dims.items)[v],
                                   descriptor, variables[v].start));
done:
    hpfi_vector_free(&bytes);
    free_layout(&made);
    return status;
}

hpf_status hpfi_series_check_version(const hpfi_netcdf_header *header)
{
    const char *version = hpfi_netcdf_text(header, NULL, VERSION_ATTRIBUTE);
    const hpfi_netcdf_variable *time = hpfi_netcdf_find(header, HPFI_TIME);

    if (*version && strcmp(version, FORMAT_VERSION) != 0)
        return HPFI_FAIL(HPF_ERR_IO,
                         "it is a series of version %.20s; this library knows " FORMAT_VERSION,
                         version);
    if (!*version || !time || !time->in_records || time->ndims != 1 || time->type != HPFI_NC_DOUBLE)
        return HPFI_FAIL(HPF_ERR_IO, "it is not a series that this library wrote");
    return HPF_SUCCESS;
}

static hpf_status check_variable(const hpfi_netcdf_header *ours, const hpfi_netcdf_variable *wanted,
                                 const hpfi_netcdf_header *theirs,
                                 const hpfi_netcdf_variable *found)
{
    if (!found)
        return HPFI_FAIL(HPF_ERR_SHAPE, "it has no '%s'", wanted->name);
    if (found->type != wanted->type || found->ndims != wanted->ndims ||
        strcmp(hpfi_netcdf_text(theirs, found, HPFI_NETCDF_DTYPE),
               hpfi_netcdf_text(ours, wanted, HPFI_NETCDF_DTYPE)) != 0)
        return HPFI_FAIL(HPF_ERR_SHAPE, "its '%s' has another %s", wanted->name,
                         found->ndims == wanted->ndims ? "type" : "number of dimensions");
    for (int64_t d = 0; d < wanted->ndims; d++) {
        const hpfi_netcdf_dimension *a = hpfi_netcdf_dimension_of(theirs, found, d);
        const hpfi_netcdf_dimension *b = hpfi_netcdf_dimension_of(ours, wanted, d);
        if (strcmp(a->name, b->name) != 0 || a->length != b->length)
            return HPFI_FAIL(HPF_ERR_SHAPE, "its '%s' has %s = %" PRId64 ", not %s = %" PRId64,
                             wanted->name, a->name, a->length, b->name, b->length);
    }
    const char *was = hpfi_netcdf_text(theirs, found, "units");
    const char *is = hpfi_netcdf_text(ours, wanted, "units");
    if (*is && *was && strcmp(was, is) != 0)
        return HPFI_FAIL(HPF_ERR_SHAPE, "its '%s' is in '%.80s', not '%.80s'", wanted->name, was,
                         is);
    return HPF_SUCCESS;
}

/* Another build of the program may round them differently. */
static hpf_status check_coordinates(const hpfi_contents *contents, hpfi_dimension dim,
                                    int descriptor, int64_t start)
{
    const hpf_index length = hpfi_dimension_length(contents, dim);
    const double tolerance = 1e-12 * fmax(fabs(hpfi_coordinate(contents, dim, 0)),
                                          fabs(hpfi_coordinate(contents, dim, length - 1)));
    double values[BLOCK];

    for (hpf_index first = 0; first < length; first += BLOCK) {
        const hpf_index count = hpfi_min(BLOCK, length - first);
        HPFI_PASS(hpfi_read_at(descriptor, start + 8 * first, values, 8 * (size_t)count));
        hpfi_flip_doubles(values, count);
        for (hpf_index i = 0; i < count; i++) {
            const double wanted = hpfi_coordinate(contents, dim, first + i);
            if (!(fabs(values[i] - wanted) <= tolerance))
                return HPFI_FAIL(HPF_ERR_SHAPE, "its '%s' has the coordinate %.15g, not %.15g",
                                 hpfi_dimension_name(contents, dim), values[i], wanted);
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_series_check_layout(const hpfi_contents *contents, hpf_array *const arrays[],
                                    const hpfi_netcdf_header *found, int descriptor)
{
    const hpfi_netcdf_variable *theirs = found->variables.items;
    layout made = {.contents = contents};
    hpf_status status;

    HPFI_TRY(make_layout(&made, arrays));
    for (size_t v = 0; v < made.header.variables.count; v++) {
        const hpfi_netcdf_variable *wanted =
            (hpfi_netcdf_variable *)made.header.variables.items + v;
        const hpfi_netcdf_variable *twin = hpfi_netcdf_find(found, wanted->name);
        HPFI_TRY(check_variable(&made.header, wanted, found, twin));
        if (v < made.dims.count)
            HPFI_TRY(check_coordinates(contents, ((const hpfi_dimension *)made.dims.items)[v],
                                       descriptor, twin->start));
    }
    for (size_t v = 0; v < found->variables.count; v++)
        if (theirs[v].in_records && !hpfi_netcdf_find(&made.header, theirs[v].name))
            HPFI_TRY(HPFI_FAIL(HPF_ERR_SHAPE, "its records also have '%s'", theirs[v].name));
done:
    free_layout(&made);
    return status == HPF_ERR_SHAPE
               ? HPFI_FAIL(status, "it is not the series that was described: %s", hpfi_message())
               : status;
}
