/** @file
 * A series: fields on a mesh, with a record for each time.
 *
 * The file is classic NetCDF. Beside `run.nc` goes `run.xdmf2`, by which ParaView shows its meshes
 * and vectors. A record whose call has returned is on the disk, and survives a kill or a full disk.
 *
 * Describe the axes and fields first, and then write records. All calls are collective. A name has
 * up to 200 ASCII letters, digits and `_ - . + @`, and starts with a letter.
 */
#ifndef HPFRT_SERIES_H
#define HPFRT_SERIES_H

#include "array.h"

/** A series that is being written. hpf_file_open() reads one. */
typedef struct hpf_series hpf_series;

/** Start a series. Any old file at @p path stays until the first record replaces it. */
HPF_API hpf_status hpf_series_create(hpf_context *context, const char *path, hpf_series **series);

/**
 * Go on with a series from @p time, on any ranks and maps; start one if there is no file.
 *
 * Describe it as its first job did. The first hpf_series_write() checks that, and only then drops
 * the records that are later than @p time; `HUGE_VAL` keeps all. If that write is for the time of
 * the last record that is kept, the record stays as it is.
 */
HPF_API hpf_status hpf_series_append(hpf_context *context, const char *path, double time,
                                     hpf_series **series);

/** Options of hpf_series_axis(). Coordinates must be finite, and rise or fall throughout. */
typedef struct {
    /** Equal cells: the first one's lower face, and their size (0 means 1). */
    double origin, spacing;
    /** Or stretched ones: their `count + 1` faces. */
    const double *faces;
    /** The `count` places of the values; NULL means halfway between the faces. Given without
     * `faces`, they are points, and the axis has no cells. */
    const double *points;
    const char *units;
    int64_t reserved[8];
} hpf_axis_options;

/**
 * Add an axis of @p count cells. One called `x`, `y` or `z` takes that direction in space, and
 * others take the directions that are left, in turn.
 *
 * An axis `x` gives fields these dimensions: `x` for its cells, `x_face` for all their faces,
 * `x_lower` and `x_upper` for one face of each cell, and `x_inner` for the faces between cells.
 */
HPF_API hpf_status hpf_series_axis(hpf_series *series, const char *name, hpf_index count,
                                   const hpf_axis_options *options);

/** Options of hpf_series_field(). */
typedef struct {
    const char *units, *long_name;
    /** The type in the file, such as HPF_FLOAT to halve doubles; 0 means the array's own. */
    hpf_type type;
    /** The section of the array to write, with a range for each dimension; NULL means all. */
    const hpf_range *from;
    int64_t reserved[8];
} hpf_field_options;

/** Add a field of integers, reals or logicals. @p dimensions names the array's, in the order of its
 * indices and whatever its storage order, as in `"x_face, y, z"`. */
HPF_API hpf_status hpf_series_field(hpf_series *series, const char *name, const char *dimensions,
                                    const hpf_field_options *options);

/** Have ParaView show two or three fields, as in `"u, v, w"`, as a vector in x, y and z. Staggered
 * ones are averaged to the centres of the cells. This stores no values. */
HPF_API hpf_status hpf_series_vector(hpf_series *series, const char *name, const char *components);

/** Attach UTF-8 text to an axis, a field, a scalar or `"time"`, or with a NULL @p owner to the
 * file. Only before the first record. */
HPF_API hpf_status hpf_series_text(hpf_series *series, const char *owner, const char *name,
                                   const char *text);

/** Give the next record a number, such as the energy, which is the same on every rank. Before the
 * first record this adds the name. A record that is not given the number has NaN. */
HPF_API hpf_status hpf_series_scalar(hpf_series *series, const char *name, double value);

/**
 * Add a record, and put it on the disk. @p arrays holds one for each field, in the order in which
 * those were added. Times must rise.
 *
 * After a failure the earlier records are whole, and the call may be repeated.
 */
HPF_API hpf_status hpf_series_write(hpf_series *series, double time, int count,
                                    hpf_array *const arrays[]);

/** Release a series. Its records do not depend on this call, which hpf_finalize() also makes. */
HPF_API hpf_status hpf_series_close(hpf_series **series);

#endif
