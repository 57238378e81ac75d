/* The message of the latest failure, and words for messages. */
#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[HPFI_MESSAGE_SIZE];

void hpfi_message_set(const char *format, ...)
{
    char next[HPFI_MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, strlen(next) + 1);
}

const char *hpfi_message(void)
{
    return message;
}

const char *hpfi_ordinal(int dim)
{
    static const char *const names[HPF_MAX_DIMS] = {"1st", "2nd", "3rd", "4th",
                                                    "5th", "6th", "7th"};
    return dim >= 0 && dim < HPF_MAX_DIMS ? names[dim] : "unknown";
}

hpf_status hpfi_check_reserved(const int64_t reserved[], size_t count, const char *what)
{
    for (size_t i = 0; i < count; i++)
        if (reserved[i] != 0)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the reserved members of %s are not zero; initialise the whole struct",
                             what);
    return HPF_SUCCESS;
}
