/* An HDF5 file and its arrays. It is written through MPI-IO. It is read by each rank on its own,
 * which a damaged file cannot turn into a collective call that only some ranks make. */
#include "comm/collective.h"
#include "io/hdf5/common.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static hpf_status create_file(const hpfi_file *file, const char *name, hid_t *handle)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);

    /* Without the MPI-IO driver, each rank would write a file of its own over the others'. */
    hpf_status status = hpfi_agree(
        file->group,
        hpfi_hdf5_checked(H5Pset_fapl_mpio(access, file->group->comm, MPI_INFO_NULL), "create it"));
    if (status == HPF_SUCCESS) {
        *handle = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
        status = hpfi_hdf5_checked(*handle, "create it");
    }
    hpfi_hdf5_release(&access);
    return status;
}

/* Many clusters mount Lustre or NFS without flock. A lock that someone holds is no such case. */
static bool file_system_lacks_locks(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return false;
    const bool lacks = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno != EWOULDBLOCK;
    close(descriptor);
    return lacks;
}

/* HDF5's lock keeps readers from a file that another program is changing in place. */
static hpf_status open_for_reading(const char *path, hid_t *handle)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);

    if (file_system_lacks_locks(path))
        H5Pset_file_locking(access, false, true);
    *handle = H5Fopen(path, H5F_ACC_RDONLY, access);
    const hpf_status status = hpfi_hdf5_checked(*handle, "open it");
    hpfi_hdf5_release(&access);
    return status;
}

static hpf_status open_hdf5(hpfi_file *file, const char *path)
{
    hpfi_hdf5_file *hdf5 = NULL;
    char *name = NULL;
    hpf_status status = HPFI_ALLOC(hdf5, 1);

    file->state = hdf5;
    HPFI_TRY(hpfi_agree(file->group, hdf5 ? hpfi_mpi_file_name(path, &name) : status));
    if (file->writing)
        HPFI_HDF5_QUIETLY(status, create_file(file, name, &hdf5->file));
    else
        HPFI_HDF5_QUIETLY(status, open_for_reading(path, &hdf5->file));
done:
    free(name);
    return status;
}

/* Each group on the way must be one or be missing, and the name itself must be missing. */
static hpf_status check_free(const hpfi_hdf5_file *hdf5, const char *name)
{
    char *path = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_concatenate(name, "/", &path));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        hid_t found = H5Oopen(hdf5->file, path, H5P_DEFAULT);
        if (found >= 0 && (!slash[1] || H5Iget_type(found) != H5I_GROUP))
            status = HPFI_FAIL(HPF_ERR_ARG, "it has something called '%s' already", path);
        hpfi_hdf5_release(&found);
        *slash = '/';
    }
done:
    free(path);
    return status;
}

static hpf_status check_name(hpfi_file *file, const char *name)
{
    hpf_status status = HPF_SUCCESS;

    if (!name || !*name || name[strlen(name) - 1] == '/')
        return HPFI_FAIL(HPF_ERR_ARG, "an array in an HDF5 file needs a name");
    if (file->writing)
        HPFI_HDF5_QUIETLY(status, check_free(file->state, name));
    return status;
}

/* HDF5 lists the slowest dimension first. */
static void slowest_first(const hpf_stored_array *stored, const hpf_index values[], hsize_t list[])
{
    for (int position = 0; position < stored->ndims; position++)
        list[stored->ndims - 1 - position] =
            (hsize_t)values[hpfi_stored_dim_by_speed(stored, position)];
}

static hpf_status add_dataset(hpfi_file *file, const char *name)
{
    hpfi_hdf5_file *hdf5 = file->state;
    const hpf_stored_array *stored = &file->stored;
    hsize_t extents[HPF_MAX_DIMS];

    slowest_first(stored, stored->extent, extents);
    hid_t space = H5Screate_simple(stored->ndims, extents, NULL);
    hid_t links = H5Pcreate(H5P_LINK_CREATE), layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_char_encoding(links, H5T_CSET_UTF8);
    H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER);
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

