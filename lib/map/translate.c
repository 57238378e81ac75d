/* Renumbering a map's ranks for another group. */
#include "map/translate.h"

static hpf_status translate_members(const hpfi_rank_list *members, const hpfi_rank_list *ranks,
                                    const char *owner, int translated[])
{
    for (int m = 0; m < members->count; m++) {
        translated[m] = hpfi_rank_list_find(ranks, hpfi_rank_list_at(members, m));
        if (translated[m] < 0)
            return HPFI_FAIL(HPF_ERR_ARG, "%s is mapped onto rank %d, which is outside the task",
                             owner, hpfi_rank_list_at(members, m));
    }
    return HPF_SUCCESS;
}

static hpf_dim_format format_of(const hpfi_template_dim *dim)
{
    const bool has_block = dim->format == HPF_BLOCK || dim->format == HPF_CYCLIC;

    return (hpf_dim_format){.format = dim->format,
                            .parts = dim->parts,
                            .block = has_block ? dim->block : 0,
                            .first = dim->first,
                            .sizes = dim->sizes,
                            .owners = dim->owners};
}

hpf_status hpfi_map_translate(const hpfi_map *map, const hpfi_rank_list *ranks, const char *owner,
                              hpfi_map **translated)
{
    const hpfi_template *old = map->root;
    hpf_distribution distribution = {.rank_count = old->members.count};
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpfi_template *root = NULL;
    int *members = NULL;
    hpf_status status;

    *translated = NULL;
    if (old->dim[0].directory)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "%s is on a map from hpf_map_from_owners, which serves one context only",
                         owner);
    HPFI_TRY(HPFI_ALLOC(members, old->members.count));
    HPFI_TRY(translate_members(&old->members, ranks, owner, members));
    distribution.ranks = members;
    for (int t = 0; t < old->ndims; t++) {
        bounds[t] = (hpf_bounds){old->dim[t].lo, old->dim[t].lo + old->dim[t].extent - 1};
        distribution.dim[t] = format_of(&old->dim[t]);
    }
    HPFI_TRY(hpfi_template_create(ranks->count, old->ndims, bounds, &distribution, NULL, &root));
    hpfi_map_bounds(map, bounds);
    status = map->aligned
                 ? hpfi_map_on_template(root, map->ndims, bounds, &map->alignment, translated)
                 : hpfi_map_of_template(root, translated);
done:
    hpfi_template_release(&root);
    free(members);
    return status;
}
