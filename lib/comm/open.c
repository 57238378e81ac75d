/* Setting up a group's communicator, watch and shared memory, and taking them down. */
#include "comm/open.h"

#include "comm/collective.h"
#include "comm/profile/profile.h"
#include "comm/real_node.h"
#include "comm/shm/allgather.h"
#include "comm/shm/channel.h"
#include "comm/shm/node.h"
#include "device/device.h"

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

_Static_assert((HPFI_TAGS & (HPFI_TAGS - 1)) == 0, "the low bits of an MPI tag hold an hpfi_tag");

static uint64_t signature_bits(void)
{
    int *largest = NULL, found = 0;

    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&largest, &found);
    const uint64_t tags = found ? (uint64_t)*largest + 1 : 1 << 15; /* which MPI promises */
    return (UINT64_C(1) << (63 - __builtin_clzll(tags))) - HPFI_TAGS;
}

/* Without one, small collectives use MPI. */
static hpf_status open_shm_allgather(hpfi_group *group)
{
    const size_t bytes = 2 * sizeof(hpfi_allgather_slot);
    int64_t mine = -1, offsets[HPFI_SMALL_GROUP];
    hpfi_storage storage = {0}; /* lasts as long as the heap */
    hpfi_shm_allgather *gather = NULL;

    if (group->size > HPFI_SMALL_GROUP || group->node_size < group->size || !group->node)
        return HPF_SUCCESS;
    if (hpfi_storage_try_shared(group, bytes, &storage))
        mine = hpfi_shared_offset(group, (uintptr_t)storage.memory, storage.bytes);
    hpfi_shared_fence();
    HPFI_PASS(hpfi_allgather(group, &mine, sizeof mine, offsets));
    hpfi_shared_fence();
    for (int rank = 0; rank < group->size; rank++)
        if (offsets[rank] < 0)
            return HPF_SUCCESS;

    int64_t usable = HPFI_ALLOC(gather, 1) == HPF_SUCCESS;
    for (int rank = 0; usable && rank < group->size; rank++) {
        void *address = rank == group->rank ? storage.memory
                                            : hpfi_shared_map(group, rank, offsets[rank], bytes);
        gather->slots[rank] = address;
        usable = address != NULL;
    }
    const hpf_status status = hpfi_allreduce_min(group, &usable);
    if (status == HPF_SUCCESS && usable)
        group->shm_allgather = gather;
    else
        free(gather);
    return status;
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
    group->signature_bits = signature_bits();
    hpfi_watch_open(group);
    if (local == HPF_SUCCESS)
        local = hpfi_settings_read(&group->settings);
    HPFI_TRY(hpfi_agree_on(group, local,
                           hpfi_hash_bytes(0, &group->settings, sizeof group->settings),
                           "HPFRT_ environment variables"));
    HPFI_TRY(hpfi_node_open(group));
    HPFI_TRY(open_shm_allgather(group));
done:
    if (status != HPF_SUCCESS)
        hpfi_group_close(group);
    return status;
}

/* No note may be left unread when the communicator goes. A rank joins the barrier once its own have
 * been read, and reads those of others until all have joined. */
static void end_watch(hpfi_group *group)
{
    hpfi_wait wait = {.listens = true};
    MPI_Request barrier = MPI_REQUEST_NULL;
    bool done = false;

    while (!hpfi_watch_drain(group))
        hpfi_idle(group, &wait);
    if (MPI_Ibarrier(group->comm, &barrier) != MPI_SUCCESS)
        return;
    while (hpfi_mpi_test(group, &wait, &barrier, &done) == HPF_SUCCESS && !done) {
        hpfi_watch_drain(group);
        hpfi_idle(group, &wait);
    }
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

void hpfi_group_close(hpfi_group *group)
{
    if (group->shares_device) {
        /* No rank may free memory that another still has open. */
        hpfi_device_close_imports(group->device);
        (void)hpfi_agree(group, HPF_SUCCESS);
    }
    hpfi_device_close(&group->device);
    hpfi_channels_abandon(group);
    free(group->shm_allgather);
    group->shm_allgather = NULL;
    hpfi_node_close(group);
    end_watch(group);
    MPI_Comm_free(&group->comm);
}
