/* Opening and closing. Rank 0 alone deals with the file system's names. */
#include "comm/abort.h"
#include "comm/collective.h"
#include "io/file.h"
#include "io/netcdf/header.h"
#include "io/npy_header.h"
#include "io/xdmf.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_PIECE = 4 << 20, SMALLEST_PIECE = 4 << 10, LARGEST_PIECE = 1 << 30 };

typedef enum { UNKNOWN, NPY = HPF_FILE_NPY, HDF5 = HPF_FILE_HDF5, NETCDF } file_kind;

typedef struct {
    file_kind kind;
    bool is_copy;
    int64_t bytes;
    char path[HPFI_PATH_SIZE]; /* that the ranks open */
} file_to_open;

static hpf_status recognise(const char *path, file_kind *format)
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
    *format = memcmp(start, HPFI_NPY_MAGIC, 6) == 0 ? NPY
              : hpfi_netcdf_has_magic(start)        ? NETCDF
                                                    : UNKNOWN;
    /* HDF5's signature may follow a block of the user's own. */
    for (long at = 0; !*format && at < info.st_size; at = at ? 2 * at : 512) {
        char mark[8];
        if (fseek(stream, at, SEEK_SET) == 0 && fread(mark, sizeof mark, 1, stream) == 1 &&
            memcmp(mark, "\x89HDF\r\n\x1a\n", sizeof mark) == 0)
            *format = HDF5;
    }
    fclose(stream);
    if (*format)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_IO, "it is %s",
                     bytes == 0                    ? "empty"
                     : memcmp(start, "PK", 2) == 0 ? "a zip archive, such as .npz; unpack it first"
                                                   : "neither a .npy, an HDF5 nor a NetCDF file");
}

static hpf_status choose_format(hpfi_file *file, file_kind kind)
{
    if (kind != HDF5 && file->options.compression)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "a .npy file has no compression; use HDF5");
    if (kind != HDF5) {
        file->format = kind == NPY ? &hpfi_npy_format : &hpfi_netcdf_format;
        return HPF_SUCCESS;
    }
#ifdef HAVE_HDF5
    file->format = &hpfi_hdf5_format;
    return HPF_SUCCESS;
#else
    return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                     "this library was built without HDF5; use .npy, or configure --with-hdf5");
#endif
}

/* MPI reports a failed open through the handler of MPI_FILE_NULL, and gives that to the new file.
 * The program may have made it fatal. */
static MPI_Errhandler ask_for_statuses(void)
{
    MPI_Errhandler theirs;

    MPI_File_get_errhandler(MPI_FILE_NULL, &theirs);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    return theirs;
}

static void restore_handler(MPI_Errhandler theirs)
{
    MPI_File_set_errhandler(MPI_FILE_NULL, theirs);
    MPI_Errhandler_free(&theirs);
}

/* A failure shows, with a plainer cause, when the file is opened. */
static void create_through_mpi(const char *path, const void *argument)
{
    const hpfi_file *file = argument;
    const MPI_Errhandler theirs = ask_for_statuses();
    MPI_File handle;
    char *name = NULL;

    if (hpfi_mpi_file_name(path, &name) == HPF_SUCCESS &&
        MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY,
                      file->hints, &handle) == MPI_SUCCESS)
        MPI_File_close(&handle);
    free(name);
    restore_handler(theirs);
}

hpf_status hpfi_file_make_partial(hpfi_file *file)
{
    HPFI_PASS(hpfi_replace_begin(file->path, &file->replacement));
    return hpfi_replace_remake(&file->replacement, create_through_mpi, file);
}

static hpf_status start_from_copy(hpfi_file *file, file_to_open *found)
{
    HPFI_PASS(recognise(file->path, &found->kind));
    if (found->kind == NETCDF)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "it is classic NetCDF, to which only hpf_series_append adds");
    if (file->options.format && (file_kind)file->options.format != found->kind)
        return HPFI_FAIL(HPF_ERR_ARG, "it is not of the format that the options name");
    found->is_copy = true;
    return hpfi_replace_copy_old(&file->replacement, &found->bytes);
}

static hpf_status prepare(hpfi_file *file, hpfi_file_mode mode, file_to_open *found)
{
    const char *extension = strrchr(file->path, '.'), *opened = file->path;

    if (!file->writing) {
        HPFI_PASS(recognise(file->path, &found->kind));
    } else {
        const bool npy = extension && strcasecmp(extension, ".npy") == 0;
        found->kind = file->options.format ? (file_kind)file->options.format : npy ? NPY : HDF5;
        HPFI_PASS(hpfi_file_make_partial(file));
        if (mode == HPFI_UPDATE && (access(file->path, F_OK) == 0 || errno != ENOENT))
            HPFI_PASS(start_from_copy(file, found));
        if (found->kind == HDF5)
            HPFI_PASS(hpfi_replace_reserve(&file->replacement, found->bytes + HPFI_HDF5_SLACK));
        opened = file->replacement.partial;
    }
    snprintf(found->path, sizeof found->path, "%s", opened);
    return HPF_SUCCESS;
}

