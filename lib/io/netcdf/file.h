/* An open classic NetCDF file. */
#ifndef HPFI_IO_NETCDF_FILE_H
#define HPFI_IO_NETCDF_FILE_H

#include "io/flat.h"
#include "io/netcdf/header.h"

/* How the indices of a series' array lie in the file: the first or the last is the fastest, or
 * neither. */
#define HPFI_NETCDF_ORDER "hpfrt_order"
#define HPFI_NETCDF_FIRST "first_fastest"
#define HPFI_NETCDF_LAST "last_fastest"
#define HPFI_NETCDF_MIXED "mixed"
/* "bool" on a variable of bytes, as xarray has it. */
#define HPFI_NETCDF_DTYPE "dtype"

typedef struct {
    hpfi_flat flat;
    hpfi_netcdf_header header;
} hpfi_netcdf_file;

/* 0 if the format has none for it. */
hpfi_netcdf_type hpfi_netcdf_type_of(hpf_type type);

/* Select a variable, as if the file had so many records. */
hpf_status hpfi_netcdf_select(hpfi_file *file, const hpfi_netcdf_variable *variable,
                              int64_t records);
/* Refuse a file that ends before the variable does. */
hpf_status hpfi_netcdf_check_length(const hpfi_netcdf_file *netcdf,
                                    const hpfi_netcdf_variable *variable);

#endif
