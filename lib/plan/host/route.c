/* The sizes and layouts at which each route, and each way of cutting a message, is the faster. */
#include "plan/host/route.h"

#include "comm/shm/cache_probe.h"

enum {
    /* Up to this size, the extra handshake of a direct transfer costs more than a second copy. */
    TINY_MESSAGE = 1 << 10,
    /* Between cores that share no cache, traded buffers beat it for halos up to this size. */
    SMALL_MESSAGE = 32 << 10,
    /* Past this size a mailbox leaves the cache, and one copy always beats two. */
    CACHED_MESSAGE = 1 << 20,
    SHARE_BYTES = 4 << 20,
    MOST_SHARES = 16,
    LONE_PART = 32 << 10,
    /* A few pieces within MPI's eager limit arrive sooner than one that needs a rendezvous. That
     * limit is about 8 KiB, which in MPICH 5 includes a header. */
    EAGER_BYTES = 8000,
    LARGEST_CUT = 48 << 10,
    LARGEST_TUNED_CUT = 1 << 20
};

/* The bytes that a part reads in one run. */
static size_t row_bytes(const hpfi_message_part *part, const hpfi_placement *source)
{
    const hpfi_piece *piece = part->piece;
    hpf_index run = 1;

    for (bool grew = true; grew;) {
        grew = false;
        for (int l = 0; l < piece->lines; l++) {
            const hpfi_line *line = &piece->line[l];
            const hpfi_line_side *from = &line->side[HPFI_FROM];
            const hpf_index count = line->runs ? line->count / line->runs : line->count;
            if (count > 1 && from->step != 0 &&
                hpfi_abs(from->step * source->stride[from->dim]) == run) {
                run *= count;
                grew = true;
            }
        }
    }
    return (size_t)run * part->entry->array[HPFI_FROM]->element.size;
}

static const hpfi_placement *placement_at(const hpfi_exchange *exchange, const hpfi_host_peer *peer,
                                          const hpf_array *array)
{
    return &peer->handshake->array[hpfi_exchange_usage_of(exchange, array)].placement;
}

/* Then the lines that it reads hold little else, however short its rows are. */
static bool takes_much_of_sources(const hpfi_exchange *exchange, const hpfi_host_peer *sender)
{
    const hpfi_plan_message *message = sender->message[HPFI_TO].common;
    size_t all = 0;

    for (size_t s = 0; s < message->parts; s++) {
        const hpfi_entry *entry = message->part[s].entry;
        const hpf_array *source = entry->array[HPFI_FROM];
        size_t bytes = source->element.size;
        if (entry->schedule->side[HPFI_TO].in_shadow)
            return false;
        for (int d = 0; d < source->map->ndims; d++)
            bytes *= (size_t)placement_at(exchange, sender, source)->count[d];
        all += s == 0 || entry != message->part[s - 1].entry ? bytes : 0;
    }
    return message->payload > all / 3;
}

/* With rows that start on a line, the cells that a peer reads share none with shadow cells. */
static bool has_aligned_rows(const hpf_array *array)
{
    return !array->wrapped && !array->options.dense;
}

bool hpfi_may_go_direct(const hpfi_exchange *exchange, const hpfi_plan_message *message)
{
    /* Either rank may do a direct copy, and each knows only its own points. */
    for (size_t s = 0; s < message->parts; s++)
        if (hpfi_piece_has_points(message->part[s].piece))
            return false;
    return message->parts > 0 && hpfi_host_of(exchange)->handshake->allows_direct;
}

static bool could_trade_buffers(const hpfi_host_peer *peer)
{
    const size_t bytes = peer->message[HPFI_TO].common->bytes;
    return bytes > 0 && bytes <= CACHED_MESSAGE && bytes == peer->message[HPFI_FROM].common->bytes;
}

/* Both inboxes must have room for mail. */
bool hpfi_trades_buffers(const hpfi_host_peer *peer)
{
    const hpfi_route_reply *in = &peer->reply[HPFI_TO], *out = &peer->reply[HPFI_FROM];

    return could_trade_buffers(peer) && (in->route == HPFI_MAILBOX || in->allows_both) &&
           (out->route == HPFI_MAILBOX || out->allows_both);
}

static bool is_near(const hpfi_exchange *exchange, const hpfi_host_peer *peer)
{
    return hpfi_probe_buffer_is_near(exchange->group, peer->rank, peer->handshake->probe_buffer);
}

