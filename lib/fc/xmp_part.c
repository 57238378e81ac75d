/* Making a node's part of an array, passing it to procedures, and finding its elements. */
#include "fc/xmp_part.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

hpffi_part *hpffi_part_of(const hpffi_array *array)
{
    if (!array->part)
        hpffi_fail("'%s' is mapped by HPF's directives in a program with XcalableMP's",
                   array->name);
    return array->part;
}

hpf_bounds hpffi_stored_at(const hpffi_array *array, int d, int coordinate)
{
    const hpffi_part_dim *dim = &array->part->dim[d];
    const hpf_bounds all = array->bounds[d];

    if (coordinate < 0)
        return (hpf_bounds){all.lo, all.lo - 1};
    if (dim->axis.format == HPF_CYCLIC)
        return (hpf_bounds){all.lo, hpffi_index_at(array, d, coordinate, all.hi + 1) - 1};
    if (dim->shadow.lo == HPFF_FULL_SHADOW)
        return all;
    const hpf_bounds block = hpffi_block_at(&dim->axis, coordinate, 0, 1);
    const hpf_index first = hpffi_min(hpffi_max(block.lo - dim->offset, all.lo), all.hi + 1);
    const hpf_index last = hpffi_max(hpffi_min(block.hi - dim->offset, all.hi), first - 1);
    if (last < first && !array->part->has_full_shadow)
        return (hpf_bounds){first, last};
    return (hpf_bounds){first - dim->shadow.lo, last + dim->shadow.hi};
}

hpf_index hpffi_index_at(const hpffi_array *array, int d, int coordinate, hpf_index index)
{
    const hpffi_part_dim *dim = &array->part->dim[d];
    const hpf_index lo = array->bounds[d].lo;

    if (dim->axis.format != HPF_CYCLIC)
        return index;
    return lo + hpffi_cells_below(&dim->axis, coordinate, index + dim->offset) -
           hpffi_cells_below(&dim->axis, coordinate, lo + dim->offset);
}

/* Returns whether this node has a copy, as far as the template's other dimensions decide. */
static bool follow_template(const char *where, hpffi_array *array, int target_dim)
{
    const hpf_subscript with = array->placement->alignment.with[target_dim];
    const hpffi_axis axis = hpffi_axis_of(array->placement->target, target_dim);
    const hpf_bounds own =
        with.kind == HPF_ALIGN_DIM ? array->bounds[with.dim] : (hpf_bounds){0, 0};
    const hpf_range cells = with.kind == HPF_ALIGN_REPLICATED
                                ? (hpf_range){axis.bounds.lo, axis.bounds.hi, 1}
                                : (hpf_range){own.lo + with.offset, own.hi + with.offset, 1};

    if (with.kind == HPF_ALIGN_DIM && with.stride != 1)
        hpffi_fail("%s: XcalableMP aligns '%s' with an offset, but no stride", where, array->name);
    if (cells.lo <= cells.hi && (cells.lo < axis.bounds.lo || cells.hi > axis.bounds.hi))
        hpffi_fail("%s: '%s' lands on %" PRId64 ":%" PRId64
                   " of a template with the bounds %" PRId64 ":%" PRId64,
                   where, array->name, cells.lo, cells.hi, axis.bounds.lo, axis.bounds.hi);
    if (with.kind != HPF_ALIGN_DIM)
        return hpffi_range_count(hpffi_first_run(&axis, axis.own, cells)) > 0;
    array->part->dim[with.dim].axis = axis;
    array->part->dim[with.dim].offset = with.offset;
    return true;
}

