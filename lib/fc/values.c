/* Keeping an array's parts and its variable current, and the statements that work on either. */
#include "fc/array.h"
#include "fc/storage.h"
#include "fc/xmp_part.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static int64_t remappings;

void hpffi_note_remapping(void)
{
    remappings++;
}

void hpffi_access_section(const hpffi_access *access, const hpffi_array *array,
                          const hpf_range section[], hpf_range result[])
{
    for (int d = 0; d < access->ndims; d++) {
        const int own = access->dim[d];
        hpf_range range = {0, 0, 1};
        if (own >= 0)
            range = section ? section[own]
                            : (hpf_range){array->bounds[own].lo, array->bounds[own].hi, 1};
        result[d] =
            (hpf_range){range.lo + access->offset[d], range.hi + access->offset[d], range.step};
    }
}

/* Copy between a dummy argument's own parts and its section of the actual one. */
static void copy_with_actual(hpffi_array *array, bool back)
{
    const hpffi_access actual = hpffi_access_parts(array->actual, back);
    hpf_range of_actual[HPF_MAX_DIMS] = {{0}}, section[HPF_MAX_DIMS];

    for (int d = 0; d < array->actual->ndims; d++) {
        const hpf_subscript with = array->inherited->alignment.with[d];
        const hpf_bounds own = array->bounds[with.dim];
        of_actual[d] = with.kind == HPF_ALIGN_DIM
                           ? (hpf_range){with.stride * own.lo + with.offset,
                                         with.stride * own.hi + with.offset, with.stride}
                           : (hpf_range){with.offset, with.offset, 1};
    }
    hpffi_access_section(&actual, array->actual, of_actual, section);
    hpffi_check(back ? hpf_assign(actual.parts, section, array->parts, NULL)
                     : hpf_assign(array->parts, NULL, actual.parts, section));
}

static void keep_common_values(hpffi_array *array, char *values)
{
    free(array->common_values);
    array->common_values = values;
}

static void join_changes(hpffi_array *array, char *packed)
{
    const size_t bytes = hpffi_layout_bytes(&array->variable);
    char *joined = hpffi_allocate(bytes);

    hpffi_check(hpf_join(joined, HPF_EVERY_RANK, array->parts, NULL, NULL));
    for (size_t n = 0; n < bytes; n++)
        if (joined[n] != array->common_values[n])
            packed[n] = joined[n];
    keep_common_values(array, joined);
}

static void copy_with_variable(hpffi_array *array, bool back)
{
    const size_t bytes = hpffi_layout_bytes(&array->variable);
    char *packed = hpffi_pack(&array->variable);

    if (back && array->common_values)
        join_changes(array, packed);
    else
        hpffi_check(back ? hpf_join(packed, HPF_EVERY_RANK, array->parts, NULL, NULL)
                         : hpf_split(array->parts, NULL, packed, HPF_EVERY_RANK, NULL));
    if (!back && array->pins > 0 && bytes > 0)
        keep_common_values(array, memcpy(hpffi_allocate(bytes), packed, bytes));
    hpffi_unpack(&array->variable, packed, back);
}

static void drop_staged(hpffi_array *array)
{
    hpffi_storage_release(array->staged);
    array->staged = NULL;
    array->staged_is_current = false;
}

void hpffi_give_back(hpffi_array *array)
{
    if (!array->variable_is_current && array->inherited)
        copy_with_actual(array, true);
    else if (!array->variable_is_current)
        hpffi_access_variable(array, false);
    hpffi_storage_release(array->parts);
    array->parts = NULL;
    drop_staged(array);
    array->variable_is_current = true;
    array->parts_are_current = false;
}

/* A nest's body takes an array with a first step of one element, and no gaps in any dimension. */
static bool can_be_view(const hpffi_array *array)
{
    if (!array->inherited || array->inherited->alignment.with[0].kind != HPF_ALIGN_DIM)
        return false;
    for (int d = 0; d < array->actual->ndims; d++) {
        const hpf_subscript with = array->inherited->alignment.with[d];
        if (with.kind == HPF_ALIGN_DIM && with.stride != 1)
            return false;
    }
    return array->placement == array->inherited ||
           hpf_map_equal(hpffi_placement_map(array->placement),
                         hpffi_placement_map(array->inherited));
}

/* Directives take effect here, when the array is next used. */
static void follow_placement(hpffi_array *array)
{
    if (array->checked_at == remappings)
        return;
    array->checked_at = remappings;
    array->is_view = can_be_view(array);
    if (array->is_view) {
        hpffi_give_back(array);
    } else if (array->parts) {
        const hpf_map *map = hpffi_placement_map(array->placement);
        hpf_array *old = array->parts;
        if (hpf_map_equal(map, hpf_array_map(old)))
            return;
        /* Through the pool, so that loops are still prepared when it comes back to a map. */
        array->parts = hpffi_storage_take_in(array->is_on_device, map, array->type, array->name);
        drop_staged(array);
        if (array->parts_are_current)
            hpffi_check(hpf_assign(array->parts, NULL, old, NULL));
        hpffi_storage_release(old);
    }
}

hpffi_access hpffi_find_parts(hpffi_array *array)
{
    hpffi_context();
    follow_placement(array);
    if (!array->is_view)
        return (hpffi_access){array, array->parts, array->ndims, {0, 1, 2, 3, 4, 5, 6}, {0}};

    hpffi_access access = hpffi_find_parts(array->actual);
    for (int d = 0; d < access.ndims; d++) {
        if (access.dim[d] < 0)
            continue;
        const hpf_subscript with = array->inherited->alignment.with[access.dim[d]];
        access.dim[d] = with.kind == HPF_ALIGN_DIM ? with.dim : -1;
        access.offset[d] += with.offset;
    }
    return access;
}

