/* MATMUL. The largest operand stays where it is: the result of two matrices, to whose owners the
 * factors come in panels; or the matrix that a vector multiplies. */
#include "kernel/blas.h"
#include "kernel/product.h"
#include "ops/intrinsic/intrinsic.h"
#include "ops/on_device.h"
#include "ops/reduce/reducer.h"

#include <inttypes.h>

/* Wide enough for the BLAS to reach its speed. */
enum { WIDEST_PANEL = 512, WIDEST_ON_DEVICE = 2048, NARROWEST_PANEL = 32 };

/* An operand with the dimensions of its rows and its columns; a vector has -1 for one of them. */
typedef struct {
    hpfi_operand operand;
    int dim[2];
} matrix;

enum { ROWS, COLUMNS };

static hpf_index extent_of(const matrix *m, int side)
{
    return m->dim[side] < 0 ? 1 : m->operand.span[m->dim[side]].count;
}

/* A vector lies along `vector_side`. */
static hpf_status as_matrix(const hpfi_operand *operand, int vector_side, matrix *m)
{
    int kept[HPF_MAX_DIMS], count = 0;

    for (int d = operand->ndims - 1, spare = operand->ndims - 2; d >= 0; d--)
        if (operand->span[d].count != 1 || spare-- <= 0)
            kept[count++] = d;
    if (count > 2)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "the section of %s has %d dimensions, but a factor has 1 or 2",
                         operand->array->label, count);
    *m = (matrix){*operand, {count == 2 ? kept[1] : -1, count == 2 ? kept[0] : -1}};
    if (count == 1)
        m->dim[vector_side] = 0;
    return HPF_SUCCESS;
}

/* This rank's share of a regular one. */
static hpfi_matrix share_of(const matrix *m)
{
    const hpf_array *array = m->operand.array;
    hpf_index count[2] = {1, 1}, step[2] = {1, 1}, offset = 0;
    bool empty = false;

    for (int d = 0; d < m->operand.ndims; d++) {
        const hpfi_span share = hpfi_operand_share(&m->operand, d);
        const int side = d == m->dim[COLUMNS];
        offset += share.first * array->view.stride[d];
        empty |= share.count == 0;
        if (d == m->dim[side]) {
            count[side] = share.count;
            step[side] = share.step * array->view.stride[d];
        } else if (share.count == 0) {
            return (hpfi_matrix){0};
        }
    }
    return (hpfi_matrix){empty ? NULL
                               : (char *)array->view.data + offset * (hpf_index)array->element.size,
                         count[ROWS], count[COLUMNS], step[ROWS], step[COLUMNS]};
}

/* A matrix with the model's rows or columns, and `extent` of the other on each of their owners. */
static hpf_status spread_like(hpfi_scratch *scratch, const matrix *model, int side,
                              hpf_index extent, matrix *made)
{
    const hpf_array *array = model->operand.array;

    *made = *model;
    return hpfi_scratch_array(scratch, hpfi_operand_map(&model->operand, model->dim[side], extent),
                              array->element, array->options.order, &made->operand);
}

static matrix slice(matrix m, int side, hpf_index first, hpf_index count)
{
    hpfi_span *span = &m.operand.span[m.dim[side]];

    *span = hpfi_span_slice(*span, first, count);
    return m;
}

/* As hpfi_scratch_place(), and on a GPU with strides that cuBLAS takes. */
static hpf_status place(hpfi_scratch *scratch, hpfi_element element, hpfi_intent use, matrix *m)
{
    HPFI_PASS(hpfi_scratch_place(scratch, &m->operand, NULL, element, use, &m->operand));
    if (!hpfi_scratch_on_device(scratch))
        return HPF_SUCCESS;

    const hpfi_operand strided = m->operand;
    int64_t suits = hpfi_device_product_takes(element, share_of(m));
    HPFI_PASS(hpfi_allreduce_min(scratch->group, &suits));
    if (suits)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_scratch_place(scratch, &strided, NULL, element, HPFI_REPLACE, &m->operand));
    return use == HPFI_READ ? hpfi_operand_assign(&m->operand, &strided) : HPF_SUCCESS;
}

static hpf_status product(hpfi_scratch *scratch, hpfi_element element, hpfi_matrix c, hpfi_matrix a,
                          hpfi_matrix b, bool adds)
{
    if (hpfi_scratch_on_device(scratch))
        return hpfi_device_product(scratch->group->device, element, c, a, b, adds);
    hpfi_product(element, c, a, b, adds);
    return HPF_SUCCESS;
}

