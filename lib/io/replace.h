/* Replacing a file in one step: the new one is written beside it, put on the disk, and renamed.
 * Nothing here communicates. Messages give the cause, and leave the path to the caller. */
#ifndef HPFI_IO_REPLACE_H
#define HPFI_IO_REPLACE_H

#include "base/status.h"

/* Empty when zeroed. */
typedef struct {
    char *target, *partial;
    int descriptor;
} hpfi_replacement;

/* A string of two others. Free it. */
hpf_status hpfi_concatenate(const char *first, const char *second, char **both);
/* HPF_ERR_IO for `errno`, as in "cannot <action>: <cause>". */
hpf_status hpfi_system_failure(const char *action);

bool hpfi_is_at_path(int descriptor, const char *path);
/* Lock an open file against this library's other writers, for as long as it is open. */
hpf_status hpfi_lock_for_writing(int descriptor, const char *path);
/* Claim room for the bytes from `start` up to `end`. */
hpf_status hpfi_reserve_room(int descriptor, int64_t start, int64_t end);
hpf_status hpfi_write_at(int descriptor, int64_t at, const void *data, size_t bytes);
hpf_status hpfi_read_at(int descriptor, int64_t at, void *data, size_t bytes);

/* Make the empty partial file. Its name is fixed, so the next write reuses what a kill left. */
hpf_status hpfi_replace_begin(const char *path, hpfi_replacement *replacement);
/* Have `make` create the partial file anew, as only a file's creator can choose its striping. */
hpf_status hpfi_replace_remake(hpfi_replacement *replacement,
                               void (*make)(const char *path, const void *argument),
                               const void *argument);
/* Fill the partial file with the old one's contents. */
hpf_status hpfi_replace_copy_old(const hpfi_replacement *replacement, int64_t *bytes);
/* Claim room for the file to grow to `bytes`, so that a full disk shows before the writing. */
hpf_status hpfi_replace_reserve(const hpfi_replacement *replacement, int64_t bytes);
/* Claim the room, and write the whole file. */
hpf_status hpfi_replace_write(const hpfi_replacement *replacement, const void *contents,
                              size_t bytes);
/* Both leave the replacement empty, and accept an empty one. */
hpf_status hpfi_replace_finish(hpfi_replacement *replacement);
void hpfi_replace_abandon(hpfi_replacement *replacement);

/* All of that, for a file whose contents are at hand. */
hpf_status hpfi_replace_with(const char *path, const void *contents, size_t bytes);

#endif
