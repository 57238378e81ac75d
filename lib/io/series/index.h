/* The `.xdmf2` file that lists a series' records for ParaView. It is whole at every moment, and
 * adding a record does not rewrite the others. Nothing here communicates. */
#ifndef HPFI_IO_SERIES_INDEX_H
#define HPFI_IO_SERIES_INDEX_H

#include "io/series/meshes.h"

/* Closed when zeroed. */
typedef struct {
    bool is_open;
    int descriptor;
    int64_t room_start, room_end; /* see index.c */
    char *next;                   /* the record that has been prepared */
    size_t next_bytes;
} hpfi_series_index;

/* Make the file list these records and no others. `path` is the series'. */
hpf_status hpfi_series_index_write(hpfi_series_index *index, const char *path,
                                   const hpfi_series_view *series, const double times[],
                                   int64_t records);
/* Find the memory and the room on the disk to list one more, which is at `times[records]`. */
hpf_status hpfi_series_index_prepare(hpfi_series_index *index, const char *path,
                                     const hpfi_series_view *series, const double times[],
                                     int64_t records);
/* List it. After a failure the next record has the file written anew. */
void hpfi_series_index_commit(hpfi_series_index *index);
void hpfi_series_index_close(hpfi_series_index *index);

#endif
