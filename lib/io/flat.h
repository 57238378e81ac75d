/* Formats whose arrays lie in the file as they would in memory, through MPI-IO. */
#ifndef HPFI_IO_FLAT_H
#define HPFI_IO_FLAT_H

#include "io/format.h"

/* The first member of such a format's state. */
typedef struct {
    MPI_File handle;
    int descriptor; /* the same file, if it is written; or -1 */
    int64_t bytes;  /* of the file, when it was opened */
    /* Of the selected array: its first byte, and the step of its slowest dimension, or 0 if dense.
     */
    int64_t start, record_bytes;
} hpfi_flat;

/* Make the file's state, of `size` bytes. The ranks fail together. */
hpf_status hpfi_flat_open(hpfi_file *file, const char *path, size_t size);
hpf_status hpfi_flat_read(const hpfi_flat *flat, int64_t at, void *data, int64_t bytes);
hpf_status hpfi_flat_move(hpfi_file *file, const hpfi_file_box *box, void *buffer);
/* Put what all ranks wrote on the disk. Collective. */
hpf_status hpfi_flat_sync(const hpfi_flat *flat);
hpf_status hpfi_flat_close(hpfi_file *file, bool keep);

#endif
