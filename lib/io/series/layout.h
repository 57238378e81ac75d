/* A series' contents as NetCDF dimensions, variables and attributes. Nothing here communicates. */
#ifndef HPFI_IO_SERIES_LAYOUT_H
#define HPFI_IO_SERIES_LAYOUT_H

#include "io/netcdf/header.h"
#include "io/series/contents.h"

/* Write the header and the coordinates to an empty file. `arrays` give the fields their types. */
hpf_status hpfi_series_lay_out(const hpfi_contents *contents, hpf_array *const arrays[],
                               int descriptor);

/* Refuse a file that is not a series of a known version. */
hpf_status hpfi_series_check_version(const hpfi_netcdf_header *header);

/* Refuse a series whose dimensions, coordinates, variables or units are others. */
hpf_status hpfi_series_check_layout(const hpfi_contents *contents, hpf_array *const arrays[],
                                    const hpfi_netcdf_header *found, int descriptor);

#endif
