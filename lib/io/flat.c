/* Boxes of a stored array as runs of bytes, through MPI-IO. */
#include "io/flat.h"

#include "comm/collective.h"
#include "io/encoding.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Runs that lie closer than this are read with what is between them, a window at a time. */
enum { SMALL_GAP = 2 << 10, WINDOW = 32 << 10 };
enum { LARGE_PIECE = 256 << 10 };

static hpf_status checked(int code, const char *action)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (code == MPI_SUCCESS)
        return HPF_SUCCESS;
    MPI_Error_string(code, text, &length);
    /* MPICH gives a stack of lines, with the system's own words last. */
    const char *last = strrchr(text, '\n');
    return HPFI_FAIL(HPF_ERR_IO, "cannot %s: %s", action, last ? last + 1 : text);
}

hpf_status hpfi_flat_open(hpfi_file *file, const char *path, size_t size)
{
    hpfi_flat *flat = file->state = hpfi_calloc(1, size);
    MPI_File handle = MPI_FILE_NULL;
    MPI_Offset bytes = 0;
    char *name = NULL;

    if (flat)
        *flat = (hpfi_flat){.handle = MPI_FILE_NULL, .descriptor = -1};
    hpf_status status =
        hpfi_agree(file->group, flat ? hpfi_mpi_file_name(path, &name) : HPF_ERR_NOMEM);
    if (status == HPF_SUCCESS)
        status = hpfi_agree(file->group,
                            checked(MPI_File_open(file->group->comm, name,
                                                  file->writing ? MPI_MODE_RDWR : MPI_MODE_RDONLY,
                                                  file->hints, &handle),
                                    "open it"));
    free(name);
    /* An open may fail on some ranks only. Closing is collective, so the others must let it go. */
    if (status != HPF_SUCCESS || !flat)
        return status;
    flat->handle = handle;
    if (file->writing)
        flat->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (file->group->rank == 0)
        status = checked(MPI_File_get_size(handle, &bytes), "read");
    flat->bytes = bytes;
    HPFI_PASS(hpfi_agree(file->group, status));
    return hpfi_broadcast(file->group, &flat->bytes, sizeof flat->bytes, 0);
}

/* Counts are checked, since a short transfer need not be an error to MPI. */
static hpf_status move_bytes(const hpfi_flat *flat, bool writing, int64_t at, char *data,
                             int64_t bytes)
{
    const char *action = writing ? "write" : "read";

    for (int moved = 0; bytes > 0; at += moved, data += moved, bytes -= moved) {
        const int piece = (int)hpfi_min(bytes, HPFI_LARGEST_PIECE);
        MPI_Status outcome;
        HPFI_PASS(checked(writing
                              ? MPI_File_write_at(flat->handle, at, data, piece, MPI_BYTE, &outcome)
                              : MPI_File_read_at(flat->handle, at, data, piece, MPI_BYTE, &outcome),
                          action));
        MPI_Get_count(&outcome, MPI_BYTE, &moved);
        if (moved <= 0)
            return HPFI_FAIL(HPF_ERR_IO, "cannot %s past byte %" PRId64, action, at);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_flat_read(const hpfi_flat *flat, int64_t at, void *data, int64_t bytes)
{
    return move_bytes(flat, false, at, data, bytes);
}

static hpf_status write_together(const hpfi_flat *flat, int64_t at, char *data, int64_t bytes)
{
    const int piece = (int)hpfi_min(bytes, HPFI_LARGEST_PIECE);
    MPI_Status outcome;
    int moved = 0;

    HPFI_PASS(
        checked(MPI_File_write_at_all(flat->handle, at, data, piece, MPI_BYTE, &outcome), "write"));
    if (bytes == 0)
        return HPF_SUCCESS;
    /* The disk starts on this piece while the next is made. Any failure shows in the sync. */
    if (bytes >= LARGE_PIECE)
        sync_file_range(flat->descriptor, at, bytes, SYNC_FILE_RANGE_WRITE);
    MPI_Get_count(&outcome, MPI_BYTE, &moved);
    moved = moved < 0 ? 0 : moved;
    return move_bytes(flat, true, at + moved, data + moved, bytes - moved);
}

/* `count` runs of `run` bytes, which are `step` apart in the file. */
static hpf_status move_runs(const hpfi_file *file, int64_t at, char *data, hpf_index run,
                            hpf_index count, hpf_index step)
{
    const hpfi_flat *flat = file->state;
    char window[WINDOW];

    if (file->writing || count == 1 || step - run > SMALL_GAP || step > WINDOW / 2) {
        for (hpf_index r = 0; r < count; r++)
            HPFI_PASS(move_bytes(flat, file->writing, at + r * step, data + r * run, run));
        return HPF_SUCCESS;
    }
    for (hpf_index first = 0; first < count; first += WINDOW / step) {
        const hpf_index runs = hpfi_min(WINDOW / step, count - first);
        HPFI_PASS(hpfi_flat_read(flat, at + first * step, window, (runs - 1) * step + run));
        for (hpf_index r = 0; r < runs; r++)
            memcpy(data + (first + r) * run, window + r * step, (size_t)run);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_flat_move(hpfi_file *file, const hpfi_file_box *box, void *buffer)
{
    const hpfi_flat *flat = file->state;
    hpf_index step[HPF_MAX_DIMS] = {0}, count[HPF_MAX_DIMS] = {1};
    hpf_index stride = (hpf_index)hpfi_encoded_size(file), run = stride, first = flat->start;
    hpf_index lines = 1;
    int loops = 0;

    if (!box)
        return write_together(flat, 0, NULL, 0);
    /* A run goes on through the dimensions that the box has whole, and one more. */
    for (int p = 0; p < box->ndims; p++) {
        const hpfi_span span = box->span[p];
        if (p == box->ndims - 1 && flat->record_bytes)
            stride = flat->record_bytes;
        if (loops == 0 && run == stride * span.step) {
            run *= span.count;
        } else if (span.count > 1) {
            step[loops] = stride * span.step;
            count[loops] = span.count;
            lines *= loops++ > 0 ? span.count : 1;
        }
        first += span.first * stride;
        stride *= hpfi_stored_extent(&file->stored, p);
    }
    if (file->together)
        return write_together(flat, first, buffer, run);
    for (hpf_index line = 0; line < lines; line++) {
        hpf_index at = first, rest = line;
        for (int l = 1; l < loops; rest /= count[l++])
            at += rest % count[l] * step[l];
        HPFI_PASS(
            move_runs(file, at, (char *)buffer + line * count[0] * run, run, count[0], step[0]));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_flat_sync(const hpfi_flat *flat)
{
    return checked(MPI_File_sync(flat->handle), "write");
}

hpf_status hpfi_flat_close(hpfi_file *file, bool keep)
{
    hpfi_flat *flat = file->state;
    hpf_status status = HPF_SUCCESS;

    if (flat && flat->handle != MPI_FILE_NULL) {
        if (keep)
            status = hpfi_flat_sync(flat);
        const int code = MPI_File_close(&flat->handle);
        status = keep && status == HPF_SUCCESS ? checked(code, "write") : status;
    }
    if (flat && flat->descriptor >= 0)
        close(flat->descriptor);
    free(flat);
    file->state = NULL;
    return status;
}
