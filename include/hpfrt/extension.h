/** @file
 * For libraries on top of this one, such as libhpfrt_solve, whose calls are to keep the rules of
 * hpfrt.h. Programs need none of it, and hpfrt.h leaves it out. */
#ifndef HPFRT_EXTENSION_H
#define HPFRT_EXTENSION_H

#include "array.h"
#include "binding.h"

/**
 * As hpf_agree() with the message of hpf_last_error(), and compare the ranks' arguments.
 * Collective.
 *
 * @param call      Its name, a constant, for the message if a rank has made another call.
 * @param arguments @p bytes that must be the same on all ranks, padding included.
 * @retval HPF_ERR_MISMATCH No rank failed, but the bytes differ.
 */
HPF_API hpf_status hpf_agree_on(hpf_context *context, const char *call, hpf_status status,
                                const void *arguments, size_t bytes);

/** End a call. After a failure, put @p call before hpf_last_error() and abort or return as the
 * context asks; with a NULL @p context, print it and return. Local. */
HPF_API hpf_status hpf_conclude(const hpf_context *context, const char *call, hpf_status status);

/** As hpf_array_view(), for a caller that forgets the addresses before it returns to the program,
 * and calls hpf_array_stored() after storing. Loops then still trust the array's shadow. Local. */
HPF_API hpf_view hpf_array_access(const hpf_array *array);

/** Say that some rank has stored through hpf_array_access(). All ranks call it; none waits. */
HPF_API void hpf_array_stored(hpf_array *array);

/** A function that is to run once, at the latest when its context is finalized. */
typedef struct hpf_cleanup hpf_cleanup;

/** Have hpf_finalize() call `release(object)`, the newest first, while the context's own objects
 * still exist. It may destroy them. It never aborts. Local. */
HPF_API hpf_status hpf_cleanup_create(hpf_context *context, void (*release)(void *object),
                                      void *object, hpf_cleanup **cleanup);

/** Call the function now instead, and free the handle. NULL is accepted. Local. */
HPF_API void hpf_cleanup_run(hpf_cleanup *cleanup);

#endif