/* Whether this rank has all that it needs of a factor, which shares `side` with the result. */
static bool has_panels(const hpfi_scratch *scratch, const matrix *factor, const matrix *c, int side)
{
    const hpfi_operand *own = &factor->operand, *result = &c->operand;
    const hpfi_element element = result->array->element;
    const int dim = factor->dim[side], result_dim = c->dim[side];

    if (own->array->element.type != element.type || !hpfi_scratch_is_regular(scratch, own) ||
        !own->array->map->dim[dim].contiguous || !result->array->map->dim[result_dim].contiguous)
        return false;
    if (!share_of(c).data)
        return true;
    const hpfi_matrix mine = share_of(factor);
    return mine.data && hpfi_device_product_takes(element, mine) &&
           hpfi_operand_share(own, factor->dim[!side]).count == extent_of(factor, !side) &&
           hpfi_operand_share(own, dim).count == hpfi_operand_share(result, result_dim).count &&
           hpfi_operand_position(own, dim, 0) == hpfi_operand_position(result, result_dim, 0);
}

/* A GPU multiplies so fast that copying a factor would show. */
static hpf_status find_staying(hpfi_scratch *scratch, const matrix factor[2], const matrix *c,
                               int64_t stays[2])
{
    for (int f = 0; f < 2 && hpfi_scratch_on_device(scratch); f++) {
        stays[f] = has_panels(scratch, &factor[f], c, f == 0 ? ROWS : COLUMNS);
        HPFI_PASS(hpfi_allreduce_min(scratch->group, &stays[f]));
    }
    return HPF_SUCCESS;
}

static hpf_index panel_width(const hpfi_scratch *scratch, hpf_index depth)
{
    const hpf_index most =
        hpfi_min(hpfi_max(hpfi_ceil_div(depth, scratch->group->size), NARROWEST_PANEL),
                 hpfi_scratch_on_device(scratch) ? WIDEST_ON_DEVICE : WIDEST_PANEL);

    return hpfi_ceil_div(depth, hpfi_ceil_div(depth, most));
}

static hpf_status multiply_matrices(hpfi_scratch *scratch, const hpfi_operand *target,
                                    const matrix factor[2])
{
    const hpf_index depth = extent_of(&factor[0], COLUMNS);
    const hpfi_element element = target->array->element;
    const int inner[] = {COLUMNS, ROWS};
    int64_t stays[] = {false, false};
    matrix c, panel[2];
    hpfi_intent use;

    HPFI_PASS(as_matrix(target, ROWS, &c));
    HPFI_PASS(hpfi_scratch_intent_of(
        scratch, target->array, 2,
        (const hpf_array *[]){factor[0].operand.array, factor[1].operand.array}, &use));
    HPFI_PASS(place(scratch, element, use, &c));
    HPFI_PASS(find_staying(scratch, factor, &c, stays));

    const hpf_index width = stays[0] && stays[1] ? depth : panel_width(scratch, depth);
    for (int f = 0; f < 2; f++)
        if (!stays[f])
            HPFI_PASS(spread_like(scratch, &c, inner[f], width, &panel[f]));
    for (hpf_index first = 0; first < depth; first += width) {
        const hpf_index count = hpfi_min(depth - first, width);
        matrix filled[2];
        for (int f = 0; f < 2; f++) {
            const matrix part = slice(factor[f], inner[f], first, count);
            filled[f] = stays[f] ? part : slice(panel[f], inner[f], 0, count);
            if (!stays[f])
                HPFI_PASS(hpfi_operand_assign(&filled[f].operand, &part.operand));
        }
        HPFI_PASS(product(scratch, element, share_of(&c), share_of(&filled[0]),
                          share_of(&filled[1]), first > 0));
    }
    return hpfi_scratch_store(target, &c.operand);
}

