/* The all-reduce of a set of reductions, at once or in two halves. */
#include "ops/reduce/allreduce.h"

#include "base/key.h"
#include "comm/collective.h"
#include "comm/shm/allgather.h"

#include <limits.h>
#include <string.h>
#include <threads.h>

enum { ALIGNMENT = alignof(max_align_t) };

hpf_status hpfi_reduction_set_open(hpfi_reduction_set *set, hpfi_group *group, int count)
{
    set->group = group;
    set->count = count;
    set->total = set->few;
    set->states = set->room;
    set->bytes = 0;
    set->request = MPI_REQUEST_NULL;
    set->datatype = MPI_DATATYPE_NULL;
    set->op = MPI_OP_NULL;
    return count <= HPFI_FEW_TOTALS ? HPF_SUCCESS
                                    : hpfi_agree(group, HPFI_ALLOC(set->total, count));
}

/* MPI's collectives have no tag to hold the history's signature, so it follows the states. */
static size_t signed_bytes(const hpfi_reduction_set *set)
{
    return set->bytes + ALIGNMENT;
}

hpf_status hpfi_reduction_set_lay_out(hpfi_reduction_set *set, hpf_status local,
                                      uint64_t fingerprint)
{
    for (int i = 0; i < set->count && local == HPF_SUCCESS; i++) {
        hpfi_total *total = &set->total[i];
        local = hpfi_total_place(total, &set->bytes);
        fingerprint = hpfi_reducer_hash(hpfi_hash_word(fingerprint, set->bytes), &total->reducer);
    }
    HPFI_PASS(hpfi_agree_if_checking(set->group, local, fingerprint));
    set->bytes = (set->bytes + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    if (3 * signed_bytes(set) > sizeof set->room) {
        set->states = hpfi_buffer_alloc(3 * signed_bytes(set));
        HPFI_PASS(hpfi_agree(set->group, set->states ? HPF_SUCCESS : HPF_ERR_NOMEM));
    }
    memset(set->states, 0, signed_bytes(set)); /* the gaps travel too */
    return HPF_SUCCESS;
}

void hpfi_reduction_set_close(hpfi_reduction_set *set)
{
    if (set->total != set->few)
        free(set->total);
    if (set->states != set->room)
        free(set->states);
    if (set->datatype != MPI_DATATYPE_NULL)
        MPI_Type_free(&set->datatype);
    if (set->op != MPI_OP_NULL)
        MPI_Op_free(&set->op);
}

static void merge_totals(void *earlier, const void *later, const void *argument)
{
    const hpfi_reduction_set *set = argument;

    for (const hpfi_total *total = set->total; total < set->total + set->count; total++)
        hpfi_total_merge(total, earlier, later);
}

static void deliver(const hpfi_reduction_set *set)
{
    for (const hpfi_total *total = set->total; total < set->total + set->count; total++)
        hpfi_total_deliver(total, set->states);
}

hpf_status hpfi_reduction_set_run(hpfi_reduction_set *set)
{
    HPFI_PASS(hpfi_allreduce(set->group, set->states, set->bytes, merge_totals, set));
    deliver(set);
    return HPF_SUCCESS;
}

/* MPI gives an operation no argument of ours, so the set is an attribute of its datatype. */
static int set_key = MPI_KEYVAL_INVALID;
static once_flag set_key_made = ONCE_FLAG_INIT;

static void make_set_key(void)
{
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &set_key, NULL);
}

/* The states are followed by twice as much room, and small ones by room for every rank's. */
_Static_assert((HPFI_SMALL_GROUP + 1) * (HPFI_SMALL_REDUCTION + ALIGNMENT) <=
                   sizeof((hpfi_reduction_set *)0)->room,
               "a small set can gather");
static char *spare_states(hpfi_reduction_set *set)
{
    return set->states + signed_bytes(set);
}

/* States with different signatures leave one that is neither rank's. */
static void merge_signed(void *earlier, const void *later, const void *argument)
{
    const hpfi_reduction_set *set = argument;
    char *signature = (char *)earlier + set->bytes;

    if (memcmp(signature, (const char *)later + set->bytes, ALIGNMENT) == 0)
        merge_totals(earlier, later, set);
    else
        memset(signature, 0, ALIGNMENT);
}

/* MPI wants the result in the later operand, and the earlier one left alone. To MPI they are
 * bytes, so it need not align them. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static void merge_for_mpi(void *earlier, void *later, int *count, MPI_Datatype *datatype)
{
    hpfi_reduction_set *set = NULL;
    int found = 0;

    MPI_Type_get_attr(*datatype, set_key, &set, &found);
    if (*count == 0)
        return;
    const size_t bytes = signed_bytes(set);
    char *merged = memcpy(spare_states(set), earlier, bytes);
    merge_signed(merged, memcpy(merged + bytes, later, bytes), set);
    memcpy(later, merged, bytes);
}

static hpf_status begin_tree(hpfi_reduction_set *set)
{
    if (signed_bytes(set) > INT_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%zu bytes of values exceed the limit of 2^31", set->bytes);
    call_once(&set_key_made, make_set_key);
    HPFI_PASS(hpfi_mpi(MPI_Type_contiguous((int)signed_bytes(set), MPI_BYTE, &set->datatype)));
    HPFI_PASS(hpfi_mpi(MPI_Type_commit(&set->datatype)));
    HPFI_PASS(hpfi_mpi(MPI_Type_set_attr(set->datatype, set_key, set)));
    HPFI_PASS(hpfi_mpi(MPI_Op_create(merge_for_mpi, false, &set->op)));
    return hpfi_mpi(MPI_Iallreduce(MPI_IN_PLACE, set->states, 1, set->datatype, set->op,
                                   set->group->comm, &set->request));
}

/* Small sets are grouped as hpfi_allreduce() groups them, and so get the same bits. */
hpf_status hpfi_reduction_set_begin(hpfi_reduction_set *set)
{
    const hpfi_group *group = set->group;
    const int bytes = (int)signed_bytes(set);

    set->gathers = false;
    set->signature = group->history.signature;
    memcpy(set->states + set->bytes, &set->signature, sizeof set->signature);
    if (group->size == 1 || set->bytes == 0)
        return HPF_SUCCESS;
    if (group->size > HPFI_SMALL_GROUP || set->bytes > HPFI_SMALL_REDUCTION)
        return begin_tree(set);
    set->gathers = true;
    return hpfi_mpi(MPI_Iallgather(set->states, bytes, MPI_BYTE, spare_states(set), bytes, MPI_BYTE,
                                   group->comm, &set->request));
}

hpf_status hpfi_reduction_set_test(hpfi_reduction_set *set, bool *done)
{
    return hpfi_collective_test(set->group, &set->request, done);
}

hpf_status hpfi_reduction_set_end(hpfi_reduction_set *set)
{
    HPFI_PASS(hpfi_collective_wait(set->group, &set->request));
    if (set->gathers) {
        hpfi_merge_gathered(spare_states(set), set->group->size, signed_bytes(set), merge_signed,
                            set);
        memcpy(set->states, spare_states(set), signed_bytes(set));
    }
    if (memcmp(set->states + set->bytes, &set->signature, sizeof set->signature) != 0)
        hpfi_stop_disagreeing_ranks(set->group);
    deliver(set);
    return HPF_SUCCESS;
}
