/* Checking and keeping the description of a series. */
#include "io/series/contents.h"

#include "base/key.h"
#include "io/netcdf/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 200, LONGEST_TEXT = 60000, MOST_AXES = 64, MOST_ITEMS = 1000 };
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define SEPARATORS ", \t"

hpfi_addition hpfi_addition_begin(hpfi_contents *contents)
{
    return (hpfi_addition){contents,
                           contents->axes.count,
                           contents->fields.count,
                           contents->vectors.count,
                           contents->scalars.count,
                           contents->texts.count,
                           0};
}

void hpfi_addition_undo(const hpfi_addition *addition)
{
    hpfi_contents *contents = addition->contents;

    contents->axes.count = addition->axes;
    contents->fields.count = addition->fields;
    contents->vectors.count = addition->vectors;
    contents->scalars.count = addition->scalars;
    contents->texts.count = addition->texts;
}

void hpfi_contents_free(hpfi_contents *contents)
{
    hpfi_vector_free(&contents->axes);
    hpfi_vector_free(&contents->fields);
    hpfi_vector_free(&contents->vectors);
    hpfi_vector_free(&contents->scalars);
    hpfi_vector_free(&contents->texts);
    hpfi_arena_free(&contents->arena);
}

static const void *keep(hpfi_addition *addition, const void *data, size_t bytes)
{
    addition->hash = hpfi_hash_bytes(addition->hash, data, bytes);
    return hpfi_arena_copy(&addition->contents->arena, data, bytes);
}

