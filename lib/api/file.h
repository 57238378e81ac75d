/* What hpf_finalize() does with open files. */
#ifndef HPFI_API_FILE_H
#define HPFI_API_FILE_H

#include "hpfrt/types.h"

/* Close the files of a context and its tasks that are being written, unless a write failed or none
 * was made. Collective; the status is that of the first which could not be put on the disk. */
hpf_status hpfi_files_complete(hpf_context *context);

#endif