bool hpfi_prefers_direct(const hpfi_exchange *exchange, const hpfi_host_peer *sender)
{
    const hpfi_plan_message *message = sender->message[HPFI_TO].common;
    size_t in_short_rows = 0;
    bool aligned = true;

    if (exchange->group->settings.transport != HPFI_AUTO)
        return exchange->group->settings.transport == HPFI_DIRECT;
    if (sender->choice.knob[HPFI_KNOB_ROUTE] != HPFI_BY_RULE)
        return sender->choice.knob[HPFI_KNOB_ROUTE] == HPFI_DIRECT;
    if (message->bytes <= TINY_MESSAGE || message->bytes > CACHED_MESSAGE)
        return message->bytes > TINY_MESSAGE;
    for (size_t s = 0; s < message->parts; s++) {
        const hpfi_message_part *part = &message->part[s];
        const hpf_array *source = part->entry->array[HPFI_FROM];
        if (row_bytes(part, placement_at(exchange, sender, source)) < HPFI_CACHE_LINE) {
            in_short_rows += part->bytes;
            aligned &= has_aligned_rows(source);
        }
    }
    /* Short rows drag whole lines from the other core, where packing sends only what is needed.
     * That is the cheaper way only through a shared cache. */
    if (in_short_rows >= message->bytes / 4 && !takes_much_of_sources(exchange, sender))
        return aligned && is_near(exchange, sender);
    return message->bytes > SMALL_MESSAGE || !could_trade_buffers(sender) ||
           !message->part->entry->schedule->side[HPFI_TO].in_shadow || is_near(exchange, sender);
}

int hpfi_direct_shares(const hpfi_plan_message *message)
{
    return (int)hpfi_min((hpf_index)(message->bytes / SHARE_BYTES) + 1, MOST_SHARES);
}

/* It leaves as soon as it is packed, or goes in place. So does a single row past the eager limit.
 */
static bool goes_alone(const hpfi_message_part *part)
{
    const hpf_array *source = part->entry->array[HPFI_FROM];
    const hpfi_piece *piece = part->piece;

    if (part->bytes >= LONE_PART || part->bytes <= EAGER_BYTES)
        return part->bytes >= LONE_PART;
    for (int l = 0; l < piece->lines; l++) {
        const hpfi_line *line = &piece->line[l];
        if (line->count == piece->elements && !line->runs && line->side[HPFI_FROM].step == 1)
            return line->side[HPFI_FROM].dim == hpfi_array_dim_by_speed(source, 0);
    }
    return false;
}

static size_t batch_end(const hpfi_plan_message *message, size_t first, int style)
{
    size_t end = first + 1;

    if (style == HPFI_MERGED || style == HPFI_MERGED_CUT)
        return message->parts;
    while (style == HPFI_BY_RULE && !goes_alone(&message->part[first]) && end < message->parts &&
           !goes_alone(&message->part[end]))
        end++;
    return end;
}

static size_t piece_bytes(const hpfi_mpi_batch *batch, int style)
{
    size_t most = style == HPFI_MERGED_CUT || style == HPFI_PIPELINED_CUT ? LARGEST_TUNED_CUT : 0;

    if (style == HPFI_BY_RULE && !goes_alone(batch->part))
        most = LARGEST_CUT;
    return batch->bytes <= most ? EAGER_BYTES : batch->bytes;
}

hpfi_mpi_batch hpfi_mpi_batch_at(const hpfi_plan_message *message, size_t first, int style)
{
    const size_t end = batch_end(message, first, style);
    const hpfi_message_part *last = &message->part[end - 1];
    hpfi_mpi_batch batch = {.part = &message->part[first], .parts = end - first};

    batch.bytes = last->at + last->bytes - batch.part->at;
    batch.piece_bytes = piece_bytes(&batch, style);
    batch.requests = (int)((batch.bytes + batch.piece_bytes - 1) / batch.piece_bytes);
    return batch;
}

hpf_index hpfi_message_requests(const hpfi_plan_message *message, int style)
{
    hpf_index requests = 0;

    for (size_t first = 0; first < message->parts;) {
        const hpfi_mpi_batch batch = hpfi_mpi_batch_at(message, first, style);
        requests += batch.requests;
        first += batch.parts;
    }
    return requests;
}

bool hpfi_styles_differ(const hpfi_plan_message *message)
{
    return hpfi_message_requests(message, HPFI_PIPELINED_CUT) >
           hpfi_message_requests(message, HPFI_MERGED);
}

hpf_index hpfi_thread_bytes(int threads)
{
    if (threads == HPFI_BY_RULE)
        return HPFI_THREAD_BYTES;
    return threads == HPFI_MANY_THREADS ? HPFI_LEAST_THREAD_BYTES : INT64_MAX;
}