static void lay_out(const char *where, hpffi_array *array, const hpf_index shadow[])
{
    const hpffi_placement *template = array->placement->target;
    hpffi_part *part = array->part;
    bool has_copy = true;

    for (int d = 0; d < array->ndims; d++, shadow += 2) {
        part->dim[d] = (hpffi_part_dim){hpffi_whole_axis(template, array->bounds[d]), 0,
                                        (hpf_width){shadow[0], shadow[1]}};
        part->has_full_shadow |= shadow[0] == HPFF_FULL_SHADOW;
        if (shadow[0] < HPFF_FULL_SHADOW || (shadow[0] >= 0 && shadow[1] < 0))
            hpffi_fail("%s: the shadow of '%s' has a negative width", where, array->name);
    }
    for (int d = 0; d < template->ndims; d++)
        has_copy &= follow_template(where, array, d);
    part->bytes = array->variable.size;
    for (int d = 0; d < array->ndims; d++) {
        part->dim[d].axis.own = has_copy ? part->dim[d].axis.own : -1;
        part->stored[d] = hpffi_stored_at(array, d, part->dim[d].axis.own);
        if (__builtin_mul_overflow(part->bytes, hpffi_extent(part->stored[d]), &part->bytes))
            hpffi_fail("the size of '%s' overflows", array->name);
    }
}

static bool have_one_template(const hpffi_placement *a, const hpffi_placement *b)
{
    if (a->ndims != b->ndims || a->nodes->set != b->nodes->set)
        return false;
    for (int d = 0; d < a->ndims; d++) {
        const hpffi_axis x = hpffi_axis_of(a, d), y = hpffi_axis_of(b, d);
        if (x.format != y.format || x.block != y.block || x.parts != y.parts ||
            memcmp(&x.bounds, &y.bounds, sizeof x.bounds) != 0 ||
            (x.sizes && memcmp(x.sizes, y.sizes, (size_t)x.parts * sizeof *x.sizes) != 0))
            return false;
    }
    return true;
}

/* All nodes find the same answer. */
static bool are_alike(const hpffi_array *a, const hpffi_array *b)
{
    bool alike = a->type == b->type && a->ndims == b->ndims &&
                 a->placement->hash == b->placement->hash &&
                 have_one_template(a->placement->target, b->placement->target);

    for (int d = 0; alike && d < a->ndims; d++)
        alike = memcmp(&a->part->dim[d].shadow, &b->part->dim[d].shadow, sizeof(hpf_width)) == 0;
    return alike;
}

/* A dummy argument that is mapped otherwise takes the actual's local elements as a sequence. */
static hpff_key associate(const char *where, hpffi_array *dummy)
{
    hpffi_part *part = dummy->part;

    part->memory = dummy->variable.base;
    part->is_stale[1] = true;
    for (hpffi_array *actual = dummy->older; actual; actual = actual->older) {
        if (!actual->reserved || !actual->part || actual->variable.base != dummy->variable.base)
            continue;
        if (are_alike(dummy, actual)) {
            hpff_free(hpffi_key_of(dummy));
            actual->part->aliases++;
            return hpffi_key_of(actual);
        }
        if (part->bytes > actual->part->bytes)
            hpffi_fail("%s: this node's part of '%s' is larger than that of its actual argument "
                       "'%s'; give both the same mapping and shadow",
                       where, dummy->name, actual->name);
        part->memory = hpff_own_part(where, hpffi_key_of(actual), HPFF_STORES,
                                     (hpf_index[2 * HPF_MAX_DIMS]){0});
    }
    return hpffi_key_of(dummy);
}

hpff_key hpff_node_dummy(const char *name, int type_class, const CFI_cdesc_t *array,
                         const hpf_index lower[])
{
    const hpffi_layout layout = hpffi_layout_of(array);
    hpf_bounds bounds[HPF_MAX_DIMS] = {{0}};

    for (int d = 0; d < layout.ndims; d++)
        bounds[d] = (hpf_bounds){lower[d], lower[d] + layout.extent[d] - 1};
    hpffi_array *dummy =
        hpffi_array_create(name, hpffi_type(type_class, layout.size), layout.ndims, bounds);
    dummy->variable = layout;
    return hpffi_key_of(dummy);
}

static bool release_part(hpffi_array *array)
{
    hpffi_part *part = array->part;

    if (part->aliases-- > 0)
        return false;
    hpffi_unwrap(part);
    hpffi_release_copies(part);
    hpffi_withdraw(part);
    if (part->owns_memory)
        hpffi_check(hpf_shared_free(hpffi_context(), part->memory));
    free(part);
    array->part = NULL;
    array->variable_is_current = true;
    return true;
}

