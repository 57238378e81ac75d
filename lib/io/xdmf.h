/* The XML file beside an HDF5 file that tells ParaView how to see its arrays. */
#ifndef HPFI_IO_XDMF_H
#define HPFI_IO_XDMF_H

#include "io/format.h"

#include <stdio.h>

/* Record the mesh in the file. Of a copy, take over the mesh and the arrays. Collective. */
hpf_status hpfi_xdmf_begin(hpfi_file *file);
/* Remember the selected array, if the file is to have a description and that can show it. */
hpf_status hpfi_xdmf_note(hpfi_file *file, const char *name);
/* Replace the file whose extension is `.xdmf`. Local. */
hpf_status hpfi_xdmf_write(const hpfi_file *file);
void hpfi_xdmf_forget(hpfi_file *file);

/* What the description of a series shares. */
void hpfi_xdmf_print_text(FILE *out, const char *text);
void hpfi_xdmf_print_type(FILE *out, bool is_real, size_t size);
/* What `print` writes, with a decimal point whatever the locale. Free it. */
hpf_status hpfi_xdmf_text(void (*print)(FILE *out, const void *argument), const void *argument,
                          char **text, size_t *bytes);

#endif
