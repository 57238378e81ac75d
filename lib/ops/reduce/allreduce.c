/* The all-reduce of a set of reductions, at once or in two halves. */
#include "ops/reduce/allreduce.h"

#include "base/key.h"
#include "comm/collective.h"
#include "comm/shm/allgather.h"

#include <limits.h>
#include <string.h>
#include <threads.h>

enum { ALIGNMENT = alignof(max_align_t) };

hpf_status hpfi_reduction_set_open(hpfi_reduction_set *batch, hpfi_group *group, int count)
{
    batch->group = group;
    batch->count = count;
    batch->total = batch->few;
    batch->states = batch->room;
    batch->bytes = 0;
    batch->request = MPI_REQUEST_NULL;
    batch->datatype = MPI_DATATYPE_NULL;
    batch->op = MPI_OP_NULL;
    return count <= HPFI_FEW_TOTALS ? HPF_SUCCESS
                                    : hpfi_agree(group, HPFI_ALLOC(batch->total, count));
}

/* MPI's collectives have no tag to hold the history's signature, so it follows the states. */
static size_t signed_bytes(const hpfi_reduction_set *batch)
{
    return batch->bytes + ALIGNMENT;
}

hpf_status hpfi_reduction_set_lay_out(hpfi_reduction_set *batch, hpf_status local,
                                      uint64_t fingerprint)
{
    for (int i = 0; i < batch->count && local == HPF_SUCCESS; i++) {
        hpfi_total *total = &batch->total[i];
        local = hpfi_total_place(total, &batch->bytes);
        fingerprint = hpfi_reducer_hash(hpfi_hash_word(fingerprint, batch->bytes), &total->reducer);
    }
    HPFI_PASS(hpfi_agree_if_checking(batch->group, local, fingerprint));
    batch->bytes = (batch->bytes + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    if (3 * signed_bytes(batch) > sizeof batch->room) {
        batch->states = hpfi_buffer_alloc(3 * signed_bytes(batch));
        HPFI_PASS(hpfi_agree(batch->group, batch->states ? HPF_SUCCESS : HPF_ERR_NOMEM));
    }
    memset(batch->states, 0, signed_bytes(batch)); /* the gaps travel too */
    return HPF_SUCCESS;
}

void hpfi_reduction_set_close(hpfi_reduction_set *batch)
{
    if (batch->total != batch->few)
        free(batch->total);
    if (batch->states != batch->room)
        free(batch->states);
    if (batch->datatype != MPI_DATATYPE_NULL)
        MPI_Type_free(&batch->datatype);
    if (batch->op != MPI_OP_NULL)
        MPI_Op_free(&batch->op);
}

static void merge_totals(void *earlier, const void *later, const void *argument)
{
    const hpfi_reduction_set *batch = argument;

    for (const hpfi_total *total = batch->total; total < batch->total + batch->count; total++)
        hpfi_total_merge(total, earlier, later);
}

static void deliver(const hpfi_reduction_set *batch)
{
    for (const hpfi_total *total = batch->total; total < batch->total + batch->count; total++)
        hpfi_total_deliver(total, batch->states);
}

hpf_status hpfi_reduction_set_run(hpfi_reduction_set *batch)
{
    HPFI_PASS(hpfi_allreduce(batch->group, batch->states, batch->bytes, merge_totals, batch));
    deliver(batch);
    return HPF_SUCCESS;
}

/* MPI gives an operation no argument of ours, so the batch is an attribute of its datatype. */
static int batch_key = MPI_KEYVAL_INVALID;
static once_flag batch_key_made = ONCE_FLAG_INIT;

static void make_batch_key(void)
{
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &batch_key, NULL);
}

/* The states are followed by twice as much room, and small ones by room for every rank's. */
_Static_assert((HPFI_SMALL_GROUP + 1) * (HPFI_SMALL_REDUCTION + ALIGNMENT) <=
                   sizeof((hpfi_reduction_set *)0)->room,
               "a small batch can gather");
