/** @file
 * Arrays in files: NumPy's `.npy`, and HDF5 where the library was built with it. Classic NetCDF is
 * read too; series.h writes it.
 *
 * A file knows nothing of mappings: what one job wrote, any other reads into any map. All calls are
 * collective. Whatever is wrong with a file is HPF_ERR_IO on every rank, with the path and the
 * cause; a shape that does not conform is HPF_ERR_SHAPE.
 */
#ifndef HPFRT_FILE_H
#define HPFRT_FILE_H

#include "array.h"
#include "context.h"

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
    /** HDF5: shuffle and deflate the arrays at this level, from 1 (fastest) to 9; 0 means none. */
    int compression;
    int64_t reserved[7];
} hpf_file_options;

/**
 * Give MPI-IO these hints for the files and series that the context and its tasks open from now on.
 * They are copied, and `MPI_INFO_NULL` takes them back. `cb_buffer_size` also sets the bytes that a
 * rank writes at a time.
 */
HPF_API hpf_status hpf_file_hints(hpf_context *context, MPI_Info info);

/**
 * Start a file that will replace @p path, which stays as it is until hpf_file_close().
 * @retval HPF_ERR_UNSUPPORTED It asks for HDF5, and the library was built without.
 */
HPF_API hpf_status hpf_file_create(hpf_context *context, const char *path,
                                   const hpf_file_options *options, hpf_file **file);

/**
 * As hpf_file_create(), but start from a copy of the `.npy` or HDF5 file at @p path, to add arrays
 * or to write sections. A missing file is created.
 */
HPF_API hpf_status hpf_file_update(hpf_context *context, const char *path,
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
    /** Convert between numeric types, and from those that only files have. A value that is out of
     * the array's range is HPF_ERR_LIMIT, and nothing is stored. */
    bool convert;
    /**
     * For HDF5 or NetCDF of another program, which does not record this: which of that program's
     * indices was the fastest. HPF_FIRST_FASTEST suits Fortran, Julia and MATLAB, and
     * HPF_LAST_FASTEST suits C and h5py. With NULL, see hpf_file_read().
     */
    const hpf_order *stored_order;
    /**
     * The section of the stored array to read; NULL means all. Its indices count from 0, and its
     * steps are positive. Its dimensions are those of hpf_file_inquire(), or the reverse where
     * `stored_order` reverses them.
     */
    const hpf_range *from;
    int64_t reserved[6];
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
    /** The file has a type that arrays lack, such as `uint8`, and `type` is the nearest. Reading it
     * takes the option `convert`. */
    int64_t needs_convert;
    int64_t reserved[7];
} hpf_stored_array;

/** Describe a stored array, so that a map can be made for it. An HDF5 dataset of another program is
 * described with its dimensions as listed, the slowest first. */
HPF_API hpf_status hpf_file_inquire(hpf_file *file, const char *name, hpf_stored_array *stored);

/** Count the arrays of a file that is open for reading, in all its groups. */
HPF_API hpf_status hpf_file_list(hpf_file *file, hpf_index *count);

/** After hpf_file_list(), the name of the array with this @p number, from 0; it lasts as long as
 * the handle. It is NULL in a `.npy` file, or if there is no such array. Local. */
HPF_API const char *hpf_file_listed(const hpf_file *file, hpf_index number);

/** Add an array of zeros, for hpf_file_write_section() to fill. Only HPF_OPAQUE needs an
 * `element_size`. */
HPF_API hpf_status hpf_file_define(hpf_file *file, const char *name,
                                   const hpf_stored_array *stored);

/**
 * Write `src(from)` to the section @p to of an array that the file has, and which is of the same
 * type. @p to and @p stored_order are as `from` and `stored_order` in hpf_read_options.
 */
HPF_API hpf_status hpf_file_write_section(hpf_file *file, const char *name, const hpf_range to[],
                                          const hpf_array *src, const hpf_range from[],
                                          const hpf_order *stored_order);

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