hpf_status hpfi_file_attach(hpfi_file *file, const char *path)
{
    const MPI_Errhandler theirs = ask_for_statuses();
    const hpf_status status = file->format->open(file, path);

    restore_handler(theirs);
    return hpfi_agree(file->group, status);
}

hpf_status hpfi_piece_of_hints(MPI_Info hints, hpf_index *piece)
{
    char text[32] = "", *end = text;
    int given = 0;

    *piece = USUAL_PIECE;
    if (hints == MPI_INFO_NULL)
        return HPF_SUCCESS;
    MPI_Info_get(hints, "cb_buffer_size", sizeof text - 1, text, &given);
    if (given)
        *piece = strtoll(text, &end, 10);
    if (*end || *piece < SMALLEST_PIECE || *piece > LARGEST_PIECE)
        return HPFI_FAIL(HPF_ERR_ARG, "the hint cb_buffer_size is '%s', not bytes from %d to %d",
                         text, SMALLEST_PIECE, LARGEST_PIECE);
    return HPF_SUCCESS;
}

static hpf_status take_arguments(hpfi_file *file, const hpfi_opening *opening)
{
    const hpf_file_options *options = opening->options;
    const char *path = opening->path;

    if (!path || !*path)
        return HPFI_FAIL(HPF_ERR_ARG, "the path is %s", path ? "empty" : "NULL");
    HPFI_PASS(hpfi_concatenate(path, "", &file->path));
    HPFI_PASS(hpfi_piece_of_hints(opening->hints, &file->piece));
    if (opening->hints != MPI_INFO_NULL)
        MPI_Info_dup(opening->hints, &file->hints);
    if (!options)
        return HPF_SUCCESS;
    file->options = *options;
    if ((unsigned)options->format > HPF_FILE_HDF5)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a file format", (int)options->format);
    if (options->compression < 0 || options->compression > 9)
        return HPFI_FAIL(HPF_ERR_ARG, "the compression is %d, not from 0 to 9",
                         options->compression);
    for (int d = 0; d < 3; d++)
        if (!isfinite(options->origin[d]) || !isfinite(options->spacing[d]))
            return HPFI_FAIL(HPF_ERR_ARG, "the origin and spacing must be finite");
    return HPFI_CHECK_RESERVED(options, "the file's options");
}

hpf_status hpfi_file_start(hpfi_group *group, hpf_status local, const hpfi_opening *opening,
                           hpfi_file *file)
{
    *file =
        (hpfi_file){.group = group, .writing = opening->mode != HPFI_READ, .hints = MPI_INFO_NULL};
    const hpf_status status = local == HPF_SUCCESS ? take_arguments(file, opening) : local;
    const int choices =
        (int)opening->mode + 4 * (file->options.no_xdmf + 2 * (file->options.compression & 15));

    return hpfi_agree_on(group, status, hpfi_hash_text((uint64_t)choices, opening->path),
                         "paths or options");
}

hpf_status hpfi_file_open(hpfi_group *group, hpf_status local, const hpfi_opening *opening,
                          hpfi_file *file)
{
    file_to_open found = {0};
    hpf_status status;

    HPFI_TRY(hpfi_file_start(group, local, opening, file));
    HPFI_TRY(hpfi_agree(group, group->rank == 0 && file->path ? prepare(file, opening->mode, &found)
                                                              : status));
    HPFI_TRY(hpfi_broadcast(group, &found, sizeof found, 0));
    file->is_copy = found.is_copy;
    file->bytes = found.bytes;
    HPFI_TRY(choose_format(file, found.kind));
    HPFI_TRY(hpfi_file_attach(file, found.path));
    if (file->writing && found.kind == HDF5)
        status = hpfi_xdmf_begin(file);
done:
    if (status != HPF_SUCCESS) {
        hpfi_file_blame(file, status);
        hpfi_file_close(file, false);
    }
    return status;
}

void hpfi_file_forget_names(hpfi_file *file)
{
    for (size_t n = 0; n < file->names.count; n++)
        free(((char **)file->names.items)[n]);
    hpfi_vector_free(&file->names);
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
    hpfi_file_forget_names(file);
    if (file->hints != MPI_INFO_NULL)
        MPI_Info_free(&file->hints);
    free(file->path);
    *file = (hpfi_file){.hints = MPI_INFO_NULL};
    return status;
}
