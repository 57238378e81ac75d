/* What the parts of the HDF5 format share. */
#ifndef HPFI_IO_HDF5_COMMON_H
#define HPFI_IO_HDF5_COMMON_H

#include "io/format.h"

#include <hdf5.h>

/* 1 on a dataset whose dimensions are listed in reverse, the first index being the fastest; else 0.
 */
#define HPFI_ORDER_ATTRIBUTE "fortran_order"

typedef struct {
    hid_t file, dataset, memory_type;
    struct hpfi_inflater *inflater; /* or NULL */
    bool is_counted;                /* among the process's open files */
} hpfi_hdf5_file;

/* Yield the status of `call`, with HDF5's own printing of errors held back meanwhile. */
#define HPFI_HDF5_QUIETLY(status, call)                                                            \
    do {                                                                                           \
        H5E_BEGIN_TRY                                                                              \
        {                                                                                          \
            (status) = (call);                                                                     \
        }                                                                                          \
        H5E_END_TRY;                                                                               \
    } while (0)

/* HPF_ERR_IO with HDF5's innermost reason, if `result` is negative. */
hpf_status hpfi_hdf5_checked(int64_t result, const char *action);
/* Close any kind of handle, if it is one, and leave -1. */
void hpfi_hdf5_release(hid_t *handle);

/* A new handle of the type in memory. Complex numbers and booleans are as h5py has them. */
hid_t hpfi_hdf5_type(hpf_type type, size_t size);
/* Find how to read the selected dataset, which has this type: `stored`, `encoding` and the state's
 * `memory_type`. */
hpf_status hpfi_hdf5_match_type(hpfi_file *file, hid_t type);

/* The format's calls on arrays, within HPFI_HDF5_QUIETLY. */
hpf_status hpfi_hdf5_add(hpfi_file *file, const char *name, bool zeroed);
hpf_status hpfi_hdf5_find(hpfi_file *file, const char *name);
hpf_status hpfi_hdf5_move(hpfi_file *file, const hpfi_file_box *box, void *buffer);
void hpfi_hdf5_deselect(hpfi_hdf5_file *hdf5);

hpf_status hpfi_hdf5_attribute(hpfi_file *file, const hpfi_attribute *attribute);
/* Read one of an open object, also while the file is being written. */
hpf_status hpfi_hdf5_get_attribute(hid_t owner, const hpfi_attribute *attribute);

#endif
