/* What one file of this folder does for one other. */
#ifndef HPFI_REPORT_INTERNAL_H
#define HPFI_REPORT_INTERNAL_H

#include "comm/profile/profile.h"
#include "comm/profile/record.h"
#include "io/replace.h"
#include "report/summary.h"

#include <limits.h>
#include <stdio.h>

/* destination.c */

typedef struct {
    char path[PATH_MAX]; /* absolute; empty for standard error */
    bool announced;      /* the user did not choose this name, so it is printed */
    FILE *stream;
    hpfi_replacement replacement;
} hpfi_destination;

/* Settle the path, and check that it can be written. `tag` goes before a file's extension. */
hpf_status hpfi_destination_choose(hpfi_destination *destination, const char *path,
                                   const char *tag);
/* Whether both are plain files of one name. */
bool hpfi_destinations_clash(const hpfi_destination *a, const hpfi_destination *b);

hpf_status hpfi_destination_open(hpfi_destination *destination);
/* A plain file is replaced in one step, and only if `status` and all writes are good. */
hpf_status hpfi_destination_close(hpfi_destination *destination, hpf_status status);

/* pictures.c */

/* Side by side, their rows are the same ranks. */
void hpfi_draw_times(FILE *out, const hpfi_summary *summary);
void hpfi_draw_traffic(FILE *out, const hpfi_summary *summary);

/* source.c */

/* Files that cannot be read, or that have changed since the program was built, are left out. */
void hpfi_put_sources(FILE *out, const hpfi_summary *summary);

/* trace.c */

/* How many events each rank of a job keeps. */
int64_t hpfi_trace_room(int ranks);

/* Collective. `local` is the caller's status so far, and only rank 0 uses `out`. It also learns
 * how many events all ranks had no room for. */
hpf_status hpfi_write_trace(hpfi_group *group, hpf_status local, const hpfi_profile *profile,
                            FILE *out, int64_t *dropped);

#endif
