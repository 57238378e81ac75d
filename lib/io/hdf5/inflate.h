/* Reading deflated chunks with libdeflate, which is much faster than the zlib that HDF5 calls. */
#ifndef HPFI_IO_HDF5_INFLATE_H
#define HPFI_IO_HDF5_INFLATE_H

#include "io/format.h"

#include <hdf5.h>

typedef struct hpfi_inflater hpfi_inflater;

/* Leaves NULL unless the selected dataset's filters are deflate, and perhaps shuffle before it,
 * and HDF5 would not convert its elements. */
hpf_status hpfi_inflater_create(const hpfi_file *file, hid_t layout, hid_t type,
                                hpfi_inflater **inflater);
void hpfi_inflater_destroy(hpfi_inflater **inflater);

/* False if HDF5 must read the box after all: a chunk is missing, unfiltered or damaged. */
bool hpfi_inflater_read(hpfi_inflater *inflater, const hpfi_file *file, const hpfi_file_box *box,
                        void *buffer);

#endif
