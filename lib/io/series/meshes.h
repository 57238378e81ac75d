/* One record of a series in XDMF 2: its meshes, with the fields and vectors on them. */
#ifndef HPFI_IO_SERIES_MESHES_H
#define HPFI_IO_SERIES_MESHES_H

#include "io/netcdf/header.h"
#include "io/series/contents.h"

#include <stdio.h>

typedef struct {
    const hpfi_contents *contents;
    const hpfi_netcdf_header *header;
    const char *name; /* of the NetCDF file, within its folder */
} hpfi_series_view;

/* Whether any field has all its axes in space. */
bool hpfi_series_has_meshes(const hpfi_contents *contents);

void hpfi_series_print_record(FILE *out, const hpfi_series_view *series, int64_t record,
                              double time);

#endif
