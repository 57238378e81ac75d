/* Making, finding and freeing the records of arrays, and the directives that place them. */
#include "fc/array.h"

#include "fc/storage.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 509 };

static hpffi_array *newest, *buckets[BUCKETS];

static hpffi_array **bucket_of(hpff_key key)
{
    return &buckets[(uint64_t)key % BUCKETS];
}

hpff_key hpffi_key_of(const hpffi_array *array)
{
    return array->reserved ? (hpff_key)array->variable.base : (hpff_key)array;
}

hpffi_array *hpffi_array_of(hpff_key key)
{
    hpffi_array *array = *bucket_of(key);

    while (array && hpffi_key_of(array) != key)
        array = array->same_bucket;
    if (!array)
        hpffi_fail("a mapped array is used while it is not allocated, or not present");
    return array;
}

hpf_type hpffi_type(int type_class, size_t size)
{
    if (type_class == HPFF_REAL)
        return size == sizeof(float) ? HPF_FLOAT : HPF_DOUBLE;
    if (type_class == HPFF_COMPLEX)
        return size == 2 * sizeof(float) ? HPF_FLOAT_COMPLEX : HPF_DOUBLE_COMPLEX;
    if (size == 1)
        return type_class == HPFF_LOGICAL ? HPF_BOOL : HPF_INT8;
    return size == 2 ? HPF_INT16 : size == 4 ? HPF_INT32 : HPF_INT64;
}

hpf_type hpffi_type_of(const CFI_cdesc_t *variable)
{
    const int kind = variable->type & CFI_type_mask;
    const int type_class = kind == CFI_type_Real      ? HPFF_REAL
                           : kind == CFI_type_Complex ? HPFF_COMPLEX
                                                      : HPFF_INTEGER;

    if ((type_class == HPFF_INTEGER && kind != CFI_type_Integer && kind != CFI_type_Logical) ||
        variable->elem_len > (type_class == HPFF_COMPLEX ? 2 : 1) * sizeof(double))
        return HPF_OPAQUE;
    return hpffi_type(type_class, variable->elem_len);
}

static hpffi_array *describe(const char *name, hpf_type type, int ndims, const hpf_bounds bounds[])
{
    hpffi_array *array = hpffi_allocate(sizeof *array);

    hpffi_context();
    strncpy(array->name, name, sizeof array->name - 1);
    array->type = type;
    array->ndims = ndims;
    memcpy(array->bounds, bounds, (size_t)ndims * sizeof *bounds);
    array->placement = hpffi_placement_create(ndims, bounds);
    array->checked_at = -1;
    array->parts_are_current = true;
    return array;
}

static hpffi_array *enter(hpffi_array *array)
{
    hpffi_array **bucket = bucket_of(hpffi_key_of(array));

    array->same_bucket = *bucket;
    *bucket = array;
    array->older = newest;
    if (newest)
        newest->newer = array;
    newest = array;
    return array;
}

hpffi_array *hpffi_array_create(const char *name, hpf_type type, int ndims,
                                const hpf_bounds bounds[])
{
    return enter(describe(name, type, ndims, bounds));
}

static void take_bounds(int ndims, const hpf_index given[], hpf_bounds bounds[])
{
    for (int d = 0; d < ndims; d++)
        bounds[d] = (hpf_bounds){given[d], hpffi_max(given[ndims + d], given[d] - 1)};
}

void *hpff_create(const char *name, int type_class, int size, int ndims, const hpf_index bounds[])
{
    hpf_bounds taken[HPF_MAX_DIMS] = {{0}};
    ptrdiff_t bytes = size;

    take_bounds(ndims, bounds, taken);
    hpffi_array *array = describe(name, hpffi_type(type_class, (size_t)size), ndims, taken);
    array->variable = (hpffi_layout){.size = (size_t)size, .ndims = ndims};
    for (int d = 0; d < ndims; d++) {
        array->variable.extent[d] = hpffi_extent(taken[d]);
        array->variable.step[d] = bytes;
        if (__builtin_mul_overflow(bytes, array->variable.extent[d], &bytes))
            hpffi_fail("the size of '%s' overflows", name);
    }
    array->variable.base = hpffi_reserve((size_t)bytes, name);
    array->reserved = true;
    return enter(array)->variable.base;
}

