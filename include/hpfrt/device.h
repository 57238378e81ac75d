/** @file
 * The GPU that holds a context's HPF_DEVICE arrays, and the stream that orders its work. */
#ifndef HPFRT_DEVICE_H
#define HPFRT_DEVICE_H

#include "types.h"

/**
 * Choose and open each rank's GPU now. Otherwise the first HPF_DEVICE array does. Collective.
 *
 * A rank takes the GPU that the options of hpf_init() name. Without that option, it keeps its
 * thread's current CUDA context if there is one. Otherwise the job's ranks on a node share its GPUs
 * round robin, whichever contexts they belong to. The GPU becomes current, so call this before
 * allocating memory to wrap.
 *
 * @param ordinal Receives the GPU's number. May be NULL.
 * @retval HPF_ERR_DEVICE Some rank has no driver or no GPU, or the library was built without CUDA.
 */
HPF_API hpf_status hpf_device_open(hpf_context *context, int *ordinal);

/**
 * Order the context's work on the GPU on this `cudaStream_t` from now on, after waiting for the
 * old one. NULL is the default stream, which a context starts with. The stream must last until it
 * is replaced or the context is finalized. Local.
 *
 * @retval HPF_ERR_STATE The context has no GPU yet, or a plan is in flight.
 */
HPF_API hpf_status hpf_device_set_stream(hpf_context *context, void *stream);

/**
 * Get the context's `cudaStream_t`, for kernels and libraries that work on its arrays. The GPU
 * becomes current on the calling thread. Local.
 *
 * @retval HPF_ERR_STATE The context has no GPU yet.
 */
HPF_API hpf_status hpf_device_stream(hpf_context *context, void **stream);

/** Return once all that is on the context's stream is done; at once if it has no GPU. Local. */
HPF_API hpf_status hpf_device_wait(hpf_context *context);

#endif
