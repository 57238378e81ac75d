#include "solve/base/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void hpfs_message_set(const char *format, ...)
{
    char text[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hpf_agree(NULL, HPF_ERR_ARG, text);
}

hpf_status hpfs_check_reserved(const int64_t reserved[], size_t count, const char *what)
{
    for (size_t i = 0; i < count; i++)
        if (reserved[i] != 0)
            return HPFS_FAIL(HPF_ERR_ARG, "the reserved members of %s are not zero", what);
    return HPF_SUCCESS;
}

void *hpfs_allocate(hpf_index count, size_t size, hpf_status *status)
{
    void *memory = NULL;
    size_t bytes = 0;

    if (*status != HPF_SUCCESS)
        return NULL;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, 64, bytes ? bytes : 1) != 0) {
        *status = HPFS_FAIL(HPF_ERR_NOMEM, "out of memory for %lld items of %zu bytes",
                            (long long)count, size);
        return NULL;
    }
    return memset(memory, 0, bytes);
}

const char *hpfs_ordinal(int dim)
{
    static const char *const names[HPF_MAX_DIMS] = {"1st", "2nd", "3rd", "4th",
                                                    "5th", "6th", "7th"};
    return names[dim];
}
