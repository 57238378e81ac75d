/* The rows of loops, for use while the group records. */
#include "loop/profile.h"

#include "comm/profile/profile.h"

hpfi_row *hpfi_row_of_call(hpfi_recorder *recorder, hpfi_row_kind kind, const hpfi_call *call)
{
    return hpfi_row_of_loop(recorder, kind, call->name, (void (*)(void))call->kernel);
}

hpfi_scope hpfi_loop_scope(const hpfi_group *group, const char *name, hpf_kernel kernel)
{
    hpfi_row *row = hpfi_row_of_call(group->recorder, HPFI_ROW_LOOP,
                                     &(hpfi_call){.name = name, .kernel = kernel});

    return hpfi_scope_open(group->recorder, row, HPFI_TIME_COMPUTING, 1);
}
