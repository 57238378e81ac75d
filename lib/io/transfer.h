/* A section of an array on any map, to or from the selected array of a file. */
#ifndef HPFI_IO_TRANSFER_H
#define HPFI_IO_TRANSFER_H

#include "io/part.h"

/* Collective; the ranks fail together. */
hpf_status hpfi_file_transfer(hpfi_file *file, const hpfi_file_section *section);

#endif