hpffi_access hpffi_access_parts(hpffi_array *array, bool stores)
{
    hpffi_access access = hpffi_find_parts(array);
    hpffi_array *owner = access.owner;

    if (hpffi_is_xcalablemp()) {
        access.parts = hpffi_wrapped(array, stores, 0);
        return access;
    }
    if (!owner->parts) {
        owner->parts =
            hpffi_storage_take(hpffi_placement_map(owner->placement), owner->type, owner->name);
        owner->is_on_device = hpffi_storage_has_gpu();
        access.parts = owner->parts;
    }
    owner->staged_is_current &= owner->parts_are_current && !stores;
    owner->is_used_while_pinned |= !owner->parts_are_current && owner->pins > 0;
    if (!owner->parts_are_current && owner->inherited) {
        copy_with_actual(owner, false);
    } else if (!owner->parts_are_current) {
        if (owner->actual)
            hpffi_access_variable(owner->actual, false);
        copy_with_variable(owner, false);
    }
    owner->parts_are_current = true;
    owner->variable_is_current &= !stores;
    if (owner->has_pages && owner->pins == 0) {
        hpffi_close_pages(owner->variable.base, hpffi_layout_bytes(&owner->variable));
        owner->has_pages = owner->variable_is_current = false;
    }
    return access;
}

void hpffi_access_variable(hpffi_array *array, bool stores)
{
    const bool stale = !array->variable_is_current && array->parts;

    hpffi_context();
    if (hpffi_is_xcalablemp())
        hpffi_fail("BLOCK DATA or HPF's directives need all of '%s' on each node, which a program "
                   "with XcalableMP's does not do",
                   array->name);
    if (stale && array->inherited)
        copy_with_actual(array, true);
    if (array->actual)
        hpffi_access_variable(array->actual, stores || stale);
    if (array->reserved && !array->has_pages) {
        hpffi_open_pages(array->variable.base, hpffi_layout_bytes(&array->variable), array->name);
        array->has_pages = true;
    }
    if (stale && !array->inherited)
        copy_with_variable(array, true);
    array->variable_is_current = true;
    array->parts_are_current &= !stores && array->parts;
}

static hpff_key *pinned;
static size_t pin_count, pin_room;

static void add_pins(hpff_key key, int change)
{
    for (hpffi_array *array = key ? hpffi_array_of(key) : NULL; array; array = array->actual) {
        if (array->pins + change == 0 && array->is_used_while_pinned) {
            hpffi_access_variable(array, true);
            keep_common_values(array, NULL);
            array->is_used_while_pinned = false;
        }
        array->pins += change;
    }
}

static void pin(hpff_key key)
{
    if (pin_count == pin_room) {
        hpff_key *more = hpffi_allocate((pin_room = 2 * pin_room + 64) * sizeof *more);
        for (size_t p = 0; p < pin_count; p++)
            more[p] = pinned[p];
        free(pinned);
        pinned = more;
    }
    pinned[pin_count++] = key;
    add_pins(key, 1);
}

/* An array that is not there may be named, as in ALLOCATED(a) or by an absent argument. */
void hpff_whole(hpff_key key, int mode)
{
    if (key)
        hpffi_access_variable(hpffi_array_of(key), mode & HPFF_STORES);
    if (mode & HPFF_PINS)
        pin(key);
}

void hpff_pass(hpff_key key, int mode, const char *marker)
{
    hpff_whole(dlsym(RTLD_DEFAULT, marker) ? 0 : key, mode | HPFF_PINS);
}

void hpff_unpin(int count)
{
    for (; count > 0; count--)
        add_pins(pinned[--pin_count], -1);
}

/* NULL if the index is out of bounds. */
static char *element_at(const hpffi_array *array, const hpf_index index[])
{
    char *element = array->variable.base;

    for (int d = 0; d < array->ndims; d++) {
        if (index[d] < array->bounds[d].lo || index[d] > array->bounds[d].hi)
            return NULL;
        element += (index[d] - array->bounds[d].lo) * array->variable.step[d];
    }
    return element;
}

static bool is_in_variable(const hpffi_array *array)
{
    for (; array; array = array->actual)
        if (!array->variable_is_current)
            return false;
    return true;
}

static hpf_array *find_element(hpffi_array *array, const hpf_index index[], bool stores,
                               hpf_index found[])
{
    const hpffi_access access = hpffi_access_parts(array, stores);

    for (int d = 0; d < access.ndims; d++)
        found[d] = access.offset[d] + (access.dim[d] < 0 ? 0 : index[access.dim[d]]);
    return access.parts;
}

/* Fortran may evaluate `a(i)` in `i <= n .and. a(i) > 0` whatever `i` is, so that is no error. */
void hpff_get(hpff_key key, const hpf_index index[], void *value)
{
    hpffi_array *array = hpffi_array_of(key);
    const char *element = element_at(array, index);
    hpf_index found[HPF_MAX_DIMS];

    if (!element)
        memset(value, 0, array->variable.size);
    else if (is_in_variable(array))
        memcpy(value, element, array->variable.size);
    else
        hpffi_check(hpf_get(find_element(array, index, false, found), found, value));
}

void hpff_put(hpff_key key, const hpf_index index[], const void *value)
{
    hpffi_array *array = hpffi_array_of(key);
    char *element = element_at(array, index);
    hpf_index found[HPF_MAX_DIMS];

    if (!element)
        hpffi_fail("a store to '%s' is out of its bounds", array->name);
    if (is_in_variable(array)) {
        hpffi_access_variable(array, true);
        memcpy(element, value, array->variable.size);
    } else {
        hpffi_check(hpf_put(find_element(array, index, true, found), found, value));
    }
}
