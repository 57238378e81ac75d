#include "solve/lines/banded.h"

#include <stdlib.h>

/* Values for the separators, by line, row and slot, which the parts make and the owners of the
 * reduced lines use. If there is one part the two are the same plain memory. */
typedef struct {
    hpfs_block made, dealt;
    hpf_array *by_part, *by_line;
} separator_values;

struct hpfs_banded {
    hpfs_backend *backend;
    hpfs_banded_shape shape;
    hpfs_factors factors;
    separator_values ends;
    hpfs_banded *reduced;
};

static bool has_separator(const hpfs_banded_shape *shape)
{
    return shape->cyclic || shape->parts > 1;
}

/* Collective. */
static hpf_status create_divided(hpf_context *context, const hpfs_banded_shape *shape,
                                 hpfs_site site, int dim, hpf_array **array, hpfs_block *block)
{
    hpfs_layout_reset(&site.layout);
    site.layout.in_grid = shape->in_grid;
    hpfs_layout_divide(&site.layout, dim, shape->parts, shape->part, false);
    hpfs_layout_divide(&site.layout, 3, shape->groups, shape->group, false);
    HPFS_PASS(hpfs_site_map(&site, context, NULL));
    const hpf_status status = hpfs_site_create_array(&site, "separators", array);
    hpf_map_destroy(&site.map);
    HPFS_PASS(status);
    *block = hpfs_block_of(*array);
    block->ndims = 3;
    return HPF_SUCCESS;
}

/* Collective if there are several parts. Without a backend, the values are the host's. */
static hpf_status create_values(const hpfs_banded *banded, hpfs_backend *backend, hpf_type type,
                                hpf_index lines, hpf_index most_lines, int slots,
                                separator_values *values)
{
    const hpfs_banded_shape *shape = &banded->shape;
    const hpf_index size = hpfs_size(type), width = shape->width;
    hpf_status status = HPF_SUCCESS;

    if (shape->parts == 1) {
        const hpf_index count = lines * width * slots;
        values->made = values->dealt =
            (hpfs_block){backend ? backend->allocate(backend, count, (size_t)size, &status)
                                 : hpfs_allocate(count, (size_t)size, &status),
                         type,
                         3,
                         {lines, width, slots},
                         {size, lines * size, width * lines * size}};
        return status;
    }
    const hpfs_site site = {.type = type,
                            .memory = backend && !backend->is_host ? HPF_DEVICE : HPF_HOST,
                            .layout = {.ndims = 4,
                                       .bounds = {{1, most_lines},
                                                  {1, width * shape->parts},
                                                  {1, slots},
                                                  {1, shape->groups}}}};
    hpf_context *context = banded->backend->context;
    HPFS_PASS(create_divided(context, shape, site, 1, &values->by_part, &values->made));
    HPFS_PASS(create_divided(context, shape, site, 0, &values->by_line, &values->dealt));
    const hpf_index before = shape->part * hpfs_divide_up(most_lines, shape->parts);
    values->made = hpfs_block_slice(values->made, 0, 0, lines);
    values->dealt = hpfs_block_slice(values->dealt, 0, 0, lines - before);
    return HPF_SUCCESS;
}

static void free_values(const hpfs_banded *banded, hpfs_backend *backend, separator_values *values)
{
    hpf_array_destroy(&values->by_part);
    hpf_array_destroy(&values->by_line);
    if (banded->shape.parts == 1 && backend)
        backend->release(backend, values->made.data);
    else if (banded->shape.parts == 1)
        free(values->made.data);
}

typedef struct {
    const hpfs_banded_shape *shape; /* of the larger system */
    hpfs_block dense;
} reduced_source;

static int reduced_width(const hpfs_banded_shape *shape)
{
    return shape->parts == 1 ? shape->width - 1 : 2 * shape->width - 1;
}

/* A separator's row is the sum of what its own part and the next have made of it. */
static void reduced_row(const void *argument, hpf_index line, hpf_index k, hpfs_row *row)
{
    const reduced_source *source = argument;
    const int w = source->shape->width, parts = source->shape->parts, rows = w * parts;
    const int own = (int)(k + rows) % rows, q = own % w, centre = reduced_width(source->shape);

    for (int side = 0; side < 2; side++) {
        const int at = side == 1 ? own : (own + w) % rows;
        for (int column = 0; column < 2 * w; column++) {
            const int offset = parts == 1 ? column % w - q : column - side * w - q;
            row->band[centre + offset] += *hpfs_dense_at(&source->dense, w, line, at, side, column);
        }
        row->summed += *hpfs_dense_at(&source->dense, w, line, at, side, 2 * w);
        row->largest += *hpfs_dense_at(&source->dense, w, line, at, side, 2 * w + 1);
    }
}