static hpf_status describe_dataset(hpfi_file *file, const char *name, hid_t space, hid_t type)
{
    hpfi_hdf5_file *hdf5 = file->state;
    hpf_stored_array *stored = &file->stored;
    hsize_t extents[HPF_MAX_DIMS];
    hpf_index bytes = 0;
    int8_t reversed = 0;

    *stored = (hpf_stored_array){.ndims = H5Sget_simple_extent_ndims(space)};
    HPFI_PASS(hpfi_hdf5_checked(stored->ndims, "read"));
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return HPFI_FAIL(HPF_ERR_IO, "'%s' has no shape and no data", name);
    if (stored->ndims > HPF_MAX_DIMS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' has more than the limit of %d dimensions", name,
                         HPF_MAX_DIMS);
    HPFI_PASS(hpfi_hdf5_match_type(type, stored));
    file->order_is_unknown = H5Aexists(hdf5->dataset, HPFI_ORDER_ATTRIBUTE) <= 0;
    if (!file->order_is_unknown)
        HPFI_PASS(hpfi_hdf5_attribute(
            file, &(hpfi_attribute){name, HPFI_ORDER_ATTRIBUTE, false, HPF_INT8, 1, &reversed}));
    stored->order = reversed ? HPF_FIRST_FASTEST : HPF_LAST_FASTEST;
    H5Sget_simple_extent_dims(space, extents, NULL);
    for (int position = 0; position < stored->ndims; position++)
        stored->extent[hpfi_stored_dim_by_speed(stored, position)] =
            (hpf_index)(extents[stored->ndims - 1 - position] & INT64_MAX);
    if (!hpfi_stored_bytes(stored, &bytes))
        return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' exceeds the limit of 2^60 bytes", name);
    /* Opaque types convert only if their tags agree. */
    hdf5->memory_type = stored->type == HPF_OPAQUE
                            ? H5Tcopy(type)
                            : hpfi_hdf5_type(stored->type, stored->element_size);
    return HPF_SUCCESS;
}

static hpf_status find_dataset(hpfi_file *file, const char *name)
{
    hpfi_hdf5_file *hdf5 = file->state;

    if (!name)
        return HPFI_FAIL(HPF_ERR_ARG, "it is an HDF5 file, whose arrays are read by name");
    hdf5->dataset = H5Dopen2(hdf5->file, name, H5P_DEFAULT);
    if (hdf5->dataset < 0 && H5Lexists(hdf5->file, name, H5P_DEFAULT) <= 0)
        return HPFI_FAIL(HPF_ERR_IO, "it has no array called '%s'", name);
    if (hdf5->dataset < 0)
        return HPFI_FAIL(HPF_ERR_IO, "'%s' in it is not an array, or is damaged", name);
    hid_t space = H5Dget_space(hdf5->dataset), type = H5Dget_type(hdf5->dataset);
    const hpf_status status = describe_dataset(file, name, space, type);
    hpfi_hdf5_release(&space);
    hpfi_hdf5_release(&type);
    return status;
}

static hpf_status select_dataset(hpfi_file *file, const char *name)
{
    hpfi_hdf5_file *hdf5 = file->state;
    hpf_status status;

    hpfi_hdf5_release(&hdf5->dataset);
    hpfi_hdf5_release(&hdf5->memory_type);
    HPFI_HDF5_QUIETLY(status, file->writing ? add_dataset(file, name) : find_dataset(file, name));
    return status;
}

static hpf_status move_hyperslab(hpfi_file *file, const hpfi_file_box *box, void *buffer)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    hsize_t start[HPF_MAX_DIMS], count[HPF_MAX_DIMS];

    slowest_first(&file->stored, box->start, start);
    slowest_first(&file->stored, box->count, count);
    hid_t in_file = H5Dget_space(hdf5->dataset);
    hid_t in_memory = H5Screate_simple(file->stored.ndims, count, NULL);
    if (H5Sget_simple_extent_ndims(in_file) > 0)
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL);
    const hpf_status status =
        file->writing ? hpfi_hdf5_checked(H5Dwrite(hdf5->dataset, hdf5->memory_type, in_memory,
                                                   in_file, H5P_DEFAULT, buffer),
                                          "write")
                      : hpfi_hdf5_checked(H5Dread(hdf5->dataset, hdf5->memory_type, in_memory,
                                                  in_file, H5P_DEFAULT, buffer),
                                          "read");
    hpfi_hdf5_release(&in_file);
    hpfi_hdf5_release(&in_memory);
    return status;
}

static hpf_status move_box(hpfi_file *file, const hpfi_file_box *box, void *buffer)
{
    hpf_status status;

    HPFI_HDF5_QUIETLY(status, move_hyperslab(file, box, buffer));
    return status;
}

static hpf_status finish(hpfi_hdf5_file *hdf5, bool keep)
{
    hpf_status status = HPF_SUCCESS;

    hpfi_hdf5_release(&hdf5->dataset);
    hpfi_hdf5_release(&hdf5->memory_type);
    if (hdf5->file <= 0)
        return HPF_SUCCESS;
    if (keep)
        status = hpfi_hdf5_checked(H5Fflush(hdf5->file, H5F_SCOPE_GLOBAL), "write");
    const herr_t closed = H5Fclose(hdf5->file);
    return keep && status == HPF_SUCCESS ? hpfi_hdf5_checked(closed, "write") : status;
}

static hpf_status close_hdf5(hpfi_file *file, bool keep)
{
    hpf_status status = HPF_SUCCESS;

    if (file->state)
        HPFI_HDF5_QUIETLY(status, finish(file->state, keep));
    free(file->state);
    return status;
}

const hpfi_file_format hpfi_hdf5_format = {.open = open_hdf5,
                                           .check_name = check_name,
                                           .select = select_dataset,
                                           .move = move_box,
                                           .attribute = hpfi_hdf5_attribute,
                                           .close = close_hdf5};
