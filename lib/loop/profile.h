/* The rows of loops, for use while the group records. */
#ifndef HPFI_LOOP_PROFILE_H
#define HPFI_LOOP_PROFILE_H

#include "comm/profile/record.h"
#include "loop/loop.h"

hpfi_row *hpfi_row_of_call(hpfi_recorder *recorder, hpfi_row_kind kind, const hpfi_call *call);
hpfi_scope hpfi_loop_scope(const hpfi_group *group, const char *name, hpf_kernel kernel);

#endif
