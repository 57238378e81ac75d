/* How the calls of libhpfrt_solve fail: with a message, on all ranks, in the context's error mode.
 * Internal names start with hpfs_, so that an archive of this library links beside libhpfrt's. */
#ifndef HPFS_BASE_CALL_H
#define HPFS_BASE_CALL_H

#include "hpfrt/extension.h"
#include "hpfrt_solve.h"

/* Return a failure to the caller. */
#define HPFS_PASS(call)                                                                            \
    do {                                                                                           \
        const hpf_status passed = (call);                                                          \
        if (passed != HPF_SUCCESS)                                                                 \
            return passed;                                                                         \
    } while (0)

/* Set hpf_last_error() and yield `status`. Name the value and the rule; HPFS_FINISH adds the call.
 * Local: hand it to hpfs_agree() before the next collective call, unless all ranks fail alike. */
#define HPFS_FAIL(status, ...) (hpfs_message_set(__VA_ARGS__), (hpf_status)(status))
void hpfs_message_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The last step of a public call. The context may be NULL. */
#define HPFS_FINISH(context, status) hpf_conclude(context, __func__, status)

/* Leave a public call whose leading handle is NULL. */
#define HPFS_NEED_HANDLE(handle)                                                                   \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return HPFS_FINISH(NULL, HPFS_FAIL(HPF_ERR_ARG, "%s is NULL", #handle));               \
    } while (0)

/* If any rank failed, all do. Collective. */
static inline hpf_status hpfs_agree(hpf_context *context, const char *call, hpf_status local)
{
    const hpf_status agreed = hpf_agree_on(context, call, local, NULL, 0);
    return agreed == HPF_SUCCESS ? local : agreed;
}

/* The same, and fail if the ranks' fingerprints of their arguments differ. */
static inline hpf_status hpfs_agree_on(hpf_context *context, const char *call, hpf_status local,
                                       uint64_t fingerprint)
{
    const hpf_status agreed = hpf_agree_on(context, call, local, &fingerprint, sizeof fingerprint);
    return agreed == HPF_SUCCESS ? local : agreed;
}

/* `status = work`, in a row of the report that has the calling function's name. */
#define HPFS_IN_REGION(context, status, work)                                                      \
    do {                                                                                           \
        hpf_profile_begin(context, __func__);                                                      \
        (status) = (work);                                                                         \
        hpf_profile_end(context);                                                                  \
    } while (0)

static inline hpf_context *hpfs_context_of(const hpf_array *array)
{
    return hpf_map_context(hpf_array_map(array));
}

#define HPFS_CHECK_RESERVED(object, what)                                                          \
    hpfs_check_reserved((object)->reserved, sizeof(object)->reserved / sizeof(int64_t), what)
hpf_status hpfs_check_reserved(const int64_t reserved[], size_t count, const char *what);

/* Zeros for free(), aligned to 64 bytes; or NULL and HPF_ERR_NOMEM. It does nothing once `*status`
 * is a failure, so several may share one check. */
void *hpfs_allocate(hpf_index count, size_t size, hpf_status *status);

/* "1st" for dimension 0, so that a message reads the same from C and from Fortran. */
const char *hpfs_ordinal(int dim);

#endif
