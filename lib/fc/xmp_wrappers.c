/* The library's arrays around the nodes' parts: one for each set of nodes that has used the array.
 */
#include "fc/device.h"
#include "fc/storage.h"
#include "fc/xmp_part.h"

#include <stdlib.h>
#include <string.h>

typedef struct hpffi_wrapper {
    struct hpffi_wrapper *next;
    hpffi_node_set *set;
    unsigned owned_shadows;
    bool on_device;
    hpf_array *array;
} wrapper;

bool hpffi_is_all_executing(const hpffi_array *array)
{
    return hpffi_are_executing(array->placement->target->nodes->set);
}

/* What a map is made from. */
typedef struct {
    hpf_bounds bounds[HPF_MAX_DIMS], target_bounds[HPF_MAX_DIMS];
    hpf_distribution distribution;
    hpf_alignment alignment;
    hpf_index *sizes[HPF_MAX_DIMS];
} description;

/* Describe a dimension as if each node owned all that it stores. */
static void own_shadow(description *map, const hpffi_array *array, int d)
{
    const hpffi_axis *axis = &array->part->dim[d].axis;
    hpf_index *sizes = map->sizes[d] = hpffi_allocate((size_t)axis->parts * sizeof *sizes);

    map->bounds[d] = (hpf_bounds){1, 0};
    for (int c = 0; c < axis->parts; c++)
        map->bounds[d].hi += sizes[c] = hpffi_extent(hpffi_stored_at(array, d, c));
    for (int t = 0; t < array->placement->target->ndims; t++) {
        hpf_subscript *with = &map->alignment.with[t];
        if (with->kind != HPF_ALIGN_DIM || with->dim != d)
            continue;
        with->offset = 0;
        map->target_bounds[t] = map->bounds[d];
        if (axis->format != HPF_COLLAPSED)
            map->distribution.dim[t] =
                (hpf_dim_format){.format = HPF_GEN_BLOCK, .parts = axis->parts, .sizes = sizes};
    }
}

static hpf_map *map_of(const wrapper *w, const hpffi_array *array)
{
    const hpffi_placement *template = array->placement->target;
    const hpffi_node_set *own = template->nodes->set;
    description given = {.distribution = template->distribution,
                         .alignment = array->placement->alignment};
    int *ranks = hpffi_allocate((size_t)own->count * sizeof *ranks);
    hpf_map *target = NULL, *map = NULL;

    memcpy(given.bounds, array->bounds, sizeof given.bounds);
    memcpy(given.target_bounds, template->bounds, sizeof given.target_bounds);
    for (int d = 0; d < array->ndims; d++)
        if (w->owned_shadows >> d & 1)
            own_shadow(&given, array, d);
    for (int n = 0; n < own->count; n++)
        ranks[n] = hpffi_position_in(w->set, own->rank[n]);
    given.distribution.ranks = ranks;
    given.distribution.rank_count = own->count;
    hpffi_check(hpf_map_create_struct(hpffi_set_context(w->set), template->ndims,
                                      given.target_bounds, &given.distribution, &target));
    hpffi_check(hpf_map_align_struct(target, array->ndims, given.bounds, &given.alignment, &map));
    hpf_map_destroy(&target);
    for (int d = 0; d < array->ndims; d++)
        free(given.sizes[d]);
    free(ranks);
    return map;
}

static void wrap(wrapper *w, const hpffi_array *array, char *memory)
{
    const hpffi_part *part = array->part;
    hpf_array_options options = {.name = array->name,
                                 .dense = true,
                                 .memory = w->on_device && hpffi_storage_has_gpu() ? HPF_DEVICE
                                                                                   : HPF_HOST,
                                 .shadow_when_empty = part->has_full_shadow};
    hpf_map *map = map_of(w, array);

    for (int d = 0; d < array->ndims; d++)
        if (part->dim[d].shadow.lo == HPFF_FULL_SHADOW)
            options.shadow[d] = (hpf_width){HPF_FULL_SHADOW, HPF_FULL_SHADOW};
        else if (!(w->owned_shadows >> d & 1))
            options.shadow[d] = part->dim[d].shadow;
    hpffi_check(hpf_array_wrap(map, array->type, &options, memory, NULL, &w->array));
    hpf_map_destroy(&map);
}

/* The nodes must choose one memory: the GPU's, if any has its latest values there. */
static bool is_wanted_on_device(const hpffi_part *part, hpffi_node_set *set)
{
    int32_t is_there = part->device_memory && !part->is_stale[1];

    if (hpffi_has_two_memories())
        hpffi_check(hpf_reduce_scalars(
            hpffi_set_context(set), 1,
            &(hpf_scalars){.data = &is_there, .type = HPF_INT32, .op = HPF_MAX}));
    return is_there;
}

hpf_array *hpffi_wrapped(hpffi_array *array, bool stores, unsigned owned_shadows)
{
    hpffi_node_set *set = hpffi_set_of(HPFF_EXECUTING_NODES);
    wrapper **link = &hpffi_part_of(array)->wrappers;

    if (!hpffi_is_all_executing(array))
        hpffi_fail("a task communicates '%s', which lies on other nodes too", array->name);
    const bool on_device = is_wanted_on_device(array->part, set);
    char *memory = hpffi_stage_part("communication", array, on_device, stores);
    while (*link && ((*link)->set != set || (*link)->owned_shadows != owned_shadows ||
                     (*link)->on_device != on_device))
        link = &(*link)->next;
    if (*link)
        return (*link)->array;
    *link = hpffi_allocate(sizeof **link);
    **link = (wrapper){.set = set, .owned_shadows = owned_shadows, .on_device = on_device};
    wrap(*link, array, memory);
    return (*link)->array;
}

void hpffi_unwrap(hpffi_part *part)
{
    while (part->wrappers) {
        wrapper *oldest = part->wrappers;
        part->wrappers = oldest->next;
        hpffi_check(hpf_array_destroy(&oldest->array));
        free(oldest);
    }
}
