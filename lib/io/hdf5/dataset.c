/* The arrays of an HDF5 file. HDF5 lists the slowest dimension first. */
#include "comm/collective.h"
#include "io/hdf5/common.h"
#include "io/hdf5/inflate.h"
#include "io/tiles.h"

/* It fits the cache that HDF5 gives a reader. */
enum { CHUNK_BYTES = 1 << 20 };

void hpfi_hdf5_deselect(hpfi_hdf5_file *hdf5)
{
    hpfi_hdf5_release(&hdf5->dataset);
    hpfi_hdf5_release(&hdf5->memory_type);
#ifdef HAVE_DEFLATE
    hpfi_inflater_destroy(&hdf5->inflater);
#endif
}

static void compress(hpfi_file *file, hid_t layout)
{
    const hpfi_file_box all = hpfi_whole_box(&file->stored);
    hsize_t listed[HPF_MAX_DIMS];

    if (hpfi_file_box_count(&all) == 0)
        return;
    const hpfi_file_tiles tiles = hpfi_file_tiles_of(file, &all, CHUNK_BYTES);
    for (int p = 0; p < all.ndims; p++)
        listed[all.ndims - 1 - p] = (hsize_t)(file->chunk[p] = tiles.length[p]);
    H5Pset_chunk(layout, all.ndims, listed);
    H5Pset_shuffle(layout);
    H5Pset_deflate(layout, (unsigned)file->options.compression);
}

hpf_status hpfi_hdf5_add(hpfi_file *file, const char *name, bool zeroed)
{
    hpfi_hdf5_file *hdf5 = file->state;
    const hpf_stored_array *stored = &file->stored;
    hsize_t extents[HPF_MAX_DIMS];

    hpfi_hdf5_deselect(hdf5);
    for (int p = 0; p < stored->ndims; p++)
        extents[stored->ndims - 1 - p] = (hsize_t)hpfi_stored_extent(stored, p);
    hid_t space = H5Screate_simple(stored->ndims, extents, NULL);
    hid_t links = H5Pcreate(H5P_LINK_CREATE), layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_char_encoding(links, H5T_CSET_UTF8);
    H5Pset_fill_time(layout, zeroed ? H5D_FILL_TIME_ALLOC : H5D_FILL_TIME_NEVER);
    if (file->options.compression)
        compress(file, layout);
    hdf5->memory_type = hpfi_hdf5_type(stored->type, stored->element_size);
    hdf5->dataset =
        H5Dcreate2(hdf5->file, name, hdf5->memory_type, space, links, layout, H5P_DEFAULT);
    /* Adding the attribute is collective, so all ranks must do it or none. */
    hpf_status status = hpfi_agree(file->group, hpfi_hdf5_checked(hdf5->dataset, "add an array"));
    hpfi_hdf5_release(&space);
    hpfi_hdf5_release(&links);
    hpfi_hdf5_release(&layout);
    int8_t reversed = (int8_t)(stored->order == HPF_FIRST_FASTEST);
    if (status == HPF_SUCCESS && stored->ndims > 1)
        status = hpfi_hdf5_attribute(
            file, &(hpfi_attribute){name, HPFI_ORDER_ATTRIBUTE, false, HPF_INT8, 1, &reversed});
    return status;
}

static hpf_status describe_shape(hpfi_file *file, const char *name, hid_t space)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    hpf_stored_array *stored = &file->stored;
    hsize_t extents[HPF_MAX_DIMS];
    int8_t reversed = 0;

    hpfi_file_select(file, &(hpf_stored_array){.ndims = H5Sget_simple_extent_ndims(space)});
    HPFI_PASS(hpfi_hdf5_checked(stored->ndims, "read"));
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return HPFI_FAIL(HPF_ERR_IO, "'%s' has no shape and no data", name);
    if (stored->ndims > HPF_MAX_DIMS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' has more than the limit of %d dimensions", name,
                         HPF_MAX_DIMS);
    file->order_is_unknown = H5Aexists(hdf5->dataset, HPFI_ORDER_ATTRIBUTE) <= 0;
    if (!file->order_is_unknown)
        HPFI_PASS(hpfi_hdf5_get_attribute(
            hdf5->dataset,
            &(hpfi_attribute){name, HPFI_ORDER_ATTRIBUTE, false, HPF_INT8, 1, &reversed}));
    stored->order = reversed ? HPF_FIRST_FASTEST : HPF_LAST_FASTEST;
    H5Sget_simple_extent_dims(space, extents, NULL);
    for (int p = 0; p < stored->ndims; p++)
        stored->extent[hpfi_stored_dim_by_speed(stored, p)] =
            (hpf_index)(extents[stored->ndims - 1 - p] & INT64_MAX);
    return HPF_SUCCESS;
}