static hpf_status make_factors(hpfs_banded *banded, const hpfs_matrix *matrix,
                               const hpfs_block *dense)
{
    hpfs_backend *backend = banded->backend;
    const hpfs_banded_shape *shape = &banded->shape;
    const bool has_left = shape->cyclic || shape->part > 0;
    const size_t size = (size_t)hpfs_real_size(shape->type);
    hpfs_factors *factors = &banded->factors;
    hpf_status status = HPF_SUCCESS;

    *factors = (hpfs_factors){.width = shape->width,
                              .rows = shape->rows,
                              .interior = shape->rows - (has_separator(shape) ? shape->width : 0),
                              .has_left = has_left,
                              .shared = shape->shared,
                              .tables = 1 + (has_left ? 4 : 2) * shape->width,
                              .lines = shape->shared ? shape->lines > 0 : shape->lines};
    const hpf_index count = factors->rows * factors->tables * factors->lines;
    factors->entries = backend->allocate(backend, count, size, &status);
    hpfs_factors on_host = *factors;
    if (!backend->is_host)
        on_host.entries = hpfs_allocate(count, size, &status);
    if (status == HPF_SUCCESS)
        status = hpfs_factor(&on_host, hpfs_is_single(shape->type), matrix, dense,
                             hpf_context_threads(backend->context));
    if (!backend->is_host) {
        if (status == HPF_SUCCESS)
            backend->upload(backend, factors->entries, on_host.entries, (size_t)count * size);
        free(on_host.entries);
    }
    return status;
}

/* A shared matrix is dealt out as one line for each part. */
static hpf_status deal_dense(const hpfs_banded *banded, const separator_values *dense)
{
    const hpfs_banded_shape *shape = &banded->shape;
    const int w = shape->width;

    if (shape->parts == 1)
        return HPF_SUCCESS;
    for (int part = 1; shape->shared && shape->lines > 0 && part < shape->parts; part++)
        for (int row = 0; row < 2 * w; row++)
            for (int column = 0; column < hpfs_dense_columns(w); column++)
                *hpfs_dense_at(&dense->made, w, part, row % w, row / w, column) =
                    *hpfs_dense_at(&dense->made, w, 0, row % w, row / w, column);
    hpf_array_stored(dense->by_part);
    return hpf_assign(dense->by_line, NULL, dense->by_part, NULL);
}

static hpf_status create_reduced(hpfs_banded *banded, const char *call, const hpfs_matrix *matrix,
                                 separator_values *dense)
{
    const hpfs_banded_shape *shape = &banded->shape;
    hpf_context *context = banded->backend->context;
    const hpf_index most_dense = shape->shared ? shape->parts : shape->most_lines;
    hpf_status status =
        create_values(banded, NULL, HPF_DOUBLE, shape->shared ? most_dense : shape->lines,
                      most_dense, 2 * hpfs_dense_columns(shape->width), dense);

    if (status == HPF_SUCCESS)
        status = create_values(banded, banded->backend, shape->type, shape->lines,
                               shape->most_lines, 2, &banded->ends);
    if (status == HPF_SUCCESS)
        status = make_factors(banded, matrix, &dense->made);
    HPFS_PASS(hpfs_agree(context, call, status));
    HPFS_PASS(deal_dense(banded, dense));
    const hpfs_banded_shape smaller = {.type = shape->type,
                                       .width = reduced_width(shape),
                                       .cyclic = shape->cyclic && shape->parts > 1,
                                       .shared = shape->shared,
                                       .lines = banded->ends.dealt.count[0],
                                       .rows = (hpf_index)shape->width * shape->parts,
                                       .parts = 1};
    const reduced_source source = {shape, dense->dealt};
    return hpfs_banded_create(banded->backend, call, &smaller,
                              &(hpfs_matrix){reduced_row, &source, matrix->length},
                              &banded->reduced);
}

