/* Walking over the owned blocks of a section. */
#include "array/blocks.h"

typedef struct {
    hpfi_vector stretches[HPF_MAX_DIMS];
    hpfi_stretch block[HPF_MAX_DIMS];
    hpfi_block_visitor *visit;
    void *argument;
} block_walk;

static hpf_status walk_from(block_walk *walk, int dim)
{
    if (dim < 0)
        return walk->visit(walk->block, walk->argument);
    for (size_t i = 0; i < walk->stretches[dim].count; i++) {
        walk->block[dim] = ((const hpfi_stretch *)walk->stretches[dim].items)[i];
        HPFI_PASS(walk_from(walk, dim - 1));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_for_each_block(const hpfi_map *map, const hpfi_place *place,
                               const hpfi_span section[], hpfi_block_visitor *visit, void *argument)
{
    block_walk walk = {.visit = visit, .argument = argument};
    hpf_status status;

    if (!place->holds)
        return HPF_SUCCESS;
    for (int d = 0; d < map->ndims; d++)
        HPFI_TRY(hpfi_dim_stretches(&map->dim[d], place->part[d], hpfi_span_ascending(section[d]),
                                    &walk.stretches[d]));
    status = walk_from(&walk, map->ndims - 1);
done:
    for (int d = 0; d < map->ndims; d++)
        hpfi_vector_free(&walk.stretches[d]);
    return status;
}

char *hpfi_block_address(const hpf_array *array, const hpfi_stretch stretch[])
{
    hpf_index cells = 0;

    for (int d = 0; d < array->view.ndims; d++)
        cells += stretch[d].local.first * array->view.stride[d];
    return (char *)array->view.data + cells * (hpf_index)array->element.size;
}
