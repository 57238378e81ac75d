/* The public calls for scans, sorts, PACK and their kin. */
#include "ops/intrinsic/intrinsic.h"

#include "api/handles.h"
#include "base/key.h"
#include "comm/collective.h"

/* An array argument of a call. */
typedef struct {
    const hpf_array *array;
    const hpf_range *section;
    const char *name;
    bool optional;
} argument;

#define NEEDED(array, section) ((argument){array, section, #array, false})
#define OPTIONAL(options, member)                                                                  \
    ((argument){(options)->member, (options)->member##_section, "the " #member, true})

/* Check the arrays, of which the first is not NULL, and their sections. `choices` sums up the other
 * arguments that the ranks must agree on. */
static hpf_status take(int count, const argument arguments[], uint64_t choices,
                       hpfi_operand operands[])
{
    const hpf_array *first = arguments[0].array;
    hpf_status status = HPF_SUCCESS;

    for (int i = 0; i < count; i++) {
        const argument *one = &arguments[i];
        if (one->array || !one->optional)
            HPFI_TRY(hpfi_check_array(first->context, one->array, one->name));
        HPFI_TRY(hpfi_operand_make(one->array, one->section, &operands[i]));
        choices = hpfi_operand_hash(choices, &operands[i]);
    }
done:
    return hpfi_agree_on(first->group, status, choices, "calls or arguments");
}

#define TAKE(choices, ...)                                                                         \
    hpfi_operand operand[4];                                                                       \
    hpf_status status =                                                                            \
        take(sizeof(argument[]){__VA_ARGS__} / sizeof(argument), (argument[]){__VA_ARGS__},        \
             hpfi_hash_bytes(choices, __func__, sizeof __func__), operand)

static uint64_t hash_of(int dim, int choice)
{
    return hpfi_hash_word((uint64_t)dim << 32, (uint64_t)choice);
}

hpf_status hpf_scan(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                    const hpf_range from[], int dim, hpf_op op, const hpf_scan_options *options)
{
    const hpf_scan_options chosen = options ? *options : (hpf_scan_options){0};

    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COMPUTING);
    TAKE(hash_of(dim, (int)(4 * op + 2 * chosen.suffix + chosen.exclusive)), NEEDED(dst, to),
         NEEDED(src, from), OPTIONAL(&chosen, mask), OPTIONAL(&chosen, segment));
    if (status == HPF_SUCCESS)
        status = hpfi_scan(&operand[0], &operand[1], &operand[2], &operand[3], dim, op, &chosen);
    return HPFI_FINISH(dst->context, status);
}

static hpf_status sort(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                       const hpf_range from[], int dim, const hpf_sort_options *options,
                       bool grades)
{
    const hpf_sort_options chosen = options ? *options : (hpf_sort_options){0};

    TAKE(hash_of(dim, 2 * chosen.descending + grades), NEEDED(dst, to), NEEDED(src, from));
    return status == HPF_SUCCESS ? hpfi_sort(&operand[0], &operand[1], dim, &chosen, grades)
                                 : status;
}

hpf_status hpf_sort(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                    const hpf_range from[], int dim, const hpf_sort_options *options)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COMPUTING);
    return HPFI_FINISH(dst->context, sort(dst, to, src, from, dim, options, false));
}

hpf_status hpf_grade(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                     const hpf_range from[], int dim, const hpf_sort_options *options)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COMPUTING);
    return HPFI_FINISH(dst->context, sort(dst, to, src, from, dim, options, true));
}

hpf_status hpf_pack(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                    const hpf_range from[], const hpf_array *mask, const hpf_range mask_section[],
                    hpf_index *count)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    TAKE(0, NEEDED(dst, to), NEEDED(src, from), NEEDED(mask, mask_section));
    if (status == HPF_SUCCESS)
        status = hpfi_pack(&operand[0], &operand[1], &operand[2], count);
    return HPFI_FINISH(dst->context, status);
}

hpf_status hpf_unpack(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                      const hpf_range from[], const hpf_array *mask, const hpf_range mask_section[])
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    TAKE(0, NEEDED(dst, to), NEEDED(src, from), NEEDED(mask, mask_section));
    if (status == HPF_SUCCESS)
        status = hpfi_unpack(&operand[0], &operand[1], &operand[2]);
    return HPFI_FINISH(dst->context, status);
}

hpf_status hpf_reshape(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                       const hpf_range from[], const hpf_reshape_options *options)
{
    const hpf_reshape_options chosen = options ? *options : (hpf_reshape_options){0};

    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    TAKE(chosen.order ? hpfi_hash_bytes(1, chosen.order, (size_t)dst->map->ndims * sizeof(int)) : 0,
         NEEDED(dst, to), NEEDED(src, from), OPTIONAL(&chosen, pad));
    if (status == HPF_SUCCESS)
        status = HPFI_CHECK_RESERVED(&chosen, "the options");
    if (status == HPF_SUCCESS)
        status = hpfi_reshape(&operand[0], &operand[1], &operand[2], chosen.order);
    return HPFI_FINISH(dst->context, status);
}

hpf_status hpf_matmul(hpf_array *dst, const hpf_range to[], const hpf_array *a,
                      const hpf_range a_section[], const hpf_array *b, const hpf_range b_section[])
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COMPUTING);
    TAKE(0, NEEDED(dst, to), NEEDED(a, a_section), NEEDED(b, b_section));
    if (status == HPF_SUCCESS)
        status = hpfi_matmul(&operand[0], &operand[1], &operand[2]);
    return HPFI_FINISH(dst->context, status);
}