/* target = a x. The ranks that share rows of `a` add up what their columns give. */
static hpf_status multiply_vector(hpfi_scratch *scratch, const hpfi_operand *target, matrix a,
                                  const hpfi_operand *vector)
{
    const hpfi_element element = target->array->element;
    hpfi_reducer sum;
    matrix x, y;

    HPFI_PASS(hpfi_reducer_make(hpfi_type_is_logical(element.type) ? HPF_LOGICAL_OR : HPF_SUM, NULL,
                                element, &sum));
    HPFI_PASS(place(scratch, element, HPFI_READ, &a));
    HPFI_PASS(spread_like(scratch, &a, ROWS, 1, &x));
    HPFI_PASS(spread_like(scratch, &a, COLUMNS, 1, &y));
    HPFI_PASS(hpfi_operand_assign(&x.operand, vector));

    const hpfi_matrix mine = share_of(&a);
    const hpfi_team team = hpfi_scratch_team(scratch, &a.operand, a.dim[COLUMNS]);
    const hpfi_states rows = {&sum, mine.rows};
    const size_t bytes = (size_t)mine.rows * element.size;
    char *spare = hpfi_scratch_buffer(scratch, team.size > 1 ? 2 * mine.rows : 0, element.size);
    /* A rank with no columns at all has no copy of `y`, but is of the team. */
    char *sums = share_of(&y).data ? share_of(&y).data
                                   : hpfi_scratch_elements(scratch, mine.rows, element.size);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    HPFI_PASS(product(scratch, element, (hpfi_matrix){sums, mine.rows, 1, 1, mine.rows}, mine,
                      (hpfi_matrix){share_of(&x).data, mine.columns, 1, 1, mine.columns}, false));
    HPFI_PASS((hpfi_scratch_on_device(scratch)
                   ? hpfi_device_team_allreduce(&team, sums, spare, bytes, hpfi_states_merge, &rows)
                   : hpfi_team_allreduce(&team, sums, spare, bytes, hpfi_states_merge, &rows)));
    return hpfi_operand_assign(target, &y.operand);
}

static hpf_status load_blas(const hpfi_scratch *scratch)
{
    return hpfi_scratch_on_device(scratch) ? hpfi_device_load_cublas(scratch->group->device)
                                           : hpfi_blas_load();
}

static hpf_status multiply(hpfi_scratch *scratch, const hpfi_operand *target,
                           const matrix factor[2])
{
    const matrix *a = &factor[0], *b = &factor[1];

    if (hpfi_type_is_floating(target->array->element.type))
        HPFI_PASS(hpfi_agree(scratch->group, load_blas(scratch)));
    if (extent_of(b, COLUMNS) == 1)
        return multiply_vector(scratch, target, *a, &b->operand);
    if (extent_of(a, ROWS) == 1)
        return multiply_vector(scratch, target,
                               (matrix){b->operand, {b->dim[COLUMNS], b->dim[ROWS]}}, &a->operand);
    return multiply_matrices(scratch, target, factor);
}

/* A product with a vector runs where its matrix is, and any other on a GPU if an operand is there.
 */
static hpf_memory memory_of(const hpfi_operand *target, const matrix *a, const matrix *b)
{
    const hpf_array *left = a->operand.array, *right = b->operand.array;

    if (extent_of(b, COLUMNS) == 1)
        return left->options.memory;
    if (extent_of(a, ROWS) == 1)
        return right->options.memory;
    return hpfi_array_on_device(left) || hpfi_array_on_device(right)
               ? HPF_DEVICE
               : target->array->options.memory;
}

static hpf_status check(const hpfi_operand *target, const matrix *a, const matrix *b)
{
    const char *a_label = a->operand.array->label, *b_label = b->operand.array->label;

    if (target->array->element.type == HPF_OPAQUE)
        return HPFI_FAIL(HPF_ERR_ARG, "%s is of HPF_OPAQUE, which has no products",
                         target->array->label);
    HPFI_PASS(hpfi_operand_check_converts(target, &a->operand));
    HPFI_PASS(hpfi_operand_check_converts(target, &b->operand));
    if (a->dim[ROWS] < 0 && b->dim[COLUMNS] < 0)
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s and %s are both vectors; hpf_reduce has dot products",
                         a_label, b_label);
    if (extent_of(a, COLUMNS) != extent_of(b, ROWS))
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s has %" PRId64 " columns, but %s has %" PRId64 " rows",
                         a_label, extent_of(a, COLUMNS), b_label, extent_of(b, ROWS));
    const hpfi_operand shape =
        hpfi_shape_of(2, (hpf_index[]){extent_of(a, ROWS), extent_of(b, COLUMNS)});
    return hpfi_operand_check_target(target, &shape, target->array->element);
}

hpf_status hpfi_matmul(const hpfi_operand *target, const hpfi_operand *a, const hpfi_operand *b)
{
    matrix factor[2];
    hpfi_scratch scratch;

    HPFI_PASS(as_matrix(a, COLUMNS, &factor[0]));
    HPFI_PASS(as_matrix(b, ROWS, &factor[1]));
    HPFI_PASS(check(target, &factor[0], &factor[1]));
    if (target->elements == 0)
        return HPF_SUCCESS;
    hpfi_scratch_open_in(&scratch, target->array->group, memory_of(target, &factor[0], &factor[1]));
    return hpfi_scratch_close(&scratch, a->elements == 0 ? hpfi_scratch_fill(&scratch, target,
                                                                             target->array->element,
                                                                             (double _Complex[]){0})
                                                         : multiply(&scratch, target, factor));
}
