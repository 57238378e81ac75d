/* The header of a classic NetCDF file, in its versions 1, 2 (64-bit offsets) and 5 (64-bit data).
 *
 * NetCDF's own library does not say where a variable lies, which ranks that write at once must
 * know. All numbers are big-endian. After the header come the fixed variables, and then the
 * records, each with one slice of every variable whose first dimension is the unlimited one. */
#ifndef HPFI_IO_NETCDF_HEADER_H
#define HPFI_IO_NETCDF_HEADER_H

#include "base/memory.h"

enum { HPFI_NETCDF_LONGEST_HEADER = 64 << 20, HPFI_NETCDF_COUNT_AT = 4, HPFI_NETCDF_GLOBAL = -1 };

typedef enum {
    HPFI_NC_BYTE = 1,
    HPFI_NC_CHAR,
    HPFI_NC_SHORT,
    HPFI_NC_INT,
    HPFI_NC_FLOAT,
    HPFI_NC_DOUBLE,
    HPFI_NC_UBYTE,
    HPFI_NC_USHORT,
    HPFI_NC_UINT,
    HPFI_NC_INT64,
    HPFI_NC_UINT64
} hpfi_netcdf_type;

typedef struct {
    const char *name;
    int64_t length; /* 0 for the unlimited one */
} hpfi_netcdf_dimension;

typedef struct {
    int64_t owner; /* a variable's number, or HPFI_NETCDF_GLOBAL */
    const char *name;
    hpfi_netcdf_type type;
    int64_t count;
    const void *values; /* as in the file, and followed by a zero */
} hpfi_netcdf_attribute;

typedef struct {
    const char *name;
    hpfi_netcdf_type type;
    int64_t ndims;
    const int64_t *dim; /* numbers of dimensions, the slowest first */
    bool in_records;
    int64_t start, bytes; /* of all of it, or of its slice in the first record */
} hpfi_netcdf_variable;

/* Empty when zeroed. */
typedef struct {
    int version;
    int64_t length, records, record_bytes;
    hpfi_vector dimensions, attributes, variables;
    hpfi_arena arena;
} hpfi_netcdf_header;

static inline const hpfi_netcdf_dimension *
hpfi_netcdf_dimension_of(const hpfi_netcdf_header *header, const hpfi_netcdf_variable *variable,
                         int64_t d)
{
    return (const hpfi_netcdf_dimension *)header->dimensions.items + variable->dim[d];
}

bool hpfi_netcdf_has_magic(const char start[4]);
size_t hpfi_netcdf_size(hpfi_netcdf_type type);

/* Both give NULL if there is none. A NULL owner is the file. */
const hpfi_netcdf_variable *hpfi_netcdf_find(const hpfi_netcdf_header *header, const char *name);
const hpfi_netcdf_attribute *hpfi_netcdf_find_attribute(const hpfi_netcdf_header *header,
                                                        const hpfi_netcdf_variable *owner,
                                                        const char *name);
/* "" unless there is such a text. */
const char *hpfi_netcdf_text(const hpfi_netcdf_header *header, const hpfi_netcdf_variable *owner,
                             const char *name);

/* Read the header from the first `bytes` of a file that has `file_bytes`. `wants_more` tells that
 * it failed only for lack of the rest. Free the header either way. */
hpf_status hpfi_netcdf_parse(const char *start, size_t bytes, int64_t file_bytes,
                             hpfi_netcdf_header *header, bool *wants_more);

/* Choose the oldest version that serves, lay the variables out, and give the header's bytes. The
 * fixed variables must come first, and the attributes in the order of their owners. */
hpf_status hpfi_netcdf_print(hpfi_netcdf_header *header, hpfi_vector *bytes);

/* The header's count of records, for HPFI_NETCDF_COUNT_AT. Returns its size. */
size_t hpfi_netcdf_print_count(const hpfi_netcdf_header *header, int64_t records, char bytes[8]);

void hpfi_netcdf_free(hpfi_netcdf_header *header);

#endif
