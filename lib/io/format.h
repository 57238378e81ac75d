/* An open file, and what each format does with it. */
#ifndef HPFI_IO_FORMAT_H
#define HPFI_IO_FORMAT_H

#include "base/element.h"
#include "base/memory.h"
#include "comm/group.h"
#include "hpfrt/file.h"
#include "io/replace.h"

/* HDF5 cannot be relied on to recover from a full disk, so this much is kept free ahead of it. */
enum { HPFI_HDF5_SLACK = 256 << 10 };

/* Positions in a stored array, from 0. In memory they are dense, in the stored order. */
typedef struct {
    hpf_index start[HPF_MAX_DIMS], count[HPF_MAX_DIMS];
} hpfi_file_box;

/* Numbers, or text of `count` bytes with its terminating zero. */
typedef struct {
    const char *owner, *name;
    bool is_text;
    hpf_type type;
    hpf_index count;
    void *values;
} hpfi_attribute;

typedef struct {
    hpfi_group *group;
    char *path;
    bool writing;
    hpf_file_options options;
    const struct hpfi_file_format *format;
    void *state;                  /* the format's */
    hpf_stored_array stored;      /* the array that is selected */
    bool order_is_unknown;        /* of that one, which is described as HPF_LAST_FASTEST */
    hpfi_replacement replacement; /* when writing */
    int64_t bytes;                /* an upper bound on what has been written */
    bool write_failed;            /* a write failed, so it must not replace anything */
    hpfi_vector xdmf_arrays;      /* the arrays that xdmf.c will list */
} hpfi_file;

/* All but `move` are called by all ranks together. Any may fail on some ranks only. */
typedef struct hpfi_file_format {
    /* Open the file at this path, or create it there. */
    hpf_status (*open)(hpfi_file *file, const char *path);
    /* Refuse a name that cannot be written next, without touching the file. */
    hpf_status (*check_name)(hpfi_file *file, const char *name);
    /* Add the array that `stored` describes; or when reading, find one and describe it there. */
    hpf_status (*select)(hpfi_file *file, const char *name);
    /* Write or read a box of the selected array. Writing does not change the buffer. */
    hpf_status (*move)(hpfi_file *file, const hpfi_file_box *box, void *buffer);
    /* Write or read an attribute; NULL if the format has none. */
    hpf_status (*attribute)(hpfi_file *file, const hpfi_attribute *attribute);
    /* Release the state. With `keep`, first put all that was written on the disk. */
    hpf_status (*close)(hpfi_file *file, bool keep);
} hpfi_file_format;

extern const hpfi_file_format hpfi_npy_format, hpfi_hdf5_format;

/* The dimension that is `position`-th fastest. */
static inline int hpfi_stored_dim_by_speed(const hpf_stored_array *stored, int position)
{
    return stored->order == HPF_FIRST_FASTEST ? position : stored->ndims - 1 - position;
}

/* False if they are past the limit. */
bool hpfi_stored_bytes(const hpf_stored_array *stored, hpf_index *bytes);

/* Put the path before the message of a failure, and pass the status on. */
hpf_status hpfi_file_blame(const hpfi_file *file, hpf_status status);

/* The name by which MPI-IO knows a path. Free it. */
hpf_status hpfi_mpi_file_name(const char *path, char **name);

#endif
