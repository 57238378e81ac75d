/* Pairing the dimensions of an array's section with those of a stored array's. Local. */
#ifndef HPFI_IO_CONFORM_H
#define HPFI_IO_CONFORM_H

#include "io/part.h"

/* NULL passes. */
hpf_status hpfi_check_stored_order(const hpf_order *order);

/* From the section's array and spans, find the rest of it, or refuse the shapes. */
hpf_status hpfi_file_conform(hpfi_file *file, const char *name, const hpf_read_options *options,
                             hpfi_file_section *section);

#endif
