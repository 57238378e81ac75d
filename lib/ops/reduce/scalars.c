/* Reductions of values that every rank holds. */
#include "ops/reduce/scalars.h"

#include "ops/reduce/allreduce.h"

#include <string.h>

static hpf_status describe(const hpf_scalars *set, int number, hpfi_total *total)
{
    HPFI_PASS(hpfi_total_of_scalars(set, total));
    if (!set->data)
        return HPFI_FAIL(HPF_ERR_ARG, "the data of set %d is NULL", number);
    if (set->locate || set->location)
        return HPFI_FAIL(HPF_ERR_ARG, "set %d has a location, which only a loop can give", number);
    return HPF_SUCCESS;
}

hpf_status hpfi_scalars_prepare(hpfi_group *group, int count, const hpf_scalars sets[],
                                hpf_pending *totals)
{
    hpf_status status = HPF_SUCCESS;

    HPFI_PASS(hpfi_reduction_set_open(totals, group, count));
    if (count < 0 || (count > 0 && !sets))
        status = HPFI_FAIL(HPF_ERR_ARG, "the count is %d and the sets are %s", count,
                           sets ? "given" : "NULL");
    for (int i = 0; i < count && status == HPF_SUCCESS; i++)
        status = describe(&sets[i], i, &totals->total[i]);
    HPFI_PASS(hpfi_reduction_set_lay_out(totals, status, 0));
    for (const hpfi_total *total = totals->total; total < totals->total + count; total++)
        memcpy(totals->states + total->at, total->result,
               (size_t)total->count * total->reducer.size);
    return HPF_SUCCESS;
}

hpf_status hpfi_reduce_scalars(hpfi_group *group, int count, const hpf_scalars sets[])
{
    hpfi_reduction_set totals;
    hpf_status status = hpfi_scalars_prepare(group, count, sets, &totals);

    if (status == HPF_SUCCESS)
        status = hpfi_reduction_set_run(&totals);
    hpfi_reduction_set_close(&totals);
    return status;
}
