/* The boxes that a rank owns and stores, and walking over their rows. */
#include "array/region.h"

hpfi_cells hpfi_owned_cells(const hpfi_map *map, int rank)
{
    const hpfi_place place = hpfi_map_place(map, rank);
    hpfi_cells owned = {0};

    for (int d = 0; d < map->ndims; d++)
        owned.span[d] =
            (hpfi_span){hpfi_dim_first(&map->dim[d], place.part[d]),
                        place.holds ? hpfi_dim_count(&map->dim[d], place.part[d]) : 0, 1};
    return owned;
}

hpfi_cells hpfi_stored_cells(const hpf_array *array, int rank)
{
    const hpfi_map *map = array->map;
    hpfi_cells cells = hpfi_owned_cells(map, rank);

    if (hpfi_cells_are_empty(&cells, map->ndims) &&
        !(array->options.shadow_when_empty && hpfi_map_place(map, rank).holds))
        return cells;
    for (int d = 0; d < map->ndims; d++) {
        const hpf_width shadow = array->options.shadow[d];
        const hpfi_dim *dim = &map->dim[d];
        const hpfi_span owned = cells.span[d];
        cells.span[d] = hpfi_span_between(
            shadow.lo == HPF_FULL_SHADOW ? dim->lo : owned.first - shadow.lo,
            shadow.hi == HPF_FULL_SHADOW ? hpfi_dim_hi(dim) : hpfi_span_last(owned) + shadow.hi);
    }
    return cells;
}

void hpfi_for_each_row(const hpf_array *array, const hpfi_cells *box, hpfi_row_visitor *visit,
                       void *argument)
{
    hpf_index count[HPF_MAX_DIMS] = {1}, at[HPF_MAX_DIMS] = {0};
    ptrdiff_t step[HPF_MAX_DIMS] = {0};
    char *row = hpfi_cells_address(array, box);
    int loops = 0;

    for (int position = 0; position < array->view.ndims; position++) {
        const int d = hpfi_array_dim_by_speed(array, position);
        if (box->span[d].count == 1)
            continue;
        count[loops] = box->span[d].count;
        step[loops++] = box->span[d].step * array->view.stride[d] * (ptrdiff_t)array->element.size;
    }
    for (;;) {
        int l = 1;
        visit(row, step[0], count[0], argument);
        for (; l < loops && ++at[l] == count[l]; l++) {
            row -= (count[l] - 1) * step[l];
            at[l] = 0;
        }
        if (l >= loops)
            return;
        row += step[l];
    }
}
