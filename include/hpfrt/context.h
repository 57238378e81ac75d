/** @file
 * The context: the library's counterpart of a communicator. It holds a group of ranks, what happens
 * on an error, and counters of their work.
 *
 * A call that is marked "Collective" must be made by all ranks of the context, in the same order
 * and with the same arguments. Ranks that differ get HPF_ERR_MISMATCH, or the job is stopped with a
 * message that names each rank's call. A call that is marked "Local" concerns this rank alone. */
#ifndef HPFRT_CONTEXT_H
#define HPFRT_CONTEXT_H

#include "types.h"

#include <mpi.h>

/** What a failing call does. */
typedef enum {
    HPF_ERRORS_ABORT, /**< Print the cause and abort the job, as MPI does. */
    HPF_ERRORS_RETURN /**< Return a status. */
} hpf_error_mode;

/** Options of hpf_init(). */
typedef struct {
    hpf_error_mode errors;
    /** Points to the CUDA number of this rank's GPU; NULL leaves it to hpf_device_open(). */
    const int *gpu;
    /** Kernels on the host take denormal numbers as zeros, and round results that small to zero,
     * as with `HPFRT_FLUSH_DENORMALS=1`. The rest of the program is not affected. */
    bool flush_denormals;
    int64_t reserved[6];
} hpf_context_options;

/**
 * Make a context on the ranks of @p comm. Collective over @p comm.
 *
 * MPI must be initialised. The communicator is duplicated: its ranks are kept, its topology and
 * hints are ignored, and the caller's own messages never meet the library's.
 */
HPF_API hpf_status hpf_init(MPI_Comm comm, const hpf_context_options *options,
                            hpf_context **context);

/**
 * Free a context and every object and task still in it. Collective; call it before `MPI_Finalize`.
 * Files that are being written are closed first: see hpf_file_close().
 * @retval HPF_ERR_STATE A plan is in flight. Nothing is freed.
 * @retval HPF_ERR_IO    A file could not be completed. The context is freed all the same.
 */
HPF_API hpf_status hpf_finalize(hpf_context **context);

/** This process's rank in the context, or -1 for NULL. Local. */
HPF_API int hpf_context_rank(const hpf_context *context);

/** The number of ranks in the context, or 0 for NULL. Local. */
HPF_API int hpf_context_size(const hpf_context *context);

/**
 * The number of OpenMP threads that the library uses on this rank, or 0 for NULL. Local.
 *
 * It is the count that `OMP_NUM_THREADS` or `omp_set_num_threads` chose. If that is still OpenMP's
 * default, it is this rank's share of the node's processors, or 1 after a plain `MPI_Init`, which
 * allows no other threads. The program's own parallel regions keep their count.
 */
HPF_API int hpf_context_threads(const hpf_context *context);

/** Return once every rank has called it. Collective. */
HPF_API hpf_status hpf_barrier(hpf_context *context);

/** The message of this thread's latest failed call, or "". Local. */
HPF_API const char *hpf_last_error(void);

/** The version of the library in use, as "major.minor.patch". Local. */
HPF_API const char *hpf_version(void);

/** The version and the options of the library in use, as lines of "name = value": version,
 * compiler, mpi, cblas, hdf5, papi and cuda. A part that was left out has the value "no". Local. */
HPF_API const char *hpf_build_info(void);

/** One process's counters since hpf_init(). */
typedef struct {
    int64_t schedules_built; /**< Lists of who sends what to whom that had to be computed. */
    int64_t cache_hits;      /**< Schedules, plans and loops that were reused. */
    int64_t messages_sent;   /**< One per other rank and exchange, however it is carried. */
    int64_t bytes_sent;      /**< The payload of those messages. */
    int64_t bytes_direct;    /**< Of `bytes_sent`: copied straight from array to array. */
    int64_t bytes_mailbox;   /**< Of `bytes_sent`: packed into a buffer in shared memory. */
    int64_t bytes_mpi;       /**< Of `bytes_sent`: through MPI. */
    int64_t plans_built;     /**< Exchanges whose buffers had to be set up. */
    /** Elements that the library copied from the host's memory to a GPU's, and back, in bytes. */
    int64_t bytes_to_device, bytes_from_device;
    /** Copies of device arrays to or from the host, for calls that have no form on the GPU. */
    int64_t arrays_staged;
    int64_t reserved[8];
} hpf_stats;

/** Read this process's counters. Local. */
HPF_API hpf_status hpf_stats_get(const hpf_context *context, hpf_stats *stats);

#endif
