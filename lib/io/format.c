/* What the file formats share. */
#include "io/format.h"

#include "base/arith.h"
#include "base/memory.h"

#include <string.h>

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
