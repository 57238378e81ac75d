/* What one file of this folder does for one other. */
#ifndef HPFI_API_INTERNAL_H
#define HPFI_API_INTERNAL_H

#include "api/handles.h"
#include "hpfrt/types.h"

/* extension.c */

void hpfi_run_cleanups(hpf_context *context);

/* file.c */

struct hpfi_file;

/* Close the files of a context and its tasks that are being written, unless a write failed or none
 * was made. Collective; the status is that of the first which could not be put on the disk. */
hpf_status hpfi_files_complete(hpf_context *context);
/* Those of the context or its nearest parent, or MPI_INFO_NULL. */
MPI_Info hpfi_file_hints_of(const hpf_context *context);
/* hpfi_finish(), but a failure that aborts the job first takes away the partial file. */
hpf_status hpfi_file_finish(const hpf_context *context, struct hpfi_file *file, const char *call,
                            hpf_status status);

/* loop.c */

struct hpfi_deferral;

/* NULL if the loop names neither a home nor an array. */
hpf_context *hpfi_loop_context(const hpf_loop *loop);

/* Check a loop's handles and kernel, and find its home. */
hpf_status hpfi_loop_unwrap(const hpf_context *context, const hpf_loop *loop,
                            const hpfi_map **home);

/* The rest of hpf_loop_run(), given that `status`. With a `deferral`, the loop may wait next time.
 */
hpf_status hpfi_loop_run_now(hpf_context *context, hpf_status status, const hpf_loop *loop,
                             const hpfi_map *home, const struct hpfi_deferral *deferral);

#endif
