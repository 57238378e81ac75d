/* The operations of reductions, on values that one rank has. Logical ones are integers. */
#ifndef HPFFI_COMBINE_H
#define HPFFI_COMBINE_H

#include "fc/job.h"

static inline bool hpffi_is_idempotent(hpf_op op)
{
    return op == HPF_MAX || op == HPF_MIN || op == HPF_BIT_AND || op == HPF_BIT_OR;
}

void hpffi_combine(hpf_op op, hpf_type type, void *to, const void *from, size_t bytes);
/* Of an operation that is not idempotent, for elements of `size` bytes. */
void hpffi_set_identity(hpf_op op, hpf_type type, char *values, size_t size, size_t bytes);

#endif
