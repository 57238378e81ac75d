/* Dependences that a loop hides by reaching one array through two views, or a view and its parent.
 *
 * At one offset, a use maps iterations to the parent's elements one to one and linearly. So two
 * uses meet in a box of elements, and its corners tell whether the iterations there differ. */
#include "loop/internal.h"

#include "array/view.h"

/* One use at one offset: for each dimension of the parent, the loop's dimension that it follows or
 * -1, and the indices that the loop's section reaches, in the section's order. */
typedef struct {
    int follows[HPF_MAX_DIMS];
    hpfi_span reached[HPF_MAX_DIMS];
} access_pattern;

static access_pattern pattern_at(const hpfi_declaration *declaration, int use,
                                 const hpf_index offset[])
{
    const hpf_array *array = declaration->array[use];
    access_pattern pattern = {0};

    for (int d = 0; d < hpfi_storage_owner(array)->map->ndims; d++) {
        const hpfi_view_axis axis =
            array->parent ? array->section->axis[d] : (hpfi_view_axis){d, 0, {0, 1, 1}};
        pattern.follows[d] = axis.dim;
        pattern.reached[d] = axis.indices;
        if (axis.dim < 0)
            continue;
        const hpfi_span section = declaration->section[axis.dim];
        pattern.reached[d] = hpfi_span_make(
            axis.indices.first + (section.first + offset[axis.dim] - axis.lo) * axis.indices.step,
            section.count, section.step * axis.indices.step);
    }
    return pattern;
}

/* Count the iteration from the section's start. Along a `whole` dimension, the kernel keeps order.
 */
static void find_iteration(const hpfi_declaration *declaration, const access_pattern *pattern,
                           int ndims, const hpf_index element[], hpf_index iteration[])
{
    for (int d = 0; d < ndims; d++) {
        const int along = pattern->follows[d];
        if (along >= 0 && pattern->reached[d].step != 0 &&
            !(declaration->whole[along] && declaration->home->dim[along].parts == 1))
            iteration[along] = (element[d] - pattern->reached[d].first) / pattern->reached[d].step;
    }
}

static bool other_iterations_meet(const hpfi_declaration *declaration, int ndims,
                                  const access_pattern *a, const access_pattern *b)
{
    hpfi_span common[HPF_MAX_DIMS];

    for (int d = 0; d < ndims; d++) {
        common[d] = hpfi_span_intersect(hpfi_span_ascending(a->reached[d]),
                                        hpfi_span_ascending(b->reached[d]));
        if (common[d].count == 0)
            return false;
    }
    for (unsigned corner = 0; corner < 1U << ndims; corner++) {
        hpf_index element[HPF_MAX_DIMS], in_a[HPF_MAX_DIMS] = {0}, in_b[HPF_MAX_DIMS] = {0};
        for (int d = 0; d < ndims; d++)
            element[d] = corner >> d & 1 ? hpfi_span_last(common[d]) : common[d].first;
        find_iteration(declaration, a, ndims, element, in_a);
        find_iteration(declaration, b, ndims, element, in_b);
        for (int d = 0; d < declaration->ndims; d++)
            if (in_a[d] != in_b[d])
                return true;
    }
    return false;
}

/* Step through the offsets of a box; false after the last. */
static bool next_offset(const hpfi_cells *box, int ndims, hpf_index offset[])
{
    for (int d = 0; d < ndims; d++) {
        if (offset[d]++ < hpfi_span_last(box->span[d]))
            return true;
        offset[d] = box->span[d].first;
    }
    return false;
}

static bool meets_store(const hpfi_declaration *declaration, int use, const access_pattern *store)
{
    const int ndims = hpfi_storage_owner(declaration->array[use])->map->ndims;

    HPFI_FOR_CELLS(box, &declaration->use[use].offsets) {
        hpf_index offset[HPF_MAX_DIMS] = {0};
        for (int d = 0; d < declaration->ndims; d++)
            offset[d] = box->span[d].first;
        do {
            const access_pattern touch = pattern_at(declaration, use, offset);
            if (other_iterations_meet(declaration, ndims, store, &touch))
                return true;
        } while (next_offset(box, declaration->ndims, offset));
    }
    return false;
}

static bool has_plain_offsets(const hpfi_declared_use *use)
{
    return !use->anywhere && !use->subscripted && !use->wraps && !hpfi_use_is_private(use);
}

/* An update may skip elements, so only an order or colours show that it relies on the library. */
static bool is_sure_store(const hpfi_declaration *declaration, int u)
{
    const hpfi_declared_use *use = &declaration->use[u];

    if (!has_plain_offsets(use) || use->access == HPF_READ)
        return false;
    if (declaration->colouring.count > 0 || declaration->ordered)
        return use->access == HPF_UPDATE || hpfi_use_is_pointwise(declaration, u);
    return use->access == HPF_WRITE && hpfi_use_is_pointwise(declaration, u);
}

hpf_status hpfi_use_check_shared_views(const hpfi_declaration *declaration, int use)
{
    const hpf_array *array = declaration->array[use];

    for (int u = 0; u < declaration->uses && has_plain_offsets(&declaration->use[use]); u++) {
        const hpf_array *target = declaration->array[u];
        if (target == array || hpfi_storage_owner(target) != hpfi_storage_owner(array) ||
            !is_sure_store(declaration, u))
            continue;
        const access_pattern store = pattern_at(declaration, u, (hpf_index[HPF_MAX_DIMS]){0});
        if (meets_store(declaration, use, &store))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "%s and %s share elements, which one iteration stores to and another "
                             "touches; use hpf_assign or a second array, or name one array in both "
                             "uses and give the loop an order",
                             target->label, array->label);
    }
    return HPF_SUCCESS;
}