static hpf_status check_filters(const char *name, hid_t layout)
{
    for (int f = 0; f < H5Pget_nfilters(layout); f++) {
        char title[64] = "";
        const H5Z_filter_t filter = H5Pget_filter2(layout, (unsigned)f, NULL, &(size_t){0}, NULL,
                                                   sizeof title, title, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return HPFI_FAIL(HPF_ERR_IO,
                             "'%s' needs the filter %d ('%s'), which this HDF5 lacks; put its "
                             "plugin on HDF5_PLUGIN_PATH, or save the array with gzip",
                             name, (int)filter, title);
    }
    return HPF_SUCCESS;
}

/* Writing to such an array would change the other file in place. */
static bool is_in_another_file(const hpfi_hdf5_file *hdf5, hid_t layout)
{
    hid_t holder = H5Iget_file_id(hdf5->dataset);
    const bool is_linked = holder != hdf5->file;

    hpfi_hdf5_release(&holder);
    return is_linked || H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) > 0;
}

static hpf_status describe_layout(hpfi_file *file, const char *name, hid_t layout)
{
    const int ndims = file->stored.ndims;
    hsize_t listed[HPF_MAX_DIMS];
    hpf_index bytes = 0;

    if (!hpfi_stored_bytes(&file->stored, &bytes))
        return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' exceeds the limit of 2^60 bytes", name);
    if (file->writing && is_in_another_file(file->state, layout))
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "'%s' lies in another file", name);
    if (H5Pget_layout(layout) == H5D_CHUNKED && H5Pget_chunk(layout, HPF_MAX_DIMS, listed) == ndims)
        for (int p = 0; p < ndims; p++)
            file->chunk[p] = hpfi_max((hpf_index)(listed[ndims - 1 - p] & UINT32_MAX), 1);
    return check_filters(name, layout);
}

hpf_status hpfi_hdf5_find(hpfi_file *file, const char *name)
{
    hpfi_hdf5_file *hdf5 = file->state;
    hpf_status status;

    hpfi_hdf5_deselect(hdf5);
    if (!name)
        return HPFI_FAIL(HPF_ERR_ARG, "it is an HDF5 file, whose arrays go by name");
    hdf5->dataset = H5Dopen2(hdf5->file, name, H5P_DEFAULT);
    if (hdf5->dataset < 0 && H5Lexists(hdf5->file, name, H5P_DEFAULT) <= 0)
        return HPFI_FAIL(HPF_ERR_IO, "it has no array called '%s'", name);
    if (hdf5->dataset < 0)
        return HPFI_FAIL(HPF_ERR_IO, "'%s' in it is not an array, or is damaged", name);
    hid_t space = H5Dget_space(hdf5->dataset), type = H5Dget_type(hdf5->dataset);
    hid_t layout = H5Dget_create_plist(hdf5->dataset);
    HPFI_TRY(describe_shape(file, name, space));
    HPFI_TRY(hpfi_hdf5_match_type(file, type));
    HPFI_TRY(describe_layout(file, name, layout));
#ifdef HAVE_DEFLATE
    if (!file->writing)
        status = hpfi_inflater_create(file, layout, type, &hdf5->inflater);
#endif
done:
    hpfi_hdf5_release(&space);
    hpfi_hdf5_release(&type);
    hpfi_hdf5_release(&layout);
    return status;
}

hpf_status hpfi_hdf5_move(hpfi_file *file, const hpfi_file_box *box, void *buffer)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    const int ndims = box ? box->ndims : 1;
    hsize_t start[HPF_MAX_DIMS], step[HPF_MAX_DIMS], count[HPF_MAX_DIMS] = {1};
    char nothing = 0;

#ifdef HAVE_DEFLATE
    if (box && hdf5->inflater && hpfi_inflater_read(hdf5->inflater, file, box, buffer))
        return HPF_SUCCESS;
#endif
    for (int p = 0; box && p < ndims; p++) {
        start[ndims - 1 - p] = (hsize_t)box->span[p].first;
        step[ndims - 1 - p] = (hsize_t)box->span[p].step;
        count[ndims - 1 - p] = (hsize_t)box->span[p].count;
    }
    hid_t in_file = H5Dget_space(hdf5->dataset), in_memory = H5Screate_simple(ndims, count, NULL);
    hid_t manner = H5Pcreate(H5P_DATASET_XFER);
    if (!box) {
        H5Sselect_none(in_file);
        H5Sselect_none(in_memory);
    } else if (file->stored.ndims > 0) {
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, step, count, NULL);
    }
    if (file->together)
        H5Pset_dxpl_mpio(manner, H5FD_MPIO_COLLECTIVE);
    const hpf_status status =
        file->writing ? hpfi_hdf5_checked(H5Dwrite(hdf5->dataset, hdf5->memory_type, in_memory,
                                                   in_file, manner, box ? buffer : &nothing),
                                          "write")
                      : hpfi_hdf5_checked(H5Dread(hdf5->dataset, hdf5->memory_type, in_memory,
                                                  in_file, manner, buffer),
                                          "read");
    hpfi_hdf5_release(&manner);
    hpfi_hdf5_release(&in_file);
    hpfi_hdf5_release(&in_memory);
    return status;
}