static hpf_status keep_text(hpfi_addition *addition, const char *text, const char **kept)
{
    *kept = keep(addition, text, strlen(text) + 1);
    return *kept ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

static bool is_called(const char *name, const char *word, size_t length)
{
    return name && strncmp(name, word, length) == 0 && !name[length];
}

static bool find_dimension(const hpfi_contents *contents, const char *word, size_t length,
                           hpfi_dimension *dim)
{
    for (dim->axis = 0; dim->axis < contents->axes.count; dim->axis++)
        for (dim->place = 0; dim->place < HPFI_PLACES; dim->place++)
            if (is_called(hpfi_dimension_name(contents, *dim), word, length))
                return true;
    return false;
}

static bool find_field(const hpfi_contents *contents, const char *word, size_t length,
                       size_t *number)
{
    for (*number = 0; *number < contents->fields.count; ++*number)
        if (is_called(hpfi_field_at(contents, *number)->name, word, length))
            return true;
    return false;
}

hpfi_scalar *hpfi_find_scalar(const hpfi_contents *contents, const char *name)
{
    hpfi_scalar *scalars = contents->scalars.items;

    for (size_t s = 0; name && s < contents->scalars.count; s++)
        if (strcmp(scalars[s].name, name) == 0)
            return &scalars[s];
    return NULL;
}

static bool is_variable(const hpfi_contents *contents, const char *name)
{
    return strcmp(name, HPFI_TIME) == 0 || hpfi_find_scalar(contents, name) ||
           find_dimension(contents, name, strlen(name), &(hpfi_dimension){0}) ||
           find_field(contents, name, strlen(name), &(size_t){0});
}

static hpf_status check_name(const char *name)
{
    if (!name || strnlen(name, LONGEST_NAME + 1) > LONGEST_NAME || strspn(name, LETTERS) == 0 ||
        name[strspn(name, LETTERS "0123456789_-.+@")])
        return HPFI_FAIL(HPF_ERR_ARG,
                         "'%.220s' is not a name: a letter, and then up to %d letters, digits and "
                         "_ - . + @",
                         name ? name : "", LONGEST_NAME - 1);
    return HPF_SUCCESS;
}

static hpf_status keep_new_name(hpfi_addition *addition, const char *name, const char **kept)
{
    const hpfi_contents *contents = addition->contents;
    bool taken = is_variable(contents, name);

    for (size_t v = 0; v < contents->vectors.count; v++)
        taken |= strcmp(((const hpfi_field_vector *)contents->vectors.items)[v].name, name) == 0;
    if (taken)
        return HPFI_FAIL(HPF_ERR_ARG, "it has something called '%s' already", name);
    if (contents->fields.count + contents->vectors.count + contents->scalars.count >= MOST_ITEMS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "it has the limit of %d fields, vectors and scalars",
                         MOST_ITEMS);
    return keep_text(addition, name, kept);
}

hpf_status hpfi_add_text(hpfi_addition *addition, const char *owner, const char *name,
                         const char *text)
{
    hpfi_contents *contents = addition->contents;
    const hpfi_text *texts = contents->texts.items;
    hpfi_text made = {0};

    HPFI_PASS(check_name(name));
    if (owner && !is_variable(contents, owner))
        return HPFI_FAIL(HPF_ERR_ARG, "it has no axis, field or scalar called '%.220s'", owner);
    if (strncmp(name, "hpfrt_", 6) == 0 || strcmp(name, HPFI_NETCDF_DTYPE) == 0)
        return HPFI_FAIL(HPF_ERR_ARG, "the attribute '%s' is the library's own", name);
    if (!text)
        return HPFI_FAIL(HPF_ERR_ARG, "text is NULL");
    if (strnlen(text, LONGEST_TEXT + 1) > LONGEST_TEXT)
        return HPFI_FAIL(HPF_ERR_LIMIT, "attribute '%s' exceeds the limit of %d bytes", name,
                         LONGEST_TEXT);
    for (size_t t = 0; t < contents->texts.count; t++)
        if (strcmp(texts[t].name, name) == 0 && strcmp(texts[t].owner, owner ? owner : "") == 0)
            return HPFI_FAIL(HPF_ERR_ARG, "it has an attribute called '%s' already", name);
    HPFI_PASS(keep_text(addition, owner ? owner : "", &made.owner));
    HPFI_PASS(keep_text(addition, name, &made.name));
    HPFI_PASS(keep_text(addition, text, &made.text));
    return HPFI_PUSH(&contents->texts, &made);
}

static hpf_status keep_coordinates(hpfi_addition *addition, const char *what, const double *given,
                                   hpf_index count, const double **kept)
{
    if (!given)
        return HPF_SUCCESS;
    for (hpf_index i = 0; i < count; i++)
        if (!isfinite(given[i]) ||
            (i > 0 && (given[1] > given[0] ? given[i] <= given[i - 1] : given[i] >= given[i - 1])))
            return HPFI_FAIL(
                HPF_ERR_ARG,
                "the %s must be finite, and rise or fall throughout, but number %" PRId64
                " of %" PRId64 " is %g",
                what, i + 1, count, given[i]);
    *kept = keep(addition, given, (size_t)count * sizeof *given);
    return *kept ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

hpf_status hpfi_add_axis(hpfi_addition *addition, const char *name, hpf_index count,
                         const hpf_axis_options *options)
{
    static const char *const endings[HPFI_PLACES] = {"", "_face", "_lower", "_upper", "_inner"};
    const double spacing = options->spacing == 0 ? 1 : options->spacing;
    const bool has_cells = options->faces || !options->points;
    hpfi_series_axis made = {.count = count, .origin = options->origin, .spacing = spacing};

    HPFI_PASS(check_name(name));
    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the axis' options"));
    if (addition->axes == MOST_AXES)
        return HPFI_FAIL(HPF_ERR_LIMIT, "it has the limit of %d axes", MOST_AXES);
    if (count < 1 || count > HPFI_INDEX_LIMIT / 16)
        return HPFI_FAIL(HPF_ERR_ARG, "axis '%s' has a count of %" PRId64 ", not from 1 to 2^56",
                         name, count);
    if (!isfinite(options->origin + (double)count * spacing))
        return HPFI_FAIL(HPF_ERR_ARG, "the origin and spacing must be finite");
    if ((options->faces || options->points) && (options->origin != 0 || options->spacing != 0))
        return HPFI_FAIL(HPF_ERR_ARG,
                         "axis '%s' takes coordinates, or an origin and a spacing, "
                         "but not both",
                         name);
    for (hpfi_staggering place = 0; place < (has_cells ? HPFI_PLACES : 1); place++) {
        char full[LONGEST_NAME + 8];
        snprintf(full, sizeof full, "%s%s", name, endings[place]);
        HPFI_PASS(keep_new_name(addition, full, &made.name[place]));
    }
    HPFI_PASS(keep_coordinates(addition, "faces", options->faces, count + 1, &made.faces));
    HPFI_PASS(keep_coordinates(addition, "points", options->points, count, &made.points));
    addition->hash = hpfi_hash_bytes(hpfi_hash_word(addition->hash, (uint64_t)count),
                                     (double[]){made.origin, spacing}, 2 * sizeof(double));
    HPFI_PASS(HPFI_PUSH(&addition->contents->axes, &made));
    return options->units ? hpfi_add_text(addition, name, "units", options->units) : HPF_SUCCESS;
}

/* Step past the last word of a list to the next; false at the end. */
static bool next_word(const char **word, size_t *length)
{
    *word += *length;
    *word += strspn(*word, SEPARATORS);
    *length = strcspn(*word, SEPARATORS);
    return *length > 0;
}

static hpf_status take_dimensions(const hpfi_contents *contents, const char *word,
                                  hpfi_field *field)
{
    for (size_t length = 0; word && next_word(&word, &length); field->ndims++) {
        hpfi_dimension dim;
        if (!find_dimension(contents, word, length, &dim))
            return HPFI_FAIL(HPF_ERR_ARG, "it has no dimension called '%.*s'",
                             (int)hpfi_min((hpf_index)length, LONGEST_NAME), word);
        if (field->ndims == HPFI_FIELD_DIMS)
            return HPFI_FAIL(HPF_ERR_LIMIT, "a field has at most %d dimensions", HPFI_FIELD_DIMS);
        if (hpfi_dimension_length(contents, dim) == 0)
            return HPFI_FAIL(HPF_ERR_ARG, "'%s' is empty", hpfi_dimension_name(contents, dim));
        for (int d = 0; d < field->ndims; d++)
            if (field->dim[d].axis == dim.axis)
                return HPFI_FAIL(HPF_ERR_ARG, "'%s' has two dimensions along '%s'", field->name,
                                 hpfi_axis_at(contents, dim.axis)->name[HPFI_CENTRES]);
        field->dim[field->ndims] = dim;
    }
    return field->ndims ? HPF_SUCCESS
                        : HPFI_FAIL(HPF_ERR_ARG, "'%s' has no dimensions", field->name);
}

hpf_status hpfi_add_field(hpfi_addition *addition, const char *name, const char *dimensions,
                          const hpf_field_options *options)
{
    hpfi_field made = {.type = options->type};

    HPFI_PASS(check_name(name));
    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the field's options"));
    if (options->type && !hpfi_netcdf_type_of(options->type))
        return HPFI_FAIL(HPF_ERR_ARG, "a field's type is that of integers, reals or logicals");
    HPFI_PASS(keep_new_name(addition, name, &made.name));
    HPFI_PASS(take_dimensions(addition->contents, dimensions, &made));
    addition->hash = hpfi_hash_text(hpfi_hash_word(addition->hash, made.type), dimensions);
    if (options->from &&
        !(made.from = keep(addition, options->from, (size_t)made.ndims * sizeof *made.from)))
        return HPF_ERR_NOMEM;
    HPFI_PASS(HPFI_PUSH(&addition->contents->fields, &made));
    if (options->units)
        HPFI_PASS(hpfi_add_text(addition, name, "units", options->units));
    return options->long_name ? hpfi_add_text(addition, name, "long_name", options->long_name)
                              : HPF_SUCCESS;
}

/* A component may differ from the first only in being on the faces of one axis. */
static hpf_status check_component(const hpfi_contents *contents, const hpfi_field *first,
                                  const hpfi_field *field, bool *alike, bool *can_average)
{
    int shared = 0, staggered = 0;

    for (int d = 0; d < field->ndims; d++) {
        const hpfi_dimension dim = field->dim[d];
        staggered += dim.place != HPFI_CENTRES;
        *can_average &= dim.place == HPFI_CENTRES || hpfi_dimension_length(contents, dim) > 1;
        for (int e = 0; e < first->ndims; e++) {
            shared += first->dim[e].axis == dim.axis;
            *alike &= first->dim[e].axis != dim.axis || first->dim[e].place == dim.place;
        }
    }
    *can_average &= staggered <= 1;
    if (shared != field->ndims || shared != first->ndims || shared > HPFI_DIRECTIONS)
        return HPFI_FAIL(HPF_ERR_SHAPE, "'%s' and '%s' must have the same one to three axes",
                         first->name, field->name);
    return HPF_SUCCESS;
}

hpf_status hpfi_add_vector(hpfi_addition *addition, const char *name, const char *components)
{
    const hpfi_contents *contents = addition->contents;
    hpfi_field_vector made = {0};
    bool alike = true, can_average = true;
    size_t length = 0;

    HPFI_PASS(check_name(name));
    HPFI_PASS(keep_new_name(addition, name, &made.name));
    addition->hash = hpfi_hash_text(addition->hash, components);
    while (components && next_word(&components, &length) && made.count < HPFI_DIRECTIONS) {
        size_t *number = &made.field[made.count++];
        if (!find_field(contents, components, length, number))
            return HPFI_FAIL(HPF_ERR_ARG, "it has no field called '%.*s'",
                             (int)hpfi_min((hpf_index)length, LONGEST_NAME), components);
        HPFI_PASS(check_component(contents, hpfi_field_at(contents, made.field[0]),
                                  hpfi_field_at(contents, *number), &alike, &can_average));
    }
    if (made.count < 2 || length > 0)
        return HPFI_FAIL(HPF_ERR_ARG, "a vector has two or three components");
    if (!alike && !can_average)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "the components of '%s' must lie in the same places, or each "
                         "on two or more faces of one axis",
                         name);
    return HPFI_PUSH(&addition->contents->vectors, &made);
}

hpf_status hpfi_add_scalar(hpfi_addition *addition, const char *name)
{
    hpfi_scalar made = {.value = NAN};

    HPFI_PASS(check_name(name));
    HPFI_PASS(keep_new_name(addition, name, &made.name));
    return HPFI_PUSH(&addition->contents->scalars, &made);
}

const char *hpfi_dimension_name(const hpfi_contents *contents, hpfi_dimension dim)
{
    return hpfi_axis_at(contents, dim.axis)->name[dim.place];
}

hpf_index hpfi_dimension_length(const hpfi_contents *contents, hpfi_dimension dim)
{
    return hpfi_axis_at(contents, dim.axis)->count + (dim.place == HPFI_ALL_FACES) -
           (dim.place == HPFI_INNER_FACES);
}

double hpfi_coordinate(const hpfi_contents *contents, hpfi_dimension dim, hpf_index index)
{
    const hpfi_series_axis *axis = hpfi_axis_at(contents, dim.axis);
    const hpf_index face = index + hpfi_first_face(dim.place);

    if (dim.place != HPFI_CENTRES)
        return axis->faces ? axis->faces[face] : axis->origin + (double)face * axis->spacing;
    if (axis->points)
        return axis->points[index];
    return axis->faces ? axis->faces[index] / 2 + axis->faces[index + 1] / 2
                       : axis->origin + ((double)index + 0.5) * axis->spacing;
}

/* -1 unless it is x, y or z. */
static int named_direction(const hpfi_contents *contents, size_t axis)
{
    const char *name = hpfi_axis_at(contents, axis)->name[HPFI_CENTRES];

    return name[0] >= 'x' && name[0] <= 'z' && !name[1] ? name[0] - 'x' : -1;
}

size_t hpfi_direction(const hpfi_contents *contents, size_t axis)
{
    bool taken[HPFI_DIRECTIONS] = {false};
    size_t direction = 0; /* at first, among those that are left */

    if (named_direction(contents, axis) >= 0)
        return (size_t)named_direction(contents, axis);
    for (size_t other = 0; other < contents->axes.count; other++) {
        const int named = named_direction(contents, other);
        if (named >= 0)
            taken[named] = true;
        else
            direction += other < axis;
    }
    for (size_t d = 0; d < HPFI_DIRECTIONS; d++)
        direction += taken[d] && d <= direction;
    return direction;
}

void hpfi_field_order(const hpfi_contents *contents, const hpfi_field *field, int dim[])
{
    for (int d = 0; d < field->ndims; d++) {
        const size_t direction = hpfi_direction(contents, field->dim[d].axis);
        int position = 0;
        for (int e = 0; e < field->ndims; e++)
            position += hpfi_direction(contents, field->dim[e].axis) < direction;
        dim[position] = d;
    }
}
