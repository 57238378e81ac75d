/* The serial stand-in's context, maps and arrays, and its copies between arrays. */
#include "nas/serial/runtime.h"

#include "common/cli.h"
#include "nas/common.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 64, HUGE_PAGE = 2 << 20 };

static hpf_map *newest_map;
static hpf_array *newest_array;

hpf_status hpf_init(MPI_Comm comm, const hpf_context_options *options, hpf_context **context)
{
    int ranks;

    (void)options;
    MPI_Comm_size(comm, &ranks);
    cli_require(ranks == 1, "this is the serial build of a port; run it on one rank");
    *context = NULL;
    return HPF_SUCCESS;
}

hpf_status hpf_finalize(hpf_context **context)
{
    (void)context;
    for (hpf_array *array; (array = newest_array); free(array)) {
        newest_array = array->older;
        free(array->memory);
    }
    for (hpf_map *map; (map = newest_map); free(map))
        newest_map = map->older;
    return HPF_SUCCESS;
}

/* On one rank, most arguments of the calls below say nothing. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

int hpf_context_rank(const hpf_context *context)
{
    return 0;
}

int hpf_context_size(const hpf_context *context)
{
    return 1;
}

int hpf_context_threads(const hpf_context *context)
{
    return 1;
}

hpf_status hpf_barrier(hpf_context *context)
{
    return HPF_SUCCESS;
}

hpf_status hpf_reduce_scalars(hpf_context *context, int count, const hpf_scalars sets[])
{
    return HPF_SUCCESS;
}

hpf_status hpf_map_create(hpf_context *context, int ndims, const hpf_bounds bounds[],
                          const char *distribution, hpf_map **map)
{
    *map = nas_allocate(1, sizeof **map);
    **map = (hpf_map){.ndims = ndims, .older = newest_map};
    memcpy((*map)->bounds, bounds, (size_t)ndims * sizeof *bounds);
    newest_map = *map;
    return HPF_SUCCESS;
}

hpf_status hpf_map_align(const hpf_map *target, int ndims, const hpf_bounds bounds[],
                         const char *alignment, hpf_map **map)
{
    return hpf_map_create(NULL, ndims, bounds, NULL, map);
}

hpf_status hpf_map_destroy(hpf_map **map)
{
    *map = NULL;
    return HPF_SUCCESS;
}

static hpf_index extent_of(hpf_bounds bounds)
{
    return bounds.hi - bounds.lo + 1;
}

hpf_status hpf_map_part(const hpf_map *map, int rank, hpf_part *part)
{
    for (int d = 0; d < map->ndims; d++) {
        part->first[d] = map->bounds[d].lo;
        part->count[d] = extent_of(map->bounds[d]);
    }
    return HPF_SUCCESS;
}

static char *cell_at(const hpf_array *array, const hpf_index index[])
{
    hpf_index offset = 0;

    for (int d = 0; d < array->field.ndims; d++)
        offset += index[d] * array->field.stride[d];
    return (char *)array->field.origin + offset * (hpf_index)array->field.element_size;
}

/* Storage is as good as the library's: on huge pages, with rows that begin on cache lines, and with
 * no stride that meets the same cache sets again and again. */