hpff_key hpff_hold(const char *where, hpff_key key, hpff_key target, const hpf_index shadow[])
{
    hpffi_array *array = hpffi_array_of(key);
    void *memory = NULL;

    hpffi_fixed_template(where, target);
    array->part = hpffi_allocate(sizeof *array->part);
    array->release_part = release_part;
    array->part->template = target;
    lay_out(where, array, shadow);
    if (!array->reserved)
        return associate(where, array);
    hpffi_check(hpf_shared_alloc(hpffi_context(), array->part->bytes + 1, &memory));
    array->part->memory = memory;
    array->part->owns_memory = true;
    hpffi_expose(where, array);
    return key;
}

void *hpff_own_part(const char *where, hpff_key key, int mode, hpf_index bounds[])
{
    hpffi_array *array = key ? hpffi_array_of(key) : NULL;

    if (!array) {
        memset(bounds, 0, sizeof *bounds * 2 * HPF_MAX_DIMS);
        return NULL;
    }
    for (int d = 0; d < array->ndims; d++) {
        bounds[d] = hpffi_part_of(array)->stored[d].lo;
        bounds[array->ndims + d] = array->part->stored[d].hi;
    }
    return hpffi_stage_part(where, array, false, mode & HPFF_STORES);
}

void *hpff_passed_part(const char *where, hpff_key key, const char *marker, hpf_index bounds[])
{
    if (!key || !dlsym(RTLD_DEFAULT, marker))
        return hpff_own_part(where, key, HPFF_STORES, bounds);
    hpff_own_part(where, 0, HPFF_READS, bounds);
    return hpffi_array_of(key)->variable.base;
}

static _Noreturn void refuse_index(const char *where, const hpffi_array *array, int d,
                                   hpf_index index)
{
    const bool is_inside = index >= array->bounds[d].lo && index <= array->bounds[d].hi;

    hpffi_fail("%s: node %d uses index %" PRId64 " in dimension %d of '%s', %s", where,
               hpff_rank() + 1, index, d + 1, array->name,
               is_inside ? "which it does not hold; that needs LOOP, ARRAY, TASK, GMOVE or a "
                           "wider SHADOW"
                         : "which is out of its bounds");
}

hpf_index hpff_own_index(const char *where, hpff_key key, int dim, hpf_index index)
{
    const hpffi_array *array = hpffi_array_of(key);
    const int d = dim - 1;
    const hpffi_part_dim *own = &hpffi_part_of(array)->dim[d];
    const bool is_cyclic = own->axis.format == HPF_CYCLIC;
    const hpf_bounds held = is_cyclic ? array->bounds[d] : array->part->stored[d];

    if (index < held.lo || index > held.hi ||
        (is_cyclic && hpffi_owner(&own->axis, index + own->offset) != own->axis.own))
        refuse_index(where, array, d, index);
    return hpffi_index_at(array, d, own->axis.own, index);
}

hpf_index hpff_own_range(const char *where, hpff_key key, int dim, hpf_index lo, hpf_index hi,
                         hpf_index step)
{
    const hpf_index count = step == 0 ? 0 : hpffi_range_count((hpf_range){lo, hi, step});

    if (count > 0) {
        hpff_own_index(where, key, dim, lo);
        hpff_own_index(where, key, dim, lo + (count - 1) * step);
    }
    return lo;
}

void hpffi_require(const char *where, const hpffi_array *array, int d, hpf_bounds indices)
{
    const hpf_bounds stored = hpffi_part_of(array)->stored[d];
    const hpf_index lo = hpffi_max(indices.lo, array->bounds[d].lo);
    const hpf_index hi = hpffi_min(indices.hi, array->bounds[d].hi);

    if (lo <= hi && (lo < stored.lo || hi > stored.hi))
        refuse_index(where, array, d, lo < stored.lo ? lo : hi);
}

void hpff_reach(const char *where, hpff_key key, int dim, const hpf_index iterations[],
                hpf_index offset)
{
    const hpf_range range = {iterations[HPFF_FIRST - 1], iterations[HPFF_LAST - 1],
                             iterations[HPFF_STEP - 1]};

    if (key && hpffi_range_count(range) > 0)
        hpffi_require(where, hpffi_array_of(key), dim - 1,
                      (hpf_bounds){hpffi_min(range.lo, range.hi) + offset,
                                   hpffi_max(range.lo, range.hi) + offset});
}
