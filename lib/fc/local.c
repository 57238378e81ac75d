/* What an HPF_LOCAL procedure gets, and may ask, of a mapped array. */
#include "fc/device.h"

enum { LENT_PARTS = 64 };

/* The latest parts that were handed out, with their maps: local code may make no collective call.
 */
static struct {
    intptr_t address;
    hpff_key key;
    const hpf_map *map;
} lent[LENT_PARTS];
static size_t lendings;

void *hpff_part(hpff_key key, hpf_index extents[])
{
    hpffi_array *array = hpffi_array_of(key);

    hpffi_move_parts(array, false, "HPF_LOCAL");
    const hpffi_access access = hpffi_access_parts(array, true);
    const hpf_view view = hpf_array_view(access.parts);
    const hpf_map *map = hpffi_placement_map(array->placement);
    hpf_index first[HPF_MAX_DIMS], stride[HPF_MAX_DIMS] = {0};
    hpf_part part;

    hpffi_check(hpf_array_mark_written(access.parts));
    hpffi_check(hpf_map_part(map, hpff_rank(), &part));
    for (int d = 0; d < access.ndims; d++) {
        first[d] = access.offset[d] + (access.dim[d] < 0 ? 0 : part.first[access.dim[d]]);
        if (access.dim[d] >= 0)
            stride[access.dim[d]] = view.stride[d];
    }
    const bool holds = part.elements > 0 && part.copy >= 0;
    for (int d = 0; d < array->ndims; d++) {
        extents[array->ndims + d] = part.copy >= 0 ? part.count[d] : 0;
        extents[d] =
            holds && d + 1 < array->ndims ? stride[d + 1] / hpffi_max(stride[d], 1) : part.count[d];
    }
    /* An empty part needs an address too, and one of its own. */
    void *address = holds ? hpf_array_at(access.parts, first) : array;
    /* The address is given up when the call returns, before any loop could widen the shadow. */
    hpffi_check(hpf_array_grow_shadow(access.parts, NULL));
    const size_t slot = lendings++ % LENT_PARTS;
    lent[slot].address = (intptr_t)address;
    lent[slot].key = key;
    lent[slot].map = map;
    return address;
}

static size_t slot_of(intptr_t address, hpff_key key)
{
    for (size_t age = 1; age <= LENT_PARTS && age <= lendings; age++) {
        const size_t slot = (lendings - age) % LENT_PARTS;
        if (lent[slot].address == address || lent[slot].key == key)
            return slot;
    }
    hpffi_fail("HPF_LOCAL_LIBRARY needs an assumed-shape dummy argument that was given a whole "
               "mapped array");
}

hpff_key hpff_key_of_part(intptr_t address)
{
    return lent[slot_of(address, 0)].key;
}

void hpff_local_to_global(hpff_key key, hpf_index index[])
{
    const hpffi_array *array = hpffi_array_of(key);
    hpf_index local[HPF_MAX_DIMS];

    for (int d = 0; d < array->ndims; d++)
        local[d] = index[d] - 1;
    hpffi_check(hpf_map_to_global(lent[slot_of(0, key)].map, hpff_rank(), local, index));
    for (int d = 0; d < array->ndims; d++)
        index[d] += 1 - array->bounds[d].lo;
}

bool hpff_global_to_local(hpff_key key, hpf_index index[])
{
    const hpffi_array *array = hpffi_array_of(key);
    const hpf_map *map = lent[slot_of(0, key)].map;
    hpf_index global[HPF_MAX_DIMS];
    hpf_part part;
    int owner = -1;

    for (int d = 0; d < array->ndims; d++)
        global[d] = index[d] - 1 + array->bounds[d].lo;
    hpffi_check(hpf_map_part(map, hpff_rank(), &part));
    hpffi_check(hpf_map_to_local(map, global, index));
    for (int d = 0; d < array->ndims; d++)
        index[d]++;
    if (part.copy >= 0)
        hpffi_check(hpf_map_owner(map, global, part.copy, &owner));
    return owner == hpff_rank();
}
