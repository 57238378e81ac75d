/* What every part of the library asks of a group: MPI's errors as ours, and the device. */
#include "comm/group.h"

#include "comm/profile/gpu_times.h"
#include "comm/real_node.h"
#include "device/device.h"

hpf_status hpfi_mpi_failure(int code)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    MPI_Error_string(code, text, &length);
    return HPFI_FAIL(HPF_ERR_MPI, "MPI failed: %s", text);
}

hpf_status hpfi_group_need_device(hpfi_group *group)
{
    if (group->device)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_device_open(group->named_gpu, hpfi_real_node_rank(), &group->device));
    if (group->recorder)
        hpfi_gpu_times_start(group->recorder, group->device);
    return HPF_SUCCESS;
}
