/* Building the table of hpf_map_from_owners(), and asking it for the owners of indices. */
#include "ops/irregular/distributed_table.h"

#include "base/renumber.h"
#include "comm/collective.h"
#include "comm/sparse.h"
#include "ops/move/assign.h"
#include "plan/runtime.h"

#include <inttypes.h>

typedef struct {
    hpfi_group *group;
    hpfi_directory *directory;
    hpf_index kept;      /* entries on this rank */
    hpfi_groups by_part; /* their indices */
    hpfi_vector messages;
    uint64_t fingerprint; /* of those entries */
} table_builder;

/* What each rank tells all others. */
typedef struct {
    hpf_index count, first;
    uint64_t fingerprint;
} part_summary;

static hpf_status check_owners(const hpf_array *owners)
{
    if (owners->map->ndims != 1)
        return HPFI_FAIL(HPF_ERR_SHAPE, "the owners, %s, have %d dimensions, and must have one",
                         owners->label, owners->map->ndims);
    if (!hpfi_type_is_integer(owners->element.type))
        return HPFI_FAIL(HPF_ERR_ARG, "the owners, %s, are of %s, and must be of integers",
                         owners->label, hpfi_type_name(owners->element.type));
    return HPF_SUCCESS;
}

/* Collective. A copy of the owners, in the blocks that the ranks will keep. */
static hpf_status copy_in_blocks(const hpf_array *owners, hpf_array **blocks)
{
    const hpfi_dim *dim = &owners->map->dim[0];
    hpfi_map *map = NULL;
    hpf_status status = check_owners(owners);

    if (status == HPF_SUCCESS)
        status = hpfi_map_create(owners->group->size, 1, &(hpf_bounds){dim->lo, hpfi_dim_hi(dim)},
                                 "(BLOCK)", &map);
    HPFI_TRY(hpfi_agree_on(owners->group, status, (uint64_t)owners->serial, "arrays of owners"));
    HPFI_TRY(hpfi_array_create(owners->group, status, map, HPF_INT64, NULL, NULL, blocks));
    status = hpfi_assign(1, &(hpfi_assignment){.dst = *blocks, .src = owners});
done:
    hpfi_map_release(&map);
    return status;
}

static hpf_status allocate(table_builder *f, hpf_index extent)
{
    const int parts = f->group->size;

    HPFI_PASS(HPFI_ALLOC(f->directory, 1));
    *f->directory = (hpfi_directory){.references = 1,
                                     .parts = parts,
                                     .part = f->group->rank,
                                     .extent = extent,
                                     .block = hpfi_max(hpfi_ceil_div(extent, parts), 1)};
    HPFI_PASS(HPFI_ALLOC(f->directory->starts, parts + 1));
    HPFI_PASS(HPFI_ALLOC(f->directory->firsts, parts));
    return HPFI_ALLOC(f->directory->entry, f->kept);
}

/* Enter this rank's block, with local indices that count within it, and address each part's. */
static hpf_status enter_block(table_builder *f, const hpf_array *blocks, const char *label)
{
    hpf_index *owner = blocks->view.data;

    f->kept = blocks->view.count[0];
    HPFI_PASS(allocate(f, blocks->map->dim[0].extent));
    for (hpf_index k = 0; k < f->kept; k++)
        if (owner[k] < 0 || owner[k] >= f->group->size)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "%s gives index %" PRId64 " the owner %" PRId64
                             ", but ranks run from 0 to %d",
                             label, blocks->view.first[0] + k, owner[k], f->group->size - 1);
    HPFI_PASS(hpfi_groups_make(owner, f->kept, &f->by_part));
    for (hpf_index g = 0; g < f->by_part.key.count; g++) {
        const hpf_index part = f->by_part.key.value[g];
        const hpf_index count = f->by_part.start[g + 1] - f->by_part.start[g];
        hpf_index *member = f->by_part.member + f->by_part.start[g];
        for (hpf_index i = 0; i < count; i++) {
            f->directory->entry[member[i]] = (hpfi_directory_entry){part, i};
            member[i] += f->group->rank * f->directory->block;
            f->fingerprint +=
                hpfi_hash_word(hpfi_hash_word(0, (uint64_t)member[i]), (uint64_t)part);
        }
        HPFI_PASS(HPFI_PUSH(&f->messages, (&(hpfi_outgoing_message){
                                              (int)part, (size_t)count * sizeof *member, member})));
    }
    return HPF_SUCCESS;
}

/* Collective. Tell each block's keeper how many of this part's indices come before its own. */
static hpf_status settle_locals(table_builder *f, const hpfi_received_messages *members)
{
    hpfi_outgoing_message *replies = NULL;
    hpf_index *before = NULL;
    hpfi_received_messages heard = {0};
    hpf_status status = HPFI_ALLOC(replies, members->count);

    status = status == HPF_SUCCESS ? HPFI_ALLOC(before, members->count) : status;
    for (size_t p = 0; status == HPF_SUCCESS && p < members->count; p++) {
        before[p] = (const hpf_index *)members->message[p].data - f->directory->members;
        replies[p] = (hpfi_outgoing_message){members->message[p].peer, sizeof *before, &before[p]};
    }
    HPFI_TRY(hpfi_sparse_exchange(f->group, status, members->count, replies, &heard));
    for (hpf_index g = 0; g < f->by_part.key.count; g++)
        for (hpf_index i = f->by_part.start[g]; i < f->by_part.start[g + 1]; i++)
            f->directory->entry[f->by_part.member[i] % f->directory->block].local +=
                *(const hpf_index *)heard.message[g].data;
done:
    hpfi_received_messages_free(&heard);
    free(replies);
    free(before);
    return status;
}

