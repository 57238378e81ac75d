/* Opening and closing a context's processes and caches. */
#include "plan/runtime.h"

#include "comm/open.h"

enum { SCHEDULE_CACHE_BYTES = 64 << 20 };

hpf_status hpfi_runtime_open(MPI_Comm comm, hpf_status local, hpfi_runtime *runtime)
{
    *runtime = (hpfi_runtime){0};
    HPFI_PASS(hpfi_group_open(comm, local, &runtime->group));
    hpfi_schedule_cache_init(&runtime->schedules, runtime->group.rank, SCHEDULE_CACHE_BYTES);
    return HPF_SUCCESS;
}

void hpfi_runtime_close(hpfi_runtime *runtime)
{
    hpfi_lru_clear(&runtime->cache);
    hpfi_lru_clear(&runtime->buffers);
    hpfi_lru_clear(&runtime->spares.table);
    hpfi_schedule_cache_clear(&runtime->schedules);
    hpfi_group_close(&runtime->group);
}
