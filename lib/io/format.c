/* What the file formats share. */
#include "io/format.h"

#include "base/arith.h"
#include "base/key.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

hpfi_file_box hpfi_whole_box(const hpf_stored_array *stored)
{
    hpfi_file_box box = {.ndims = stored->ndims ? stored->ndims : 1};

    for (int p = 0; p < box.ndims; p++)
        box.span[p] = (hpfi_span){0, hpfi_stored_extent(stored, p), 1};
    return box;
}

hpf_index hpfi_file_box_count(const hpfi_file_box *box)
{
    hpf_index count = 1;

    for (int p = 0; p < box->ndims; p++)
        count *= box->span[p].count;
    return count;
}

void hpfi_file_select(hpfi_file *file, const hpf_stored_array *stored)
{
    file->stored = *stored;
    file->encoding = (hpfi_encoding){0};
    file->order_is_unknown = file->order_is_mixed = false;
    memset(file->chunk, 0, sizeof file->chunk);
}

hpf_status hpfi_file_note_name(hpfi_file *file, const char *name)
{
    char *kept = NULL;

    if (name)
        HPFI_PASS(hpfi_concatenate(name, "", &kept));
    const hpf_status status = hpfi_vector_append(&file->names, (void *)&kept, 1, sizeof kept);
    if (status != HPF_SUCCESS)
        free(kept);
    return status;
}

uint64_t hpfi_hash_text(uint64_t hash, const char *text)
{
    return hpfi_hash_bytes(hash, text, text ? strlen(text) : 0);
}

bool hpfi_stored_bytes(const hpf_stored_array *stored, hpf_index *bytes)
{
    bool empty = false;

    *bytes = (hpf_index)stored->element_size;
    for (int d = 0; d < stored->ndims; d++) {
        empty |= stored->extent[d] == 0;
        if (!hpfi_mul_fits(*bytes, hpfi_max(stored->extent[d], 1), bytes))
            return false;
    }
    *bytes = empty ? 0 : *bytes;
    return true;
}

hpf_status hpfi_mpi_file_name(const char *path, char **name)
{
#ifdef MPICH_VERSION
    /* MPICH takes what stands before a colon for the name of a file system. */
    return hpfi_concatenate(strchr(path, ':') ? "ufs:" : "", path, name);
#else
    return hpfi_concatenate("", path, name);
#endif
}

hpf_status hpfi_file_blame(const hpfi_file *file, hpf_status status)
{
    if (status != HPF_SUCCESS && file->path)
        hpfi_message_set("'%.400s': %s", file->path, hpfi_message());
    return status;
}

const char *hpfi_indices_text(int ndims, const hpf_index indices[], char text[HPF_MAX_DIMS * 24])
{
    size_t used = 0;

    text[0] = '\0';
    for (int d = 0; d < ndims; d++)
        used += (size_t)snprintf(text + used, 24, "%s%" PRId64, d ? ", " : "", indices[d]);
    return text;
}