hpf_status hpfs_banded_create(hpfs_backend *backend, const char *call,
                              const hpfs_banded_shape *shape, const hpfs_matrix *matrix,
                              hpfs_banded **banded)
{
    separator_values dense = {0};
    hpf_status status = HPF_SUCCESS;
    hpfs_banded *made = *banded = hpfs_allocate(1, sizeof *made, &status);

    if (!made)
        return hpfs_agree(backend->context, call, status);
    *made = (hpfs_banded){.backend = backend, .shape = *shape};
    HPFS_PASS(hpfs_agree(backend->context, call, status));
    if (!has_separator(shape))
        return hpfs_agree(backend->context, call, make_factors(made, matrix, NULL));
    status = create_reduced(made, call, matrix, &dense);
    free_values(made, NULL, &dense);
    return status;
}

void hpfs_banded_destroy(hpfs_banded *banded)
{
    if (!banded)
        return;
    hpfs_banded_destroy(banded->reduced);
    free_values(banded, banded->backend, &banded->ends);
    banded->backend->release(banded->backend, banded->factors.entries);
    free(banded);
}

static void sweep(hpfs_banded *banded, hpfs_sweep what)
{
    what.factors = &banded->factors;
    what.ends = banded->ends.made;
    banded->backend->sweep(banded->backend, &what);
}

void hpfs_banded_down(hpfs_banded *banded, const hpfs_block *x, const hpfs_block *b,
                      hpf_index first, hpf_index end)
{
    sweep(banded, (hpfs_sweep){.down = true, .first = first, .end = end, .x = *x, .b = *b});
}

void hpfs_banded_up(hpfs_banded *banded, const hpfs_block *x, hpf_index first, hpf_index end)
{
    sweep(banded, (hpfs_sweep){.up = true, .first = first, .end = end, .x = *x, .b = *x});
}

/* A part's left separator is the own one of the part before it, and the first part's the last's. */
static void pass_ends(const hpfs_banded *banded, const hpfs_block *own, const hpfs_block *left,
                      bool to_own)
{
    const hpf_index width = banded->shape.width, inner = width * (banded->shape.parts - 1);

    for (int wraps = 0; wraps <= banded->shape.cyclic; wraps++) {
        const hpfs_block a = hpfs_block_slice(*own, 1, wraps ? inner : 0, wraps ? width : inner);
        const hpfs_block b = hpfs_block_slice(*left, 1, wraps ? 0 : width, wraps ? width : inner);
        banded->backend->copy(banded->backend, to_own ? &a : &b, to_own ? &b : &a, to_own);
    }
}

hpf_status hpfs_banded_reduce(hpfs_banded *banded)
{
    const separator_values *ends = &banded->ends;

    if (!banded->reduced)
        return HPF_SUCCESS;
    hpfs_block left = hpfs_block_slice(ends->dealt, 2, 0, 1),
               own = hpfs_block_slice(ends->dealt, 2, 1, 1);
    left.ndims = own.ndims = 2;
    if (ends->by_part) {
        hpf_array_stored(ends->by_part);
        HPFS_PASS(hpf_assign(ends->by_line, NULL, ends->by_part, NULL));
    }
    pass_ends(banded, &own, &left, true);
    HPFS_PASS(hpfs_banded_solve(banded->reduced, &own, &own));
    pass_ends(banded, &own, &left, false);
    return ends->by_part ? hpfs_deliver(ends->by_part, ends->by_line) : HPF_SUCCESS;
}

void hpfs_banded_inspect(hpfs_banded *banded, const hpfs_block *x, bool down)
{
    const hpfs_factors *factors = &banded->factors;
    const hpf_index count = hpfs_most(factors->width, 1);
    const hpfs_block edge =
        hpfs_block_slice(*x, x->ndims - 1, down ? hpfs_most(factors->rows - count, 0) : 0, count);

    banded->backend->inspect(banded->backend, &edge);
}

hpf_status hpfs_banded_solve(hpfs_banded *banded, const hpfs_block *x, const hpfs_block *b)
{
    const hpf_index rows = banded->shape.rows;

    if (!banded->reduced) {
        sweep(banded, (hpfs_sweep){.down = true, .up = true, .end = rows, .x = *x, .b = *b});
        return HPF_SUCCESS;
    }
    hpfs_banded_down(banded, x, b, 0, rows);
    HPFS_PASS(hpfs_banded_reduce(banded));
    hpfs_banded_up(banded, x, 0, rows);
    return HPF_SUCCESS;
}
