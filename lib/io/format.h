/* An open file, and what each format does with it. */
#ifndef HPFI_IO_FORMAT_H
#define HPFI_IO_FORMAT_H

#include "base/element.h"
#include "base/memory.h"
#include "comm/group.h"
#include "hpfrt/file.h"
#include "io/replace.h"
#include "map/span.h"

/* HDF5 cannot be relied on to recover from a full disk, so this much is kept free ahead of it. */
enum { HPFI_HDF5_SLACK = 256 << 10 };

/* Indices of a stored array, from 0. Here and below, a dimension's *position* counts from the
 * fastest in the file. In memory the elements are dense, in that order. */
typedef struct {
    int ndims; /* at least 1 */
    hpfi_span span[HPF_MAX_DIMS];
} hpfi_file_box;

/* How a format hands over elements. Zero means as the stored array's type has them. */
typedef struct {
    enum { HPFI_PLAIN, HPFI_UNSIGNED, HPFI_HALF, HPFI_TRUTH } kind;
    size_t size;  /* unless they are plain */
    bool swapped; /* the byte order is not this machine's */
} hpfi_encoding;

/* Numbers, or text of `count` bytes with its terminating zero. */
typedef struct {
    const char *owner, *name;
    bool is_text;
    hpf_type type;
    hpf_index count;
    void *values;
} hpfi_attribute;

typedef struct hpfi_file {
    hpfi_group *group;
    char *path;
    bool writing;
    bool is_copy; /* it is being written, and began with the old file's contents */
    hpf_file_options options;
    MPI_Info hints;
    hpf_index piece; /* the bytes that a rank writes at a time */
    const struct hpfi_file_format *format;
    void *state; /* the format's */

    /* The array that is selected. */
    hpf_stored_array stored;
    hpfi_encoding encoding;
    hpf_index chunk[HPF_MAX_DIMS]; /* by position, the extents of its chunks; or zeros */
    bool order_is_unknown;         /* then it is described as HPF_LAST_FASTEST */
    bool order_is_mixed;           /* its writer's indices were in neither order */
    bool together;                 /* its boxes are being moved by collective calls */

    hpfi_replacement replacement; /* when writing */
    int64_t bytes;                /* an upper bound on what has been written */
    bool write_failed;            /* a write failed, so it must not replace anything */
    hpfi_vector names;            /* char *, once it has been listed */
    hpfi_vector xdmf_arrays;      /* the arrays that xdmf.c will list */
} hpfi_file;

/* All but `move` are called by all ranks together. Any may fail on some ranks only. */
typedef struct hpfi_file_format {
    /* Open the file at this path. One that is written exists, and is empty unless it is a copy. */
    hpf_status (*open)(hpfi_file *file, const char *path);
    /* Refuse a name that cannot be added next, without touching the file. */
    hpf_status (*check_name)(hpfi_file *file, const char *name);
    /* Add the array that `stored` describes, and select it. */
    hpf_status (*add)(hpfi_file *file, const char *name, bool zeroed);
    /* Select an array, and describe it. */
    hpf_status (*find)(hpfi_file *file, const char *name);
    /* Give hpfi_file_note_name() each array's name. */
    hpf_status (*list)(hpfi_file *file);
    /* Write or read a box of the selected array. Writing does not change the buffer. Under
     * `together` all ranks call it, each with NULL or, unless there are chunks, one run of bytes.
     */
    hpf_status (*move)(hpfi_file *file, const hpfi_file_box *box, void *buffer);
    /* Write or read an attribute; NULL if the format has none. */
    hpf_status (*attribute)(hpfi_file *file, const hpfi_attribute *attribute);
    /* Release the state. With `keep`, first put all that was written on the disk. */
    hpf_status (*close)(hpfi_file *file, bool keep);
} hpfi_file_format;

extern const hpfi_file_format hpfi_npy_format, hpfi_hdf5_format, hpfi_netcdf_format;

/* The dimension that is `position`-th fastest. */
static inline int hpfi_stored_dim_by_speed(const hpf_stored_array *stored, int position)
{
    return stored->order == HPF_FIRST_FASTEST ? position : stored->ndims - 1 - position;
}

static inline hpf_index hpfi_stored_extent(const hpf_stored_array *stored, int position)
{
    return stored->ndims ? stored->extent[hpfi_stored_dim_by_speed(stored, position)] : 1;
}

hpfi_file_box hpfi_whole_box(const hpf_stored_array *stored);
hpf_index hpfi_file_box_count(const hpfi_file_box *box);

/* Select an array of plain elements without chunks; a format then says what differs. */
void hpfi_file_select(hpfi_file *file, const hpf_stored_array *stored);
hpf_status hpfi_file_note_name(hpfi_file *file, const char *name);

/* False if they are past the limit. */
bool hpfi_stored_bytes(const hpf_stored_array *stored, hpf_index *bytes);

/* Put the path before the message of a failure, and pass the status on. */
hpf_status hpfi_file_blame(const hpfi_file *file, hpf_status status);

/* The name by which MPI-IO knows a path. Free it. */
hpf_status hpfi_mpi_file_name(const char *path, char **name);

uint64_t hpfi_hash_text(uint64_t hash, const char *text);

/* As in "3, 4". Returns `text`. */
const char *hpfi_indices_text(int ndims, const hpf_index indices[], char text[HPF_MAX_DIMS * 24]);

#endif
