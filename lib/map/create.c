/* Making and freeing maps. */
#include "base/key.h"
#include "map/derive.h"
#include "map/equal.h"

/* Give each distributed dimension of the template its axis, and derive what lies along it. */
static hpf_status lay_axes(hpfi_map *map)
{
    const hpfi_template *root = map->root;
    int stride = 1;

    for (int t = 0; t < root->ndims; t++) {
        const hpfi_template_dim *source = &root->dim[t];
        const hpfi_landing *landing = &map->alignment.with[t];
        if (source->format == HPF_COLLAPSED)
            continue;
        hpfi_axis *axis = &map->axis[map->axes++];
        *axis = (hpfi_axis){.size = source->parts, .stride = stride, .dim = landing->dim};
        stride *= source->parts;
        if (axis->dim >= 0) {
            hpfi_dim *dim = &map->dim[axis->dim];
            HPFI_PASS(hpfi_dim_derive(source, landing->cells, dim->lo, dim, &axis->mirrored));
        } else {
            HPFI_PASS(hpfi_dim_holders(source, landing->cells, &axis->holders));
            map->copies *= axis->holders.count;
        }
    }
    if (map->axes == 0) {
        map->copies = root->members.count;
        map->axis[map->axes++] =
            (hpfi_axis){map->copies, 1, -1, false, hpfi_rank_list_spaced(0, map->copies, 1)};
    }
    return HPF_SUCCESS;
}

static void measure(hpfi_map *map)
{
    map->hash = hpfi_map_hash(map);
    map->fingerprint = hpfi_hash_word(map->root->fingerprint, map->hash);
    for (int t = 0; t < map->root->ndims; t++) {
        const hpfi_landing *landing = &map->alignment.with[t];
        const hpf_index words[] = {landing->kind, landing->dim, landing->cells.first,
                                   landing->cells.count, landing->cells.step};
        map->fingerprint = hpfi_hash_bytes(map->fingerprint, words, sizeof words);
    }
    map->bytes = sizeof *map + map->root->bytes;
    for (int d = 0; d < map->ndims; d++) {
        const hpfi_dim *dim = &map->dim[d];
        const bool cyclic = dim->kind == HPFI_DIM_CYCLIC;
        map->form = hpfi_hash_bytes(map->form, cyclic ? &dim->rule : NULL, sizeof dim->rule);
        map->bytes += hpfi_dim_bytes(dim);
    }
    for (int a = 0; a < map->axes; a++)
        map->bytes += hpfi_rank_list_bytes(&map->axis[a].holders);
}

hpf_status hpfi_map_on_template(const hpfi_template *root, int ndims, const hpf_bounds bounds[],
                                const hpfi_alignment *alignment, hpfi_map **map)
{
    HPFI_PASS(HPFI_ALLOC(*map, 1));
    **map = (hpfi_map){.ndims = ndims,
                       .copies = 1,
                       .ranks = root->ranks,
                       .root = hpfi_template_retain(root),
                       .alignment = *alignment,
                       .aligned = true,
                       .references = 1};
    for (int d = 0; d < ndims; d++)
        (*map)->dim[d] = hpfi_dim_whole(bounds[d].lo, hpfi_bounds_extent(bounds[d]));

    const hpf_status status = lay_axes(*map);
    if (status == HPF_SUCCESS)
        measure(*map);
    else
        hpfi_map_release(map);
    return status;
}

hpf_status hpfi_map_of_template(const hpfi_template *root, hpfi_map **map)
{
    const hpfi_alignment identity = hpfi_alignment_identity(root);
    hpf_bounds bounds[HPF_MAX_DIMS];

    for (int t = 0; t < root->ndims; t++)
        bounds[t] = (hpf_bounds){root->dim[t].lo, root->dim[t].lo + root->dim[t].extent - 1};
    HPFI_PASS(hpfi_map_on_template(root, root->ndims, bounds, &identity, map));
    (*map)->aligned = false;
    return HPF_SUCCESS;
}

/* Takes over the template, and passes a failed `status` through. */
static hpf_status distribute(hpf_status status, hpfi_template *root, hpfi_map **map)
{
    *map = NULL;
    if (status == HPF_SUCCESS)
        status = hpfi_map_of_template(root, map);
    hpfi_template_release(&root);
    return status;
}

hpf_status hpfi_map_create(int ranks, int ndims, const hpf_bounds bounds[],
                           const char *distribution, hpfi_map **map)
{
    hpfi_template *root = NULL;
    const hpf_status status = hpfi_template_parse(ranks, ndims, bounds, distribution, &root);
    return distribute(status, root, map);
}

hpf_status hpfi_map_create_struct(int ranks, int ndims, const hpf_bounds bounds[],
                                  const hpf_distribution *distribution, hpfi_map **map)
{
    hpfi_template *root = NULL;
    const hpf_status status = hpfi_template_create(ranks, ndims, bounds, distribution, NULL, &root);
    return distribute(status, root, map);
}

/* By the text, or without one by the struct. */
static hpf_status align(const hpfi_map *target, int ndims, const hpf_bounds bounds[],
                        const char *text, const hpf_alignment *given, hpfi_map **map)
{
    hpf_bounds target_bounds[HPF_MAX_DIMS];
    const hpfi_alignment_spaces spaces = {ndims, target->ndims, bounds, target_bounds};
    hpfi_alignment inner = {0};

    *map = NULL;
    hpfi_map_bounds(target, target_bounds);
    HPFI_PASS(hpfi_bounds_check(ndims, bounds));
    HPFI_PASS(text ? hpfi_alignment_parse(&spaces, text, &inner)
                   : hpfi_alignment_from_struct(&spaces, given, &inner));
    const hpfi_alignment both =
        hpfi_alignment_compose(target->root, &target->alignment, target_bounds, &inner);
    return hpfi_map_on_template(target->root, ndims, bounds, &both, map);
}

hpf_status hpfi_map_align(const hpfi_map *target, int ndims, const hpf_bounds bounds[],
                          const char *alignment, hpfi_map **map)
{
    return align(target, ndims, bounds, alignment, NULL, map);
}

hpf_status hpfi_map_align_struct(const hpfi_map *target, int ndims, const hpf_bounds bounds[],
                                 const hpf_alignment *alignment, hpfi_map **map)
{
    return align(target, ndims, bounds, NULL, alignment, map);
}

hpfi_map *hpfi_map_retain(const hpfi_map *map)
{
    hpfi_map *shared = (hpfi_map *)map;
    shared->references++;
    return shared;
}

void hpfi_map_release(hpfi_map **map)
{
    hpfi_map *old = *map;

    *map = NULL;
    if (!old || --old->references > 0)
        return;
    for (int d = 0; d < old->ndims; d++)
        hpfi_dim_free(&old->dim[d]);
    for (int a = 0; a < old->axes; a++)
        hpfi_rank_list_free(&old->axis[a].holders);
    hpfi_template_release(&old->root);
    free(old);
}
