#include "comm/group.h"

#include "base/key.h"
#include "comm/real_node.h"
#include "comm/shm/allgather.h"
#include "comm/shm/channel.h"
#include "comm/shm/node.h"
#include "comm/wait.h"
#include "device/device.h"

hpf_status hpfi_mpi_failure(int code)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    MPI_Error_string(code, text, &length);
    return HPFI_FAIL(HPF_ERR_MPI, "MPI failed: %s", text);
}

static hpf_status check_communicator(MPI_Comm comm)
{
    int initialized = 0, finalized = 0, between_groups = 0, threading = 0, is_main = 0;

    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized)
        return HPFI_FAIL(HPF_ERR_STATE, "MPI is not running; call MPI_Init_thread first");
    MPI_Query_thread(&threading);
    MPI_Is_thread_main(&is_main);
    if (!is_main && threading < MPI_THREAD_SERIALIZED)
        return HPFI_FAIL(HPF_ERR_STATE,
                         "this thread may not call MPI; use the one that started it, "
                         "or ask for MPI_THREAD_SERIALIZED");
    if (comm == MPI_COMM_NULL)
        return HPFI_FAIL(HPF_ERR_ARG, "the communicator is MPI_COMM_NULL");
    HPFI_PASS(hpfi_mpi(MPI_Comm_test_inter(comm, &between_groups)));
    return between_groups ? HPFI_FAIL(HPF_ERR_ARG, "an intercommunicator cannot hold a context")
                          : HPF_SUCCESS;
}

/* Under MPI 3 a plain duplicate inherits the caller's hints, which may let messages overtake. */
static hpf_status duplicate(MPI_Comm comm, MPI_Comm *copy)
{
    MPI_Info no_hints;

    HPFI_PASS(hpfi_mpi(MPI_Info_create(&no_hints)));
    const int code = MPI_Comm_dup_with_info(comm, no_hints, copy);
    MPI_Info_free(&no_hints);
    return hpfi_mpi(code);
}

hpf_status hpfi_group_open(MPI_Comm comm, hpf_status local, hpfi_group *group)
{
    hpf_status status;

    *group = (hpfi_group){.comm = MPI_COMM_NULL, .named_gpu = -1};
    hpfi_list_init(&group->retired);
    HPFI_PASS(check_communicator(comm));
    HPFI_PASS(duplicate(comm, &group->comm));
    MPI_Comm_set_errhandler(group->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(group->comm, &group->rank);
    MPI_Comm_size(group->comm, &group->size);
    if (local == HPF_SUCCESS)
        local = hpfi_settings_read(&group->settings);
    HPFI_TRY(hpfi_agree_on(group, local,
                           hpfi_hash_bytes(0, &group->settings, sizeof group->settings),
                           "HPFRT_ environment variables"));
    HPFI_TRY(hpfi_node_open(group));
    HPFI_TRY(hpfi_shm_allgather_open(group));
done:
    if (status != HPF_SUCCESS)
        hpfi_group_close(group);
    return status;
}

hpf_status hpfi_group_need_device(hpfi_group *group)
{
    if (group->device)
        return HPF_SUCCESS;
    return hpfi_device_open(group->named_gpu, hpfi_real_node_rank(), &group->device);
}

void hpfi_group_close(hpfi_group *group)
{
    if (group->shares_device) {
        /* No rank may free memory that another still has open. */
        hpfi_device_close_imports(group->device);
        (void)hpfi_agree(group, HPF_SUCCESS);
    }
    hpfi_device_close(&group->device);
    hpfi_channels_abandon(group);
    hpfi_shm_allgather_close(group);
    hpfi_node_close(group);
    if (group->comm != MPI_COMM_NULL)
        MPI_Comm_free(&group->comm);
}
