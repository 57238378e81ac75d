/* Opening and closing. Rank 0 alone deals with the file system's names. */
#include "base/key.h"
#include "comm/abort.h"
#include "comm/collective.h"
#include "io/file.h"
#include "io/npy_header.h"
#include "io/xdmf.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    hpf_file_format format;
    char path[PATH_MAX + 16]; /* that the ranks open */
} file_to_open;

static hpf_status recognise(const char *path, hpf_file_format *format)
{
    char start[8] = "";
    struct stat info;

    if (stat(path, &info) != 0)
        return hpfi_system_failure("open it");
    if (!S_ISREG(info.st_mode))
        return HPFI_FAIL(HPF_ERR_IO, "it is not a plain file");
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return hpfi_system_failure("open it");
    const size_t bytes = fread(start, 1, sizeof start, stream);
    *format = memcmp(start, HPFI_NPY_MAGIC, 6) == 0 ? HPF_FILE_NPY : HPF_FILE_BY_NAME;
    /* HDF5's signature may follow a block of the user's own. */
    for (long at = 0; !*format && at < info.st_size; at = at ? 2 * at : 512) {
        char mark[8];
        if (fseek(stream, at, SEEK_SET) == 0 && fread(mark, sizeof mark, 1, stream) == 1 &&
            memcmp(mark, "\x89HDF\r\n\x1a\n", sizeof mark) == 0)
            *format = HPF_FILE_HDF5;
    }
    fclose(stream);
    if (*format)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_IO, "it is %s",
                     bytes == 0                    ? "empty"
                     : memcmp(start, "PK", 2) == 0 ? "a zip archive, such as .npz; unpack it first"
                                                   : "neither a .npy file nor an HDF5 file");
}

static hpf_status choose_format(hpfi_file *file, hpf_file_format format)
{
    file->format = &hpfi_npy_format;
    if (format == HPF_FILE_NPY)
        return HPF_SUCCESS;
#ifdef HAVE_HDF5
    file->format = &hpfi_hdf5_format;
    return HPF_SUCCESS;
#else
    return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                     "this library was built without HDF5; use .npy, or configure --with-hdf5");
#endif
}

static hpf_status prepare(hpfi_file *file, file_to_open *found)
{
    const char *extension = strrchr(file->path, '.'), *opened = file->path;

    if (!file->writing) {
        HPFI_PASS(recognise(file->path, &found->format));
    } else {
        const bool npy = extension && strcasecmp(extension, ".npy") == 0;
        found->format = file->options.format ? file->options.format
                        : npy                ? HPF_FILE_NPY
                                             : HPF_FILE_HDF5;
        HPFI_PASS(hpfi_replace_begin(file->path, &file->replacement));
        if (found->format == HPF_FILE_HDF5)
            HPFI_PASS(hpfi_replace_reserve(&file->replacement, HPFI_HDF5_SLACK));
        opened = file->replacement.partial;
    }
    snprintf(found->path, sizeof found->path, "%s", opened);
    return HPF_SUCCESS;
}

/* MPI reports a failed open through the handler of MPI_FILE_NULL, and gives that to the new file.
 * The program may have made it fatal. */
static hpf_status open_with_status(hpfi_file *file, const char *path)
{
    MPI_Errhandler theirs;

    MPI_File_get_errhandler(MPI_FILE_NULL, &theirs);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    const hpf_status status = file->format->open(file, path);
    MPI_File_set_errhandler(MPI_FILE_NULL, theirs);
    MPI_Errhandler_free(&theirs);
    return status;
}

static hpf_status take_arguments(hpfi_file *file, const char *path, const hpf_file_options *options)
{
    if (!path || !*path)
        return HPFI_FAIL(HPF_ERR_ARG, "the path is %s", path ? "empty" : "NULL");
    HPFI_PASS(hpfi_concatenate(path, "", &file->path));
    if (!options)
        return HPF_SUCCESS;
    file->options = *options;
    if ((unsigned)options->format > HPF_FILE_HDF5)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a file format", (int)options->format);
    for (int d = 0; d < 3; d++)
        if (!isfinite(options->origin[d]) || !isfinite(options->spacing[d]))
            return HPFI_FAIL(HPF_ERR_ARG, "the origin and spacing must be finite");
    return HPFI_CHECK_RESERVED(options, "the file's options");
}

hpf_status hpfi_file_open(hpfi_group *group, hpf_status local, const char *path,
                          const hpf_file_options *options, hpfi_file *file)
{
    file_to_open found = {0};
    hpf_status status;

    *file = (hpfi_file){.group = group, .writing = options != NULL};
    status = local == HPF_SUCCESS ? take_arguments(file, path, options) : local;
    HPFI_TRY(hpfi_agree_on(group, status,
                           hpfi_hash_bytes(file->writing, path, path ? strlen(path) : 0), "paths"));
    HPFI_TRY(hpfi_agree(group, group->rank == 0 && file->path ? prepare(file, &found) : status));
    HPFI_TRY(hpfi_broadcast(group, &found, sizeof found, 0));
    HPFI_TRY(choose_format(file, found.format));
    HPFI_TRY(hpfi_agree(group, open_with_status(file, found.path)));
done:
    if (status != HPF_SUCCESS) {
        hpfi_file_blame(file, status);
        hpfi_file_close(file, false);
    }
    return status;
}

hpf_status hpfi_file_close(hpfi_file *file, bool keep)
{
    hpf_status status = HPF_SUCCESS;

    keep &= file->writing;
    if (file->format) {
        /* MPI would block a rank that closes alone, and the others could not then find out why. */
        status = hpfi_agree_on(file->group, HPF_SUCCESS, keep, "files");
        if (status != HPF_SUCCESS)
            hpfi_abort_job(status);
        status = file->format->close(file, keep && !file->write_failed);
    }
    if (keep && file->write_failed)
        status = HPFI_FAIL(HPF_ERR_IO, "a write to it failed, so it was not replaced");
    if (keep)
        status = hpfi_agree(file->group, status);
    if (keep && status == HPF_SUCCESS)
        status = hpfi_agree(file->group, hpfi_replace_finish(&file->replacement));
    if (keep && status == HPF_SUCCESS && file->xdmf_arrays.count > 0)
        status = hpfi_agree(file->group, file->group->rank == 0 ? hpfi_xdmf_write(file) : status);
    hpfi_file_blame(file, status);
    hpfi_replace_abandon(&file->replacement);
    hpfi_xdmf_forget(file);
    free(file->path);
    *file = (hpfi_file){0};
    return status;
}