/* Collective. */
static hpf_status summarise(table_builder *f, hpf_index count)
{
    hpfi_directory *directory = f->directory;
    const part_summary mine = {count, count > 0 ? directory->members[0] : directory->extent,
                               f->fingerprint};
    part_summary *all = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_agree(f->group, HPFI_ALLOC(all, directory->parts)));
    HPFI_TRY(hpfi_allgather(f->group, &mine, sizeof mine, all));
    for (int p = 0; p < directory->parts; p++) {
        directory->starts[p + 1] = directory->starts[p] + all[p].count;
        directory->firsts[p] = all[p].first;
        directory->fingerprint += all[p].fingerprint;
    }
done:
    free(all);
    return status;
}

hpf_status hpfi_map_from_owners(const hpf_array *owners, hpfi_map **map)
{
    table_builder f = {.group = owners->group};
    hpf_array *blocks = NULL;
    hpfi_template *root = NULL;
    hpfi_received_messages members = {0};
    hpf_status status;

    *map = NULL;
    HPFI_TRY(copy_in_blocks(owners, &blocks));
    status = enter_block(&f, blocks, owners->label);
    HPFI_TRY(hpfi_sparse_exchange(f.group, status, f.messages.count, f.messages.items, &members));
    /* The blocks ascend with their ranks, so the indices have arrived in order. */
    f.directory->members = (void *)members.data;
    members.data = NULL;
    HPFI_TRY(settle_locals(&f, &members));
    HPFI_TRY(summarise(&f, (hpf_index)(members.bytes / sizeof(hpf_index))));
    status = hpfi_template_of_directory(owners->map->dim[0].lo, f.directory, &root);
    status = hpfi_agree(f.group, status == HPF_SUCCESS ? hpfi_map_of_template(root, map) : status);
done:
    if (status != HPF_SUCCESS)
        hpfi_map_release(map);
    hpfi_template_release(&root);
    hpfi_received_messages_free(&members);
    hpfi_vector_free(&f.messages);
    hpfi_groups_free(&f.by_part);
    hpfi_directory_release(&f.directory);
    hpfi_array_destroy(&blocks);
    return status;
}

/* Answer for this rank's own indices, and mark the others with a part of -1 and list them. */
static hpf_index sift(const hpfi_directory *directory, hpf_index count, const hpf_index indices[],
                      hpfi_directory_entry entries[], hpf_index foreign[])
{
    const hpf_index owned = hpfi_directory_count(directory, directory->part);
    hpf_index asked = 0;

    for (hpf_index k = 0, local = 0; k < count; k++) {
        while (local < owned && directory->members[local] < indices[k])
            local++;
        const bool own = local < owned && directory->members[local] == indices[k];
        entries[k] = (hpfi_directory_entry){own ? directory->part : -1, local};
        if (!own)
            foreign[asked++] = indices[k];
    }
    return asked;
}

static hpf_status address_questions(const hpfi_directory *directory, hpf_index count,
                                    const hpf_index ascending[], hpfi_vector *messages)
{
    for (hpf_index k = 0, length = 0; k < count; k += length) {
        const hpf_index keeper = ascending[k] / directory->block;
        length = hpfi_count_less(ascending + k, count - k, (keeper + 1) * directory->block);
        HPFI_PASS(HPFI_PUSH(
            messages, (&(hpfi_outgoing_message){(int)keeper, (size_t)length * sizeof *ascending,
                                                ascending + k})));
    }
    return HPF_SUCCESS;
}

/* Collective. Turns the messages of `questions` into those of the replies. */
static hpf_status reply(hpfi_group *group, const hpfi_directory *directory,
                        hpfi_received_messages *questions, hpfi_received_messages *answers)
{
    const hpf_index *asked = (const void *)questions->data;
    const size_t count = questions->bytes / sizeof *asked;
    hpfi_directory_entry *found = NULL;
    hpf_status status = HPFI_ALLOC(found, count);

    for (size_t k = 0; found && k < count; k++)
        found[k] = directory->entry[asked[k] - directory->part * directory->block];
    for (size_t p = 0; found && p < questions->count; p++) {
        hpfi_outgoing_message *message = &questions->message[p];
        message->data = found + ((const hpf_index *)message->data - asked);
        message->bytes = message->bytes / sizeof *asked * sizeof *found;
    }
    status = hpfi_sparse_exchange(group, status, questions->count, questions->message, answers);
    free(found);
    return status;
}

hpf_status hpfi_directory_look_up(hpfi_group *group, hpf_status local,
                                  const hpfi_directory *directory, hpf_index count,
                                  const hpf_index indices[], hpfi_directory_entry entries[])
{
    hpfi_received_messages questions = {0}, answers = {0};
    hpfi_vector messages = {0};
    hpf_index *foreign = NULL;
    hpf_status status = local == HPF_SUCCESS ? HPFI_ALLOC(foreign, count) : local;

    if (status == HPF_SUCCESS)
        status = address_questions(directory, sift(directory, count, indices, entries, foreign),
                                   foreign, &messages);
    HPFI_TRY(hpfi_sparse_exchange(group, status, messages.count, messages.items, &questions));
    HPFI_TRY(reply(group, directory, &questions, &answers));
    const hpfi_directory_entry *next = (const void *)answers.data;
    for (hpf_index k = 0; k < count; k++)
        if (entries[k].part < 0)
            entries[k] = *next++;
done:
    hpfi_received_messages_free(&questions);
    hpfi_received_messages_free(&answers);
    hpfi_vector_free(&messages);
    free(foreign);
    return status;
}
