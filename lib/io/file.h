/* The calls of hpfrt/file.h. All are collective, and their messages name the path. */
#ifndef HPFI_IO_FILE_H
#define HPFI_IO_FILE_H

#include "array/array.h"
#include "io/format.h"

#include <limits.h>

enum { HPFI_PATH_SIZE = PATH_MAX + 16 };

typedef enum { HPFI_READ, HPFI_CREATE, HPFI_UPDATE } hpfi_file_mode;

typedef struct {
    const char *path;
    hpfi_file_mode mode;
    const hpf_file_options *options; /* or NULL */
    MPI_Info hints;
} hpfi_opening;

/* The bytes that a rank writes at a time. Local. */
hpf_status hpfi_piece_of_hints(MPI_Info hints, hpf_index *piece);

/* `local` is the caller's status so far. */
hpf_status hpfi_file_open(hpfi_group *group, hpf_status local, const hpfi_opening *opening,
                          hpfi_file *file);
/* Its steps, which leave the path out of their messages: take the arguments; on one rank, make the
 * partial file; have the format open a path. Close the file after a failure too. */
hpf_status hpfi_file_start(hpfi_group *group, hpf_status local, const hpfi_opening *opening,
                           hpfi_file *file);
hpf_status hpfi_file_make_partial(hpfi_file *file);
hpf_status hpfi_file_attach(hpfi_file *file, const char *path);
/* Without `keep`, a file that is being written is thrown away, and nothing fails. */
hpf_status hpfi_file_close(hpfi_file *file, bool keep);

hpf_status hpfi_file_write(hpfi_file *file, hpf_status local, const char *name,
                           const hpf_array *src, const hpf_range from[]);
hpf_status hpfi_file_define(hpfi_file *file, hpf_status local, const char *name,
                            const hpf_stored_array *stored);
/* The options name the section of the stored array, and its order. */
hpf_status hpfi_file_write_section(hpfi_file *file, hpf_status local, const char *name,
                                   const hpf_array *src, const hpf_range from[],
                                   const hpf_read_options *options);
hpf_status hpfi_file_read(hpfi_file *file, hpf_status local, const char *name, hpf_array *dst,
                          const hpf_range to[], const hpf_read_options *options);
/* Sets the file's `stored`. */
hpf_status hpfi_file_inquire(hpfi_file *file, hpf_status local, const char *name);
/* Sets the file's `names`. */
hpf_status hpfi_file_list(hpfi_file *file, hpf_status local);
void hpfi_file_forget_names(hpfi_file *file);
hpf_status hpfi_file_attribute(hpfi_file *file, bool writing, const hpfi_attribute *attribute);

#endif
