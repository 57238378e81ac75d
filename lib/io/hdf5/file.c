/* An HDF5 file. It is written through MPI-IO. It is read by each rank on its own,
 * which a damaged file cannot turn into a collective call that only some ranks make. */
#include "comm/collective.h"
#include "io/hdf5/common.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* A large array starts on a page. */
enum { ALIGNED_FROM = 4 << 20, ALIGNMENT = 4 << 10 };

/* Parallel HDF5 is not thread-safe, and a lock around its collective calls could deadlock. */
static struct {
    pthread_mutex_t mutex;
    pthread_t thread;
    int64_t files;
} user = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static hpf_status count_file(hpfi_hdf5_file *hdf5)
{
    pthread_mutex_lock(&user.mutex);
    hdf5->is_counted = user.files == 0 || pthread_equal(user.thread, pthread_self());
    if (hdf5->is_counted) {
        user.thread = pthread_self();
        user.files++;
    }
    pthread_mutex_unlock(&user.mutex);
    return hdf5->is_counted ? HPF_SUCCESS
                            : HPFI_FAIL(HPF_ERR_STATE, "another thread has an HDF5 file open, and "
                                                       "parallel HDF5 serves one at a time");
}

static hpf_status open_for_writing(const hpfi_file *file, const char *name, hid_t *handle)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);

    /* Without the MPI-IO driver, each rank would write a file of its own over the others'. */
    hpf_status status = hpfi_agree(
        file->group,
        hpfi_hdf5_checked(H5Pset_fapl_mpio(access, file->group->comm, file->hints), "create it"));
    if (status == HPF_SUCCESS) {
        H5Pset_alignment(access, ALIGNED_FROM, ALIGNMENT);
        *handle = file->is_copy ? H5Fopen(name, H5F_ACC_RDWR, access)
                                : H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
        status = hpfi_hdf5_checked(*handle, file->is_copy ? "open it" : "create it");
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
    if (hdf5)
        status = count_file(hdf5);
    HPFI_TRY(
        hpfi_agree(file->group, status == HPF_SUCCESS ? hpfi_mpi_file_name(path, &name) : status));
    if (file->writing)
        HPFI_HDF5_QUIETLY(status, open_for_writing(file, name, &hdf5->file));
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
    hpf_status status;

    if (!name || !*name || name[strlen(name) - 1] == '/')
        return HPFI_FAIL(HPF_ERR_ARG, "an array in an HDF5 file needs a name");
    HPFI_HDF5_QUIETLY(status, check_free(file->state, name));
    return status;
}

static hpf_status add_array(hpfi_file *file, const char *name, bool zeroed)
{
    hpf_status status;

    HPFI_HDF5_QUIETLY(status, hpfi_hdf5_add(file, name, zeroed));
    return status;
}

static hpf_status find_array(hpfi_file *file, const char *name)
{
    hpf_status status;

    HPFI_HDF5_QUIETLY(status, hpfi_hdf5_find(file, name));
    return status;
}

static hpf_status move_box(hpfi_file *file, const hpfi_file_box *box, void *buffer)
{
    hpf_status status;

    HPFI_HDF5_QUIETLY(status, hpfi_hdf5_move(file, box, buffer));
    return status;
}

/* A positive result is a status, and ends the visit. */
static herr_t note_dataset(hid_t root, const char *name, const H5L_info_t *link, void *file)
{
    const bool is_here = link->type == H5L_TYPE_HARD || link->type == H5L_TYPE_SOFT;
    hid_t dataset = is_here ? H5Dopen2(root, name, H5P_DEFAULT) : -1;
    const hpf_status status = dataset < 0 ? HPF_SUCCESS : hpfi_file_note_name(file, name);

    hpfi_hdf5_release(&dataset);
    return (herr_t)status;
}

static hpf_status visit_links(hpfi_file *file)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    const herr_t result = H5Lvisit(hdf5->file, H5_INDEX_NAME, H5_ITER_INC, note_dataset, file);

    return result > 0 ? (hpf_status)result : hpfi_hdf5_checked(result, "list it");
}

static hpf_status list_arrays(hpfi_file *file)
{
    hpf_status status;

    HPFI_HDF5_QUIETLY(status, visit_links(file));
    return status;
}

static hpf_status finish(hpfi_hdf5_file *hdf5, bool keep)
{
    hpf_status status = HPF_SUCCESS;

    hpfi_hdf5_deselect(hdf5);
    if (hdf5->file <= 0)
        return HPF_SUCCESS;
    if (keep)
        status = hpfi_hdf5_checked(H5Fflush(hdf5->file, H5F_SCOPE_GLOBAL), "write");
    const herr_t closed = H5Fclose(hdf5->file);
    return keep && status == HPF_SUCCESS ? hpfi_hdf5_checked(closed, "write") : status;
}

static hpf_status close_hdf5(hpfi_file *file, bool keep)
{
    hpfi_hdf5_file *hdf5 = file->state;
    hpf_status status = HPF_SUCCESS;

    if (hdf5 && hdf5->is_counted) {
        HPFI_HDF5_QUIETLY(status, finish(hdf5, keep));
        pthread_mutex_lock(&user.mutex);
        user.files--;
        pthread_mutex_unlock(&user.mutex);
    }
    free(file->state);
    return status;
}

const hpfi_file_format hpfi_hdf5_format = {.open = open_hdf5,
                                           .check_name = check_name,
                                           .add = add_array,
                                           .find = find_array,
                                           .list = list_arrays,
                                           .move = move_box,
                                           .attribute = hpfi_hdf5_attribute,
                                           .close = close_hdf5};