hpff_key hpff_template(const char *name, int ndims, const hpf_index bounds[])
{
    hpf_bounds taken[HPF_MAX_DIMS] = {{0}};

    take_bounds(ndims, bounds, taken);
    return hpffi_key_of(hpffi_array_create(name, HPF_OPAQUE, ndims, taken));
}

void hpff_free(hpff_key key)
{
    if (key == 0)
        return;
    hpffi_array *array = hpffi_array_of(key), **link = bucket_of(key);

    if (array->part && !array->release_part(array))
        return;
    if (!array->reserved && array->variable.base)
        hpffi_give_back(array);
    hpffi_storage_release(array->parts);
    hpffi_storage_release(array->staged);
    if (array->has_pages)
        hpffi_close_pages(array->variable.base, hpffi_layout_bytes(&array->variable));
    if (array->reserved)
        hpffi_unreserve(array->variable.base, hpffi_layout_bytes(&array->variable));
    while (*link != array)
        link = &(*link)->same_bucket;
    *link = array->same_bucket;
    if (array->older)
        array->older->newer = array->newer;
    if (array->newer)
        array->newer->older = array->older;
    else
        newest = array->older;
    hpffi_placement_release(array->placement);
    hpffi_placement_release(array->inherited);
    free(array);
}

void hpff_initialise(hpff_key key, const char *block)
{
    hpffi_array *array = hpffi_array_of(key);
    const void *values = dlsym(RTLD_DEFAULT, block);

    if (!values)
        return;
    hpffi_access_variable(array, true);
    memcpy(array->variable.base, values, hpffi_layout_bytes(&array->variable));
}

static void replace_placement(hpffi_array *array, hpffi_placement *placement)
{
    hpffi_placement_release(array->placement);
    array->placement = placement;
    array->checked_at = -1;
}

void hpff_distribute(hpff_key key, const hpf_index formats[], const hpf_index tables[],
                     const hpf_index onto[])
{
    hpffi_array *array = hpffi_array_of(key);

    if (array->placement->target)
        replace_placement(array, hpffi_placement_create(array->ndims, array->bounds));
    else if (array->placement->references > 1)
        hpffi_note_remapping();
    hpffi_placement_distribute(array->placement, formats, tables, onto);
    array->checked_at = -1;
}

void hpff_align(hpff_key key, hpff_key target, const hpf_index with[])
{
    hpffi_array *array = hpffi_array_of(key);
    hpf_alignment alignment = {0};

    /* The target is an allocatable array that is not allocated yet. */
    if (target == 0)
        return;
    hpffi_placement *placement = hpffi_array_of(target)->placement;
    for (int d = 0; d < placement->ndims; d++, with += 3) {
        if (with[0] == HPFF_REPLICATED)
            alignment.with[d].kind = HPF_ALIGN_REPLICATED;
        else if (with[0] == HPFF_CONSTANT || with[1] == 0)
            alignment.with[d] = (hpf_subscript){.kind = HPF_ALIGN_CONSTANT, .offset = with[2]};
        else
            alignment.with[d] = (hpf_subscript){HPF_ALIGN_DIM, (int)with[0] - 1, with[1], with[2]};
    }
    replace_placement(array,
                      hpffi_placement_aligned(array->ndims, array->bounds, placement, &alignment));
}

hpf_index hpff_bound(hpff_key key, int dim, int side)
{
    const hpf_bounds bounds = key ? hpffi_array_of(key)->bounds[dim - 1] : (hpf_bounds){1, 0};

    return side ? bounds.hi : bounds.lo;
}
