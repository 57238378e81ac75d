/* The header of a .npy file: a short prefix, and then a dictionary in Python's notation. */
#ifndef HPFI_IO_NPY_HEADER_H
#define HPFI_IO_NPY_HEADER_H

#include "io/encoding.h"

#define HPFI_NPY_MAGIC "\x93NUMPY"

/* The longest that is read, and room enough for any that is written. */
enum { HPFI_NPY_LONGEST_HEADER = 1 << 17, HPFI_NPY_WRITTEN_HEADER = 320 };

typedef struct {
    hpf_stored_array stored;
    hpfi_encoding encoding;
    int64_t data_offset; /* the length of the header */
} hpfi_npy_header;

/* Read the header from the first `bytes` of a file: all of it, or the longest header's worth. */
hpf_status hpfi_npy_parse(const char *start, size_t bytes, hpfi_npy_header *header);

/* Returns the header's length. */
size_t hpfi_npy_print(const hpf_stored_array *stored, char text[HPFI_NPY_WRITTEN_HEADER]);

#endif
