/* The calls of hpfrt/series.h. All are collective, and their messages name the path. */
#ifndef HPFI_IO_SERIES_SERIES_H
#define HPFI_IO_SERIES_SERIES_H

#include "io/file.h"
#include "io/series/index.h"

typedef struct {
    hpfi_file file;
    hpfi_contents contents;
    bool exists;     /* the file at the path is this series */
    bool is_settled; /* the file is known to have these contents, which can no longer change */
    bool has_added;  /* a record, since it was opened */
    int64_t records; /* that are kept */
    double last_time;
    /* Rank 0's, which writes all but the fields. */
    int descriptor; /* holds the lock; or -1 */
    hpfi_vector times;
    hpfi_series_index index;
} hpfi_series;

/* Under HPFI_UPDATE it keeps the records up to `time`. `local` is the caller's status so far. */
hpf_status hpfi_series_open(hpfi_group *group, hpf_status local, const hpfi_opening *opening,
                            double time, hpfi_series *series);
void hpfi_series_close(hpfi_series *series);

/* Keep an addition to the contents if it has succeeded alike on all ranks, or else undo it. */
hpf_status hpfi_series_agree(hpfi_series *series, hpf_status local, const hpfi_addition *addition);
hpf_status hpfi_series_scalar(hpfi_series *series, const char *name, double value);
hpf_status hpfi_series_write(hpfi_series *series, hpf_status local, double time, int count,
                             hpf_array *const arrays[]);

#endif
