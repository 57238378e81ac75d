/* Opening and closing a pair's inboxes. A closed one is kept until the peer has let go of it. */
#include "comm/shm/channel.h"

#include "comm/shm/node.h"

_Static_assert(ATOMIC_LONG_LOCK_FREE == 2 && ATOMIC_LLONG_LOCK_FREE == 2,
               "only lock-free atomics work between processes");

static size_t inbox_bytes(size_t mail_bytes)
{
    return sizeof(hpfi_inbox) + 2 * hpfi_slot_bytes(mail_bytes);
}

static void release_mapped(const hpfi_group *group, hpfi_channel *channel)
{
    char *const *addresses = channel->mapped.items;

    if (!addresses)
        return;
    for (size_t a = 0; a < channel->mapped.count; a++)
        hpfi_shared_release(group, channel->peer, addresses[a]);
    hpfi_vector_free(&channel->mapped);
}

void hpfi_channel_discard(hpfi_group *group, hpfi_channel **channel)
{
    if (!*channel)
        return;
    hpfi_list_remove(&(*channel)->link);
    release_mapped(group, *channel);
    hpfi_storage_free(group, &(*channel)->storage);
    free(*channel);
    *channel = NULL;
}

static void free_retired(hpfi_group *group)
{
    for (hpfi_link *link = group->retired.next; link != &group->retired;) {
        hpfi_channel *channel = HPFI_MEMBER(link, hpfi_channel, link);
        link = link->next;
        if (atomic_load_explicit(&channel->mine->closed, memory_order_acquire))
            hpfi_channel_discard(group, &channel);
    }
}

hpfi_channel *hpfi_channel_open(hpfi_group *group, size_t mail_bytes, int64_t *offset)
{
    const size_t bytes = inbox_bytes(mail_bytes);
    hpfi_channel *channel = hpfi_calloc(1, sizeof *channel);

    *offset = -1;
    free_retired(group);
    if (!channel || !hpfi_storage_try_shared(group, bytes, &channel->storage)) {
        free(channel);
        return NULL;
    }
    channel->mine = (hpfi_inbox *)(void *)channel->storage.memory;
    *offset = hpfi_shared_offset(group, (uintptr_t)channel->mine, bytes);
    return channel;
}

char *hpfi_channel_map(hpfi_group *group, hpfi_channel *channel, int64_t offset, size_t bytes)
{
    char *address = hpfi_shared_map(group, channel->peer, offset, bytes);

    if (!address || HPFI_PUSH(&channel->mapped, &address) == HPF_SUCCESS)
        return address;
    hpfi_shared_release(group, channel->peer, address);
    return NULL;
}

bool hpfi_channel_connect(hpfi_group *group, hpfi_channel *channel, int peer, int64_t offset,
                          size_t mail_bytes)
{
    channel->peer = peer;
    channel->theirs =
        (hpfi_inbox *)(void *)hpfi_channel_map(group, channel, offset, inbox_bytes(mail_bytes));
    return channel->theirs != NULL;
}

void hpfi_channel_drop_mail(hpfi_group *group, hpfi_channel *channel)
{
    hpfi_storage_shrink(group, &channel->storage, sizeof(hpfi_inbox));
}

void hpfi_channel_close(hpfi_group *group, hpfi_channel **channel)
{
    hpfi_channel *closing = *channel;

    if (!closing)
        return;
    /* The peer will write `closed` here. It may still be reading a traded buffer, but no other. */
    if (!closing->trades_buffers)
        hpfi_channel_drop_mail(group, closing);
    atomic_store_explicit(&closing->theirs->closed, 1, memory_order_release);
    release_mapped(group, closing);
    hpfi_list_push_front(&group->retired, &closing->link);
    *channel = NULL;
}

void hpfi_channels_abandon(hpfi_group *group)
{
    /* Giving the pages back would zero the counts under a peer that is still in its last end. */
    for (hpfi_link *link = group->retired.next; link != &group->retired;) {
        hpfi_channel *channel = HPFI_MEMBER(link, hpfi_channel, link);
        link = link->next;
        free(channel);
    }
    hpfi_list_init(&group->retired);
}
