/** @file
 * Arrays in files: NumPy's `.npy`, and HDF5 where the library was built with it.
 *
 * A file knows nothing of mappings: what one job wrote, any other reads into any map. All calls are
 * collective. Whatever is wrong with a file is HPF_ERR_IO on every rank, with the path and the
 * cause; a shape that does not conform is HPF_ERR_SHAPE.
 */
#ifndef HPFRT_FILE_H
#define HPFRT_FILE_H

#include "array.h"

/** A file that is open for reading, or being written. */
typedef struct hpf_file hpf_file;

/** The formats of files. */
typedef enum {
    HPF_FILE_BY_NAME, /**< `.npy` if the path ends so, and otherwise HDF5. */
    HPF_FILE_NPY,     /**< One array, with no name and no attributes. */
    HPF_FILE_HDF5     /**< Named arrays and attributes. */
} hpf_file_format;

/** Options of hpf_file_create(). */
typedef struct {
    hpf_file_format format;
    /** HDF5: leave out the `.xdmf` file, by which ParaView opens the arrays of up to 3 dimensions.
     */
    bool no_xdmf;
    /** For that file: the lower corner of the first cell, and the size of a cell (0 means 1), along
     * the three fastest dimensions. */
    double origin[3], spacing[3];
    int64_t reserved[8];
} hpf_file_options;

/**
 * Start a file that will replace @p path, which stays as it is until hpf_file_close().
 * @retval HPF_ERR_UNSUPPORTED It asks for HDF5, and the library was built without.
 */
HPF_API hpf_status hpf_file_create(hpf_context *context, const char *path,
                                   const hpf_file_options *options, hpf_file **file);

/** Open a file for reading. Its contents tell its format. */
HPF_API hpf_status hpf_file_open(hpf_context *context, const char *path, hpf_file **file);

/**
 * Close a file. One that was created is put on the disk, and then takes the place of its path in
 * one step. If that or an earlier write failed, the old file stays and this call fails. The handle
 * is released either way.
 *
 * hpf_finalize() closes a file that is still open. It discards one to which nothing was written, or
 * for which any call that writes has failed.
 */
HPF_API hpf_status hpf_file_close(hpf_file **file);

/** Close a file without replacing anything. */
HPF_API hpf_status hpf_file_discard(hpf_file **file);

/** Write `src(from)`, in the array's storage order. @p name is NULL in a `.npy` file. In HDF5, `/`
 * in it makes groups. */
HPF_API hpf_status hpf_file_write(hpf_file *file, const char *name, const hpf_array *src,
                                  const hpf_range from[]);

/** Options of hpf_file_read() and hpf_load(). */
typedef struct {
    /** Convert between numeric types, where they would otherwise be refused as a mismatch. */
    bool convert;
    /**
     * For an HDF5 dataset of another program, which does not record this: which of that program's
     * indices was the fastest. HPF_FIRST_FASTEST suits Fortran, Julia and MATLAB, and
     * HPF_LAST_FASTEST suits C and h5py. With NULL, see hpf_file_read().
     */
    const hpf_order *stored_order;
    int64_t reserved[7];
} hpf_read_options;

/**
 * Read a stored array into `dst(to)`. The shapes must be equal once extents of 1 are dropped.
 *
 * An HDF5 dataset of another program may list its dimensions in either order. An array whose last
 * index is fastest takes them as listed. Any other takes the order in which the shapes are equal;
 * if they are in both, as for a square, the call fails and asks for `stored_order`.
 *
 * The file is checked before anything is stored. Only a disk that fails part of the way through
 * leaves the section partly read.
 */
HPF_API hpf_status hpf_file_read(hpf_array *dst, const hpf_range to[], hpf_file *file,
                                 const char *name, const hpf_read_options *options);

/** A stored array. */
typedef struct {
    int ndims; /**< 0 for a scalar. */
    hpf_index extent[HPF_MAX_DIMS];
    hpf_type type;
    size_t element_size;
    hpf_order order;
    int64_t reserved[8];
} hpf_stored_array;

/** Describe a stored array, so that a map can be made for it. An HDF5 dataset of another program is
 * described with its dimensions as listed, the slowest first. */
HPF_API hpf_status hpf_file_inquire(hpf_file *file, const char *name, hpf_stored_array *stored);

/** Attach @p count values, the same on every rank, to the array called @p owner, or with NULL to
 * the file. They may take up to 60000 bytes. HDF5 only. */
HPF_API hpf_status hpf_file_write_attribute(hpf_file *file, const char *owner, const char *name,
                                            hpf_type type, hpf_index count, const void *values);

/** Read an attribute of exactly @p count values on every rank, converting numbers to @p type. */
HPF_API hpf_status hpf_file_read_attribute(hpf_file *file, const char *owner, const char *name,
                                           hpf_type type, hpf_index count, void *values);

/** As hpf_file_write_attribute(), for UTF-8 text. */
HPF_API hpf_status hpf_file_write_text(hpf_file *file, const char *owner, const char *name,
                                       const char *text);

/**
 * Read a text attribute into the @p size bytes at @p text, with its terminating zero.
 * @retval HPF_ERR_LIMIT It is longer than that.
 */
HPF_API hpf_status hpf_file_read_text(hpf_file *file, const char *owner, const char *name,
                                      size_t size, char text[]);

/** Create a `.npy` file, write `src(from)` and close it. A name in `.h5` or `.hdf5` is refused. */
HPF_API hpf_status hpf_save(const char *path, const hpf_array *src, const hpf_range from[]);

/** Open a `.npy` file, read it into `dst(to)` and close it. */
HPF_API hpf_status hpf_load(hpf_array *dst, const hpf_range to[], const char *path,
                            const hpf_read_options *options);

#endif