hpf_status hpf_array_create(const hpf_map *map, hpf_type type, const hpf_array_options *options,
                            hpf_array **made)
{
    static hpf_index arrays;
    const hpf_array_options asked = options ? *options : (hpf_array_options){0};
    const hpf_index size = type == HPF_OPAQUE           ? (hpf_index)asked.element_size
                           : type == HPF_INT32          ? 4
                           : type == HPF_DOUBLE_COMPLEX ? 16
                                                        : 8;
    const hpf_index line = asked.dense || type == HPF_OPAQUE ? 1 : LINE / size;
    hpf_array *array = *made = nas_allocate(1, sizeof *array);
    hpf_field *field = &array->field;
    hpf_index cells = 1, first = 0;

    *array = (hpf_array){.map = map, .older = newest_array};
    newest_array = array;
    *field = (hpf_field){.element_size = (size_t)size, .ndims = map->ndims, .type = type};
    for (int d = 0; d < DIMS; d++) {
        const hpf_width shadow =
            asked.shadow[d].lo == HPF_FULL_SHADOW ? (hpf_width){0} : asked.shadow[d];

        if (d == 1)
            cells = (cells + line - 1) / line * line;
        if (line > 1 && cells * size % (d == 1 ? 4 << 10 : 256 << 10) == 0)
            cells += line;
        field->stride[d] = cells;
        field->stored[d] =
            (hpf_bounds){map->bounds[d].lo - shadow.lo, map->bounds[d].hi + shadow.hi};
        first += field->stored[d].lo * cells;
        cells *= extent_of(field->stored[d]);
    }
    const hpf_index before = (map->bounds[0].lo - field->stored[0].lo) * size;
    const size_t start = (size_t)((arrays++ % 16 * 17 + 1) * LINE - before % LINE);
    const size_t bytes = ((start + (size_t)(cells * size)) / HUGE_PAGE + 1) * HUGE_PAGE;

    array->memory = aligned_alloc(HUGE_PAGE, bytes);
    cli_require(array->memory, "no memory for %zu bytes", bytes);
    madvise(array->memory, bytes, MADV_HUGEPAGE);
    field->base = memset((char *)array->memory + start, 0, (size_t)(cells * size));
    field->origin = (char *)field->base - first * size;
    return HPF_SUCCESS;
}

hpf_status hpf_array_destroy(hpf_array **array)
{
    if (*array) {
        free((*array)->memory);
        (*array)->memory = NULL;
    }
    *array = NULL;
    return HPF_SUCCESS;
}

hpf_status hpf_array_promise_to_mark(hpf_array *array)
{
    return HPF_SUCCESS;
}

const hpf_map *hpf_array_map(const hpf_array *array)
{
    return array->map;
}

hpf_view hpf_array_view(const hpf_array *array)
{
    hpf_view view = {.ndims = array->map->ndims};

    for (int d = 0; d < DIMS; d++) {
        view.first[d] = array->map->bounds[d].lo;
        view.count[d] = extent_of(array->map->bounds[d]);
        view.stride[d] = array->field.stride[d];
    }
    view.data = cell_at(array, view.first);
    return view;
}

/* The ports' only rule is HPF_PERIODIC. */
hpf_status hpf_array_set_boundary(hpf_array *array, int dim, hpf_side side,
                                  const hpf_boundary *boundary)
{
    array->periodic[dim] = true;
    return HPF_SUCCESS;
}

/* A section of an array, row by row. */
typedef struct {
    char *first;
    hpf_index count[DIMS], stride[DIMS], rows;
} section;

static section section_of(const hpf_array *array, const hpf_range range[])
{
    hpf_index first[DIMS];
    section s;

    for (int d = 0; d < DIMS; d++) {
        const bool all = !range || d >= array->map->ndims || range[d].lo == INT64_MIN;
        const hpf_bounds bounds =
            all ? array->map->bounds[d] : (hpf_bounds){range[d].lo, range[d].hi};

        first[d] = bounds.lo;
        s.count[d] = extent_of(bounds);
        s.stride[d] = array->field.stride[d] * (hpf_index)array->field.element_size;
    }
    s.first = cell_at(array, first);
    s.rows = s.count[1] * s.count[2] * s.count[3];
    return s;
}

static char *row_of(const section *s, hpf_index row)
{
    return s->first + row % s->count[1] * s->stride[1] +
           row / s->count[1] % s->count[2] * s->stride[2] +
           row / s->count[1] / s->count[2] * s->stride[3];
}

hpf_status hpf_assign(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                      const hpf_range from[])
{
    const section target = section_of(dst, to), source = section_of(src, from);

    for (hpf_index row = 0; row < target.rows; row++)
        memcpy(row_of(&target, row), row_of(&source, row),
               (size_t)(target.count[0] * target.stride[0]));
    dst->wrapped = false;
    return HPF_SUCCESS;
}