static char *spare_states(hpfi_reduction_set *batch)
{
    return batch->states + signed_bytes(batch);
}

/* States with different signatures leave one that is neither rank's. */
static void merge_signed(void *earlier, const void *later, const void *argument)
{
    const hpfi_reduction_set *batch = argument;
    char *signature = (char *)earlier + batch->bytes;

    if (memcmp(signature, (const char *)later + batch->bytes, ALIGNMENT) == 0)
        merge_totals(earlier, later, batch);
    else
        memset(signature, 0, ALIGNMENT);
}

/* MPI wants the result in the later operand, and the earlier one left alone. To MPI they are
 * bytes, so it need not align them. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static void merge_for_mpi(void *earlier, void *later, int *count, MPI_Datatype *datatype)
{
    hpfi_reduction_set *batch = NULL;
    int found = 0;

    MPI_Type_get_attr(*datatype, batch_key, &batch, &found);
    if (*count == 0)
        return;
    const size_t bytes = signed_bytes(batch);
    char *merged = memcpy(spare_states(batch), earlier, bytes);
    merge_signed(merged, memcpy(merged + bytes, later, bytes), batch);
    memcpy(later, merged, bytes);
}

static hpf_status begin_tree(hpfi_reduction_set *batch)
{
    if (signed_bytes(batch) > INT_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%zu bytes of values exceed the limit of 2^31",
                         batch->bytes);
    call_once(&batch_key_made, make_batch_key);
    HPFI_PASS(hpfi_mpi(MPI_Type_contiguous((int)signed_bytes(batch), MPI_BYTE, &batch->datatype)));
    HPFI_PASS(hpfi_mpi(MPI_Type_commit(&batch->datatype)));
    HPFI_PASS(hpfi_mpi(MPI_Type_set_attr(batch->datatype, batch_key, batch)));
    HPFI_PASS(hpfi_mpi(MPI_Op_create(merge_for_mpi, false, &batch->op)));
    return hpfi_mpi(MPI_Iallreduce(MPI_IN_PLACE, batch->states, 1, batch->datatype, batch->op,
                                   batch->group->comm, &batch->request));
}

/* Small batches are grouped as hpfi_allreduce() groups them, and so get the same bits. */
hpf_status hpfi_reduction_set_begin(hpfi_reduction_set *batch)
{
    const hpfi_group *group = batch->group;
    const int bytes = (int)signed_bytes(batch);

    batch->gathers = false;
    batch->signature = group->history.signature;
    memcpy(batch->states + batch->bytes, &batch->signature, sizeof batch->signature);
    if (group->size == 1 || batch->bytes == 0)
        return HPF_SUCCESS;
    if (group->size > HPFI_SMALL_GROUP || batch->bytes > HPFI_SMALL_REDUCTION)
        return begin_tree(batch);
    batch->gathers = true;
    return hpfi_mpi(MPI_Iallgather(batch->states, bytes, MPI_BYTE, spare_states(batch), bytes,
                                   MPI_BYTE, group->comm, &batch->request));
}

hpf_status hpfi_reduction_set_test(hpfi_reduction_set *batch, bool *done)
{
    return hpfi_collective_test(batch->group, &batch->request, done);
}

hpf_status hpfi_reduction_set_end(hpfi_reduction_set *batch)
{
    HPFI_PASS(hpfi_collective_wait(batch->group, &batch->request));
    if (batch->gathers) {
        hpfi_merge_gathered(spare_states(batch), batch->group->size, signed_bytes(batch),
                            merge_signed, batch);
        memcpy(batch->states, spare_states(batch), signed_bytes(batch));
    }
    if (memcmp(batch->states + batch->bytes, &batch->signature, sizeof batch->signature) != 0)
        hpfi_stop_disagreeing_ranks(batch->group);
    deliver(batch);
    return HPF_SUCCESS;
}
