/* Numbers and text attached to an HDF5 file or one of its arrays. */
#include "io/hdf5/common.h"

#include <inttypes.h>
#include <string.h>

static hid_t memory_type(const hpfi_attribute *attribute)
{
    hpfi_element element = {0};

    if (!attribute->is_text) {
        hpfi_element_make(attribute->type, 0, &element);
        return hpfi_hdf5_type(element.type, element.size);
    }
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, (size_t)attribute->count);
    H5Tset_cset(text, H5T_CSET_UTF8);
    return text;
}

static hpf_status put(hid_t owner, const hpfi_attribute *attribute, bool replace)
{
    if (H5Aexists(owner, attribute->name) > 0 &&
        (!replace || H5Adelete(owner, attribute->name) < 0))
        return HPFI_FAIL(HPF_ERR_ARG, "it has an attribute called '%s' already", attribute->name);
    hid_t type = memory_type(attribute);
    hid_t space = attribute->is_text || attribute->count == 1
                      ? H5Screate(H5S_SCALAR)
                      : H5Screate_simple(1, &(hsize_t){(hsize_t)attribute->count}, NULL);
    hid_t handle = H5Acreate2(owner, attribute->name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    const hpf_status status = hpfi_hdf5_checked(
        handle < 0 ? handle : H5Awrite(handle, type, attribute->values), "write an attribute");
    hpfi_hdf5_release(&handle);
    hpfi_hdf5_release(&space);
    hpfi_hdf5_release(&type);
    return status;
}

/* Text may have a fixed length, with or without a zero, or a variable one, as h5py writes it. */
static hpf_status get_text(hid_t handle, hid_t type, const hpfi_attribute *attribute)
{
    const bool variable = H5Tis_variable_str(type) > 0;
    char *text = NULL;
    hpf_status status = variable ? HPF_SUCCESS : HPFI_ALLOC(text, H5Tget_size(type) + 1);

    if (status == HPF_SUCCESS)
        status = hpfi_hdf5_checked(H5Aread(handle, type, variable ? (void *)&text : text),
                                   "read an attribute");
    const size_t bytes = text ? strlen(text) + 1 : 1;
    if (status == HPF_SUCCESS && bytes > (size_t)attribute->count)
        status = HPFI_FAIL(HPF_ERR_LIMIT, "attribute '%s' needs %zu bytes, and there are %" PRId64,
                           attribute->name, bytes, attribute->count);
    if (status == HPF_SUCCESS)
        memcpy(attribute->values, text ? text : "", bytes);
    if (variable)
        H5free_memory(text);
    else
        free(text);
    return status;
}

static hpf_status get_numbers(hid_t handle, const hpfi_attribute *attribute)
{
    hid_t type = memory_type(attribute);
    const bool read = H5Aread(handle, type, attribute->values) >= 0;

    hpfi_hdf5_release(&type);
    return read ? HPF_SUCCESS
                : HPFI_FAIL(HPF_ERR_IO, "attribute '%s' cannot be read as %s", attribute->name,
                            hpfi_type_name(attribute->type));
}

hpf_status hpfi_hdf5_get_attribute(hid_t owner, const hpfi_attribute *attribute)
{
    hid_t handle = H5Aopen(owner, attribute->name, H5P_DEFAULT);
    hpf_status status;

    if (handle < 0)
        return HPFI_FAIL(HPF_ERR_IO, "it has no attribute called '%s'", attribute->name);
    hid_t space = H5Aget_space(handle), type = H5Aget_type(handle);
    const hpf_index count = H5Sget_simple_extent_npoints(space);
    const hpf_index wanted = attribute->is_text ? 1 : attribute->count;
    if ((H5Tget_class(type) == H5T_STRING) != attribute->is_text)
        status = HPFI_FAIL(HPF_ERR_IO, "attribute '%s' is %s", attribute->name,
                           attribute->is_text ? "not text" : "text");
    else if (count != wanted)
        status = HPFI_FAIL(HPF_ERR_SHAPE, "attribute '%s' has %" PRId64 " values, not %" PRId64,
                           attribute->name, count, wanted);
    else
        status =
            attribute->is_text ? get_text(handle, type, attribute) : get_numbers(handle, attribute);
    hpfi_hdf5_release(&type);
    hpfi_hdf5_release(&space);
    hpfi_hdf5_release(&handle);
    return status;
}

static hpf_status move(const hpfi_file *file, const hpfi_attribute *attribute)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    const char *name = attribute->owner ? attribute->owner : "/";
    hid_t owner = H5Oopen(hdf5->file, name, H5P_DEFAULT);

    if (owner < 0)
        return HPFI_FAIL(file->writing ? HPF_ERR_ARG : HPF_ERR_IO, "it has no array called '%s'",
                         name);
    const hpf_status status = file->writing ? put(owner, attribute, file->is_copy)
                                            : hpfi_hdf5_get_attribute(owner, attribute);
    hpfi_hdf5_release(&owner);
    return status;
}

hpf_status hpfi_hdf5_attribute(hpfi_file *file, const hpfi_attribute *attribute)
{
    hpf_status status;

    HPFI_HDF5_QUIETLY(status, move(file, attribute));
    return status;
}