hpf_status hpf_fill(hpf_array *array, const hpf_range range[], const void *value)
{
    const section s = section_of(array, range);

    for (hpf_index i = 0; i < s.count[0]; i++)
        memcpy(s.first + i * s.stride[0], value, (size_t)s.stride[0]);
    for (hpf_index row = 1; row < s.rows; row++)
        memcpy(row_of(&s, row), s.first, (size_t)(s.count[0] * s.stride[0]));
    array->wrapped = false;
    return HPF_SUCCESS;
}

void serial_wrap(hpf_array *array)
{
    for (int d = 0; d < DIMS && !array->wrapped; d++) {
        const hpf_bounds *stored = array->field.stored, own = array->map->bounds[d];
        hpf_range to[DIMS], from[DIMS];

        for (int e = 0; e < DIMS; e++)
            to[e] = from[e] = (hpf_range){stored[e].lo, stored[e].hi, 1};
        for (hpf_index i = stored[d].lo; array->periodic[d] && i <= stored[d].hi; i++) {
            to[d].lo = to[d].hi = i;
            from[d].lo = from[d].hi = i < own.lo ? i + extent_of(own) : i - extent_of(own);
            if (i < own.lo || i > own.hi)
                hpf_assign(array, to, array, from);
        }
    }
    array->wrapped = true;
}

hpf_status hpf_get(const hpf_array *array, const hpf_index index[], void *value)
{
    memcpy(value, cell_at(array, index), array->field.element_size);
    return HPF_SUCCESS;
}

hpf_status hpf_put(hpf_array *array, const hpf_index index[], const void *value)
{
    memcpy(cell_at(array, index), value, array->field.element_size);
    array->wrapped = false;
    return HPF_SUCCESS;
}

/* FT's: a list of one dimension, with 64-bit indices. */
hpf_status hpf_gather(hpf_array *dst, const hpf_array *src, const hpf_indices *indices)
{
    hpf_index index[DIMS];

    for (hpf_index k = dst->map->bounds[0].lo; k <= dst->map->bounds[0].hi; k++) {
        for (int d = 0; d < src->map->ndims; d++)
            hpf_get(indices->index[d], &k, &index[d]);
        hpf_get(src, index, cell_at(dst, &k));
    }
    return HPF_SUCCESS;
}

/* IS's: a copy into one dimension, with 32-bit indices. */
hpf_status hpf_scatter(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op)
{
    const section values = section_of(src, NULL), places = section_of(indices->index[0], NULL);

    for (hpf_index row = 0; row < values.rows; row++) {
        const int32_t *place = (const int32_t *)row_of(&places, row);
        const char *value = row_of(&values, row);

        for (hpf_index i = 0; i < values.count[0]; i++)
            hpf_put(dst, &(hpf_index){place[i]}, value + i * values.stride[0]);
    }
    return HPF_SUCCESS;
}

/* FT's sum of a complex vector, or MG's search for the first extreme of a cube of doubles. */
hpf_status hpf_reduce(int count, const hpf_reduction reductions[])
{
    const hpf_reduction *asked = reductions;
    const section s = section_of(asked->array, NULL);

    if (asked->op == HPF_SUM) {
        double complex sum = 0;

        for (hpf_index i = 0; i < s.count[0]; i++)
            sum += ((const double complex *)s.first)[i];
        memcpy(asked->result, &sum, sizeof sum);
        return HPF_SUCCESS;
    }
    const double sign = asked->op == HPF_MAX ? 1 : -1;
    double best = sign * *(const double *)s.first - 1;

    for (hpf_index row = 0; row < s.rows; row++) {
        const double *x = (const double *)row_of(&s, row);

        for (hpf_index i = 0; i < s.count[0]; i++)
            if (sign * x[i] > best) {
                best = sign * x[i];
                memcpy(asked->location,
                       (hpf_index[]){i + 1, row % s.count[1] + 1, row / s.count[1] + 1},
                       3 * sizeof(hpf_index));
            }
    }
    return HPF_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */
