/* Strides, padding, and the address of a cell. */
#include "array/layout.h"

#include "schedule/ghosts.h"

#include <inttypes.h>

/* Walking with a stride that is a multiple of these meets the same few cache sets again and again:
 * those of the first level for rows, and of the outer levels for planes. */
enum { ALIASING_ROW = 4 << 10, ALIASING_PLANE = 256 << 10 };
enum { DEVICE_CACHE_LINE = 128 };

static hpf_status too_large(const hpf_array *array)
{
    return HPFI_FAIL(HPF_ERR_LIMIT, "a rank's part of %s exceeds the limit of 2^60 bytes",
                     array->label);
}

void hpfi_layout_measure(hpf_array *array)
{
    const hpfi_map *map = array->map;
    hpf_view *view = &array->view;
    bool owns = array->place.holds;

    *view = (hpf_view){.ndims = map->ndims, .primary = owns && array->place.copy == 0};
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        view->count[d] = d >= map->ndims;
    for (int d = 0; d < map->ndims; d++) {
        const int part = array->place.part[d];
        view->count[d] = array->place.holds ? hpfi_dim_count(&map->dim[d], part) : 0;
        view->first[d] = array->place.holds ? hpfi_dim_first(&map->dim[d], part) : map->dim[d].lo;
        owns &= view->count[d] > 0;
    }
    if (array->options.irregular_halo) {
        view->shadow[array->options.irregular_dim].hi = array->options.irregular_halo->count;
        return;
    }
    if (!owns && !(array->place.holds && array->options.shadow_when_empty))
        return;
    for (int d = 0; d < map->ndims; d++) {
        const hpf_width asked = array->options.shadow[d];
        const hpf_index below = view->first[d] - map->dim[d].lo;
        view->shadow[d].lo = asked.lo == HPF_FULL_SHADOW ? below : asked.lo;
        view->shadow[d].hi =
            asked.hi == HPF_FULL_SHADOW ? map->dim[d].extent - below - view->count[d] : asked.hi;
    }
}

hpf_index hpfi_layout_line(const hpf_array *array)
{
    return hpfi_array_on_device(array) ? DEVICE_CACHE_LINE : HPFI_CACHE_LINE;
}

static hpf_index padded(const hpf_array *array, hpf_index stride, int position)
{
    const hpf_index size = (hpf_index)array->element.size, line = hpfi_layout_line(array) / size;

    if (hpfi_layout_line(array) % size != 0 || stride < line)
        return stride;
    stride = position == 1 ? hpfi_round_up(stride, line) : stride;
    return stride % ((position == 1 ? ALIASING_ROW : ALIASING_PLANE) / size) == 0 ? stride + line
                                                                                  : stride;
}

static hpf_status choose_strides(hpf_array *array)
{
    const hpf_index size = (hpf_index)array->element.size;
    const bool pad = !array->options.dense && !array->wrapped;
    hpf_view *view = &array->view;
    hpf_index stride = 1, bytes;

    for (int position = 0; position < view->ndims; position++) {
        const int d = hpfi_array_dim_by_speed(array, position);
        view->stride[d] = pad && position > 0 ? padded(array, stride, position) : stride;
        if (!hpfi_mul_fits(view->stride[d], hpfi_max(hpfi_stored_extent(view, d), 1), &stride) ||
            !hpfi_mul_fits(stride, size, &bytes))
            return too_large(array);
    }
    return HPF_SUCCESS;
}

/* Each dimension must step over all that those with smaller strides cover. */
static hpf_status adopt_strides(hpf_array *array, const hpf_index stride[])
{
    hpf_view *view = &array->view;
    hpf_index covered[HPF_MAX_DIMS], all = 1;

    for (int d = 0; d < view->ndims; d++) {
        view->stride[d] = stride[d];
        if (!hpfi_within_limit(stride[d]) ||
            !hpfi_mul_fits(hpfi_abs(stride[d]), hpfi_max(hpfi_stored_extent(view, d) - 1, 0),
                           &covered[d]) ||
            !hpfi_add_fits(all, covered[d], &all))
            return too_large(array);
    }
    if (!hpfi_mul_fits(all, (hpf_index)array->element.size, &all))
        return too_large(array);
    for (int d = 0; hpfi_stores_cells(view) && d < view->ndims; d++) {
        hpf_index inside = 1;
        for (int e = 0; e < view->ndims; e++)
            inside += e != d && hpfi_abs(stride[e]) <= hpfi_abs(stride[d]) ? covered[e] : 0;
        if (hpfi_stored_extent(view, d) > 1 && hpfi_abs(stride[d]) < inside)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "stride %" PRId64 " in the %s dimension of %s makes cells overlap; "
                             "with the shadows it must be at least %" PRId64,
                             stride[d], hpfi_ordinal(d), array->label, inside);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_layout_choose(hpf_array *array, const hpf_index stride[])
{
    hpfi_layout_measure(array);
    return stride ? adopt_strides(array, stride) : choose_strides(array);
}

bool hpfi_stores_cells(const hpf_view *view)
{
    for (int d = 0; d < view->ndims; d++)
        if (hpfi_stored_extent(view, d) == 0)
            return false;
    return true;
}

ptrdiff_t hpfi_owned_offset(const hpf_array *array)
{
    hpf_index cells = 0;

    for (int d = 0; d < array->view.ndims; d++)
        cells += array->view.shadow[d].lo * array->view.stride[d];
    return cells * (ptrdiff_t)array->element.size;
}

void hpfi_layout_place(hpf_array *array, void *base)
{
    array->view.base = base;
    array->view.data = base ? (char *)base + hpfi_owned_offset(array) : NULL;
}

hpfi_footprint hpfi_array_footprint(const hpf_array *array)
{
    const hpf_view *view = &array->view;
    hpfi_footprint bytes = {(uintptr_t)view->base, (uintptr_t)view->base + array->element.size};

    if (!hpfi_stores_cells(view))
        return (hpfi_footprint){0, 0};
    for (int d = 0; d < view->ndims; d++) {
        const hpf_index covered =
            (hpfi_stored_extent(view, d) - 1) * view->stride[d] * (hpf_index)array->element.size;
        if (covered < 0)
            bytes.begin += (uintptr_t)covered;
        else
            bytes.end += (uintptr_t)covered;
    }
    return bytes;
}

/* False if this rank stores no cell for the index. */
static bool find_local(const hpf_array *array, int d, hpf_index index, hpf_index *local)
{
    const hpf_irregular_halo *halo = array->options.irregular_halo;
    const hpfi_dim *dim = &array->map->dim[d];
    const hpf_view *view = &array->view;
    const hpf_width shadow = halo ? (hpf_width){0, 0} : view->shadow[d];

    if (halo && d == array->options.irregular_dim && (*local = hpfi_ghosts_find(halo, index)) >= 0)
        return true;
    if (dim->contiguous) {
        if (index < view->first[d] - shadow.lo ||
            index >= view->first[d] + view->count[d] + shadow.hi)
            return false;
        *local = index - view->first[d];
        return true;
    }
    if (view->count[d] == 0 || !hpfi_dim_holds(dim, array->place.part[d], index))
        return false;
    *local = hpfi_dim_local(dim, index);
    return true;
}

void *hpfi_array_at(const hpf_array *array, const hpf_index index[])
{
    hpf_index cells = 0, local = 0;

    for (int d = 0; d < array->view.ndims; d++) {
        if (!find_local(array, d, index[d], &local))
            return NULL;
        cells += local * array->view.stride[d];
    }
    return (char *)array->view.data + cells * (hpf_index)array->element.size;
}
