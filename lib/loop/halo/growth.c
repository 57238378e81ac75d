/* Each rank measures how far a loop reaches past its part, and all take the most. */
#include "loop/halo/growth.h"

#include "array/view.h"
#include "comm/collective.h"
#include "ops/move/widen.h"

static bool grows(const hpf_array *array)
{
    return hpfi_storage_owner(array)->grows;
}

bool hpfi_loop_may_grow(const hpf_loop *loop)
{
    for (int u = 0; u < HPF_MAX_USES && loop->use[u].array; u++)
        if (grows(loop->use[u].array))
            return true;
    return false;
}

static void keep_wider(hpf_width *width, hpf_index lo, hpf_index hi)
{
    *width = (hpf_width){hpfi_max(width->lo, lo), hpfi_max(width->hi, hi)};
}

/* A view has one shadow cell for each step's worth of its parent's. */
static void add_width(const hpf_array *array, int d, hpf_width width, hpfi_least_shadow *least)
{
    if (!array->parent)
        keep_wider(&least->width[d], width.lo, width.hi);
    for (int p = 0; array->parent && p < array->parent->map->ndims; p++) {
        const hpfi_view_axis *axis = &array->section->axis[p];
        const hpf_index step = axis->indices.step;
        hpf_index lo = 0, hi = 0;
        if (axis->dim == d && hpfi_mul_fits(hpfi_max(width.lo, 0), hpfi_abs(step), &lo) &&
            hpfi_mul_fits(hpfi_max(width.hi, 0), hpfi_abs(step), &hi))
            keep_wider(&least->width[p], step > 0 ? lo : hi, step > 0 ? hi : lo);
    }
}

/* Whether it reads at constant distances wherever the array is divided, as a stencil on whole rows
 * does. A shadow serves that with far less than a copy. */
static bool shifts_across_ranks(const hpfi_declaration *declaration, int u)
{
    const hpfi_declared_use *use = &declaration->use[u];
    const hpfi_map *map = declaration->array[u]->map;
    bool shifts = use->access == HPF_READ && use->subscripted, divided = false;

    for (int d = 0; shifts && d < map->ndims; d++) {
        const int along = use->follows[d];
        if (map->dim[d].parts == 1)
            continue;
        divided = true;
        shifts = along >= 0 && map->dim[d].takes_shadow &&
                 declaration->home->dim[along].contiguous &&
                 declaration->home->dim[along].parts == map->dim[d].parts;
        for (size_t t = 0; shifts && t < 2 * use->terms.count; t++) {
            const hpfi_term *term = (const hpfi_term *)use->terms.items + t / 2;
            const hpfi_affine *end = t % 2 ? &term->last[d] : &term->first[d];
            shifts = end->scale[along] == 1 && end->divisor == 1;
        }
    }
    return shifts && divided;
}

/* What no shadow can serve is left for the loop's own checks to refuse. */
static hpf_status measure(const hpfi_declaration *declaration, int u, hpfi_least_shadow *least)
{
    const hpf_array *array = declaration->array[u];
    const hpfi_map *map = array->map;
    const hpfi_cells owned = hpfi_owned_cells(map, array->group->rank);
    hpfi_vector touched = {0};

    if (declaration->use[u].anywhere || !array->place.holds ||
        (!declaration->use[u].shifts && !shifts_across_ranks(declaration, u)))
        return HPF_SUCCESS;
    const hpf_status status =
        hpfi_declaration_touched(declaration, u, array->group->rank, &touched);
    HPFI_FOR_CELLS(box, &touched) {
        least->when_empty |= !array->parent && hpfi_cells_are_empty(&owned, map->ndims);
        for (int d = 0; d < map->ndims; d++)
            if (map->dim[d].takes_shadow)
                add_width(array, d,
                          (hpf_width){owned.span[d].first - box->span[d].first,
                                      hpfi_span_last(box->span[d]) - hpfi_span_last(owned.span[d])},
                          least);
    }
    hpfi_vector_free(&touched);
    return status;
}

/* The first use on the same storage. */
static int first_use_like(const hpf_loop *loop, int use)
{
    int u = 0;

    while (hpfi_storage_owner(loop->use[u].array) != hpfi_storage_owner(loop->use[use].array))
        u++;
    return u;
}

static hpf_status measure_all(const hpf_loop *loop, const hpfi_map *home, hpfi_least_shadow least[])
{
    hpfi_declaration *declaration = NULL;
    hpf_status status;

    HPFI_PASS(HPFI_ALLOC(declaration, 1));
    HPFI_TRY(hpfi_declaration_init(declaration, loop, home));
    for (int u = 0; u < declaration->uses; u++)
        if (grows(declaration->array[u]))
            HPFI_TRY(measure(declaration, u, &least[first_use_like(loop, u)]));
done:
    hpfi_declaration_free(declaration);
    free(declaration);
    return status;
}

static void merge_shadows(void *earlier, const void *later, const void *argument)
{
    hpfi_least_shadow *least = earlier;
    const hpfi_least_shadow *other = later;

    (void)argument;
    least->when_empty |= other->when_empty;
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        keep_wider(&least->width[d], other->width[d].lo, other->width[d].hi);
}

hpf_status hpfi_loop_grow_shadows(hpfi_group *group, hpf_status local, const hpf_loop *loop,
                                  const hpfi_map *home)
{
    hpfi_least_shadow least[HPF_MAX_USES] = {0};
    uint64_t fingerprint = 0;

    for (int u = 0; u < HPF_MAX_USES && loop->use[u].array; u++)
        fingerprint = hpfi_hash_word(fingerprint, (uint64_t)loop->use[u].array->serial);
    HPFI_PASS(hpfi_agree_on(group, local == HPF_SUCCESS ? measure_all(loop, home, least) : local,
                            fingerprint, "loops"));
    for (int u = 0; u < HPF_MAX_USES && loop->use[u].array; u++) {
        if (!grows(loop->use[u].array) || first_use_like(loop, u) != u)
            continue;
        HPFI_PASS(hpfi_allreduce(group, &least[u], sizeof least[u], merge_shadows, NULL));
        HPFI_PASS(hpfi_widen_shadow(hpfi_storage_owner(loop->use[u].array), &least[u]));
    }
    return HPF_SUCCESS;
}
