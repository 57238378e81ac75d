/* A .npy file through MPI-IO. */
#include "base/arith.h"
#include "base/memory.h"
#include "comm/collective.h"
#include "io/flat.h"
#include "io/npy_header.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    hpfi_flat flat;
    hpfi_npy_header header; /* with a data offset of 0 until there is an array */
} npy_file;

static hpf_status read_header(const hpfi_file *file, hpfi_npy_header *header)
{
    const npy_file *npy = file->state;
    const int64_t size = npy->flat.bytes;
    hpf_index bytes = 0;
    char *start = NULL;
    hpf_status status;

    const hpf_index prefix = hpfi_min(size, HPFI_NPY_LONGEST_HEADER);
    HPFI_TRY(HPFI_ALLOC(start, prefix));
    HPFI_TRY(hpfi_flat_read(&npy->flat, 0, start, prefix));
    HPFI_TRY(hpfi_npy_parse(start, (size_t)prefix, header));
    if (!hpfi_stored_bytes(&header->stored, &bytes))
        HPFI_TRY(HPFI_FAIL(HPF_ERR_LIMIT, "its shape exceeds the limit of 2^60 bytes"));
    if (header->encoding.kind != HPFI_PLAIN)
        bytes = bytes / (hpf_index)header->stored.element_size * (hpf_index)header->encoding.size;
    if (size < header->data_offset + bytes)
        status =
            HPFI_FAIL(HPF_ERR_IO, "it is truncated: %" PRId64 " of its %" PRId64 " bytes are there",
                      size, header->data_offset + bytes);
done:
    free(start);
    return status;
}

static hpf_status open_npy(hpfi_file *file, const char *path)
{
    HPFI_PASS(hpfi_flat_open(file, path, sizeof(npy_file)));
    npy_file *npy = file->state;
    if (file->writing && !file->is_copy)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_agree(file->group,
                         file->group->rank == 0 ? read_header(file, &npy->header) : HPF_SUCCESS));
    return hpfi_broadcast(file->group, &npy->header, sizeof npy->header, 0);
}

static hpf_status check_no_name(const char *name)
{
    return name ? HPFI_FAIL(HPF_ERR_ARG, "a .npy file has no names, so '%s' must be NULL", name)
                : HPF_SUCCESS;
}

static hpf_status check_name(hpfi_file *file, const char *name)
{
    const npy_file *npy = file->state;

    HPFI_PASS(check_no_name(name));
    if (npy->header.data_offset > 0)
        return HPFI_FAIL(HPF_ERR_STATE, "a .npy file holds one array, and it has that already");
    return HPF_SUCCESS;
}

static hpf_status add_array(hpfi_file *file, const char *name, bool zeroed)
{
    npy_file *npy = file->state;
    const int descriptor = file->replacement.descriptor;
    char text[HPFI_NPY_WRITTEN_HEADER];
    const size_t length = hpfi_npy_print(&file->stored, text);
    hpf_index bytes = 0;

    (void)name;
    npy->header = (hpfi_npy_header){.stored = file->stored, .data_offset = (int64_t)length};
    npy->flat.start = npy->header.data_offset;
    if (file->group->rank != 0)
        return HPF_SUCCESS;
    hpfi_stored_bytes(&file->stored, &bytes);
    if (zeroed && ftruncate(descriptor, npy->flat.start + bytes) != 0)
        return hpfi_system_failure("write");
    return hpfi_write_at(descriptor, 0, text, length);
}

static hpf_status find_array(hpfi_file *file, const char *name)
{
    npy_file *npy = file->state;

    if (npy->header.data_offset == 0)
        return HPFI_FAIL(HPF_ERR_STATE, "it has no array yet");
    hpfi_file_select(file, &npy->header.stored);
    file->encoding = npy->header.encoding;
    npy->flat.start = npy->header.data_offset;
    return check_no_name(name);
}

static hpf_status list_array(hpfi_file *file)
{
    return hpfi_file_note_name(file, NULL);
}

static hpf_status close_npy(hpfi_file *file, bool keep)
{
    const npy_file *npy = file->state;
    const bool empty = keep && npy->header.data_offset == 0;
    const hpf_status status = hpfi_flat_close(file, keep && !empty);

    return empty ? HPFI_FAIL(HPF_ERR_STATE, "no array was written to it") : status;
}

const hpfi_file_format hpfi_npy_format = {.open = open_npy,
                                          .check_name = check_name,
                                          .add = add_array,
                                          .find = find_array,
                                          .list = list_array,
                                          .move = hpfi_flat_move,
                                          .close = close_npy};
