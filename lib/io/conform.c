/* Which box of a stored array a section goes to, and which way round. */
#include "io/conform.h"

#include <inttypes.h>

hpf_status hpfi_check_stored_order(const hpf_order *order)
{
    if (order && *order != HPF_FIRST_FASTEST && *order != HPF_LAST_FASTEST)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a storage order", (int)*order);
    return HPF_SUCCESS;
}

/* The same elements, with the dimensions numbered from the other end. */
static hpf_stored_array as_first_fastest(const hpf_stored_array *listed)
{
    hpf_stored_array reversed = *listed;

    reversed.order = HPF_FIRST_FASTEST;
    for (int d = 0; d < listed->ndims; d++)
        reversed.extent[d] = listed->extent[listed->ndims - 1 - d];
    return reversed;
}

static hpf_status take_range(hpf_range range, int d, hpf_index extent, hpfi_span *span)
{
    const hpf_index lo = range.lo == INT64_MIN ? 0 : range.lo;
    const hpf_index hi = range.hi == INT64_MAX ? extent - 1 : range.hi;
    const hpf_index step = range.step ? range.step : 1;

    if (step < 0)
        return HPFI_FAIL(HPF_ERR_ARG, "a stored array's section has no negative steps");
    *span = (hpfi_span){0, 0, 1};
    if (hi < lo)
        return HPF_SUCCESS;
    const hpf_index last = lo < 0 ? lo : hi - (hi - lo) % step;
    if (last < 0 || last >= extent)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "index %" PRId64 ", counting from 0, is outside the stored array's %s "
                         "dimension, which has %" PRId64,
                         last, hpfi_ordinal(d), extent);
    *span = hpfi_span_make(lo, (hi - lo) / step + 1, step);
    return HPF_SUCCESS;
}

/* Leave `shape` with the counts of the box. */
static hpf_status take_box(const hpf_range ranges[], hpf_stored_array *shape, hpfi_file_box *box)
{
    *box = hpfi_whole_box(shape);
    for (int p = 0; ranges && p < shape->ndims; p++) {
        const int d = hpfi_stored_dim_by_speed(shape, p);
        HPFI_PASS(take_range(ranges[d], d, shape->extent[d], &box->span[p]));
        shape->extent[d] = box->span[p].count;
    }
    return HPF_SUCCESS;
}

static hpf_status pair_dimensions(const hpf_stored_array *shape, hpfi_file_section *section)
{
    const int ndims = section->array->map->ndims;
    hpf_index extent[HPF_MAX_DIMS] = {0};
    char theirs[HPF_MAX_DIMS * 24], ours[HPF_MAX_DIMS * 24];
    bool conforms = true;
    int d = 0;

    section->dim[0] = -1; /* for a scalar */
    for (int e = 0; e < ndims; e++)
        extent[e] = section->span[e].count;
    for (int s = 0; s < shape->ndims && conforms; s++) {
        while (d < ndims && extent[d] == 1)
            d++;
        conforms = shape->extent[s] == 1 || (d < ndims && extent[d] == shape->extent[s]);
        section->dim[hpfi_stored_dim_by_speed(shape, s)] = shape->extent[s] == 1 ? -1 : d++;
    }
    for (; d < ndims; d++)
        conforms &= extent[d] == 1;
    if (!conforms)
        return HPFI_FAIL(HPF_ERR_SHAPE, "its shape is (%s), but that of %s is (%s)",
                         hpfi_indices_text(shape->ndims, shape->extent, theirs),
                         section->array->label, hpfi_indices_text(ndims, extent, ours));
    return HPF_SUCCESS;
}

static bool order_matters(const hpf_stored_array *shape)
{
    int long_dims = 0;

    for (int d = 0; d < shape->ndims; d++) {
        if (shape->extent[d] == 0)
            return false;
        long_dims += shape->extent[d] > 1;
    }
    return long_dims > 1;
}

/* Fortran's interfaces to HDF5 and NetCDF list the dimensions in reverse, and leave no sign. */
static hpf_status settle_order(const char *name, hpf_stored_array *shape,
                               hpfi_file_section *section)
{
    const hpf_stored_array reversed = as_first_fastest(shape);

    if (section->array->options.order != HPF_FIRST_FASTEST ||
        pair_dimensions(&reversed, section) != HPF_SUCCESS)
        return HPF_SUCCESS;
    if (order_matters(&reversed) && pair_dimensions(shape, section) == HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "'%s' fits %s both as it is and transposed, and does not record which is "
                         "meant; set the option `stored_order` to HPF_FIRST_FASTEST if Fortran "
                         "wrote it, or to HPF_LAST_FASTEST if C or h5py did",
                         name, section->array->label);
    *shape = reversed;
    return HPF_SUCCESS;
}

hpf_status hpfi_file_conform(hpfi_file *file, const char *name, const hpf_read_options *options,
                             hpfi_file_section *section)
{
    const hpf_order *given = options->stored_order;

    if (file->order_is_mixed && !given)
        return HPFI_FAIL(
            HPF_ERR_ARG,
            "the array that '%s' was written from had its indices in another order "
            "than the file; set the option `stored_order` to read it as the file has it",
            name);
    if (file->order_is_unknown && given && *given == HPF_FIRST_FASTEST)
        file->stored = as_first_fastest(&file->stored);
    hpf_stored_array shape = file->stored;
    HPFI_PASS(take_box(options->from, &shape, &section->box));
    if (file->order_is_unknown && !given)
        HPFI_PASS(settle_order(name, &shape, section));
    return pair_dimensions(&shape, section);
}
