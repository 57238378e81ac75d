/* Give every message its buffer, and every segment its copy: on the device if the array at this
 * rank's end is there, and otherwise on the host. */
#include "comm/gpu_aware.h"
#include "plan/copies.h"
#include "plan/device/device.h"
#include "plan/device/store_order.h"
#include "plan/indexed_copies.h"

static bool stays_on_device(const hpfi_message_part *segment)
{
    return segment->piece->peer == segment->entry->array[HPFI_TO]->group->rank &&
           hpfi_message_part_on_device(segment, HPFI_TO) &&
           hpfi_message_part_on_device(segment, HPFI_FROM);
}

static bool is_direct(const hpfi_exchange *exchange, const hpfi_message_part *segment)
{
    return stays_on_device(segment) && !exchange->hazards.reads_writes;
}

/* Make room in this rank's message to itself for only the segments that pass through it. */
static void lay_out_own(hpfi_exchange *exchange)
{
    hpfi_plan_message *own = exchange->self.message;
    bool pinned = false;
    size_t bytes = 0;

    for (size_t s = 0; s < own->segments; s++) {
        if (is_direct(exchange, &own->segment[s]))
            continue;
        pinned |= !stays_on_device(&own->segment[s]);
        own[HPFI_TO].segment[s].at = own[HPFI_FROM].segment[s].at = bytes;
        bytes += hpfi_slot_bytes(own->segment[s].bytes);
    }
    own[HPFI_TO].bytes = own[HPFI_FROM].bytes = bytes;
    own[HPFI_TO].route = own[HPFI_FROM].route = HPFI_DIRECT;
    own[HPFI_TO].pinned = own[HPFI_FROM].pinned = pinned;
}

/* Each end of a message chooses for itself, since MPI carries between any two kinds of memory. */
static bool needs_pinning(const hpfi_exchange *exchange, const hpfi_plan_message *message,
                          hpfi_endpoint side)
{
    for (size_t s = 0; s < message->segments; s++)
        if (!hpfi_message_part_on_device(&message->segment[s], side))
            return true;
    return !hpfi_mpi_is_gpu_aware(&exchange->group->settings);
}

static hpf_status bind_buffers(hpfi_exchange *exchange)
{
    hpfi_device_exchange *part = exchange->on_device;
    hpfi_plan_message *own = exchange->self.message;
    hpfi_device_block *const block[] = {&part->staged, &part->pinned};
    size_t bytes[] = {0, 0}, at[] = {0, 0};

    lay_out_own(exchange);
    bytes[own->pinned] = at[own->pinned] = own->bytes;
    for (size_t p = 0; p < exchange->peers; p++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            hpfi_plan_message *message = &exchange->peer[p].message[side];
            const bool by_inbox = part->peer[p].by_inbox;
            message->route = by_inbox ? HPFI_MAILBOX : HPFI_MPI;
            message->pinned = !by_inbox && needs_pinning(exchange, message, side);
            bytes[message->pinned] += by_inbox ? 0 : hpfi_slot_bytes(message->bytes);
        }
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->bound, part->request, 2 * exchange->peers));
    for (int pinned = 0; pinned < 2; pinned++)
        HPFI_PASS(hpfi_device_alloc(part->device, bytes[pinned], pinned, block[pinned]));
    own[HPFI_TO].buffer = own[HPFI_FROM].buffer = block[own->pinned]->memory;
    for (size_t p = 0; p < exchange->peers; p++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            hpfi_plan_message *message = &exchange->peer[p].message[side];
            message->buffer = part->peer[p].inbox[side];
            if (message->route == HPFI_MAILBOX || message->bytes == 0)
                continue;
            message->buffer = block[message->pinned]->memory + at[message->pinned];
            at[message->pinned] += hpfi_slot_bytes(message->bytes);
        }
    return HPF_SUCCESS;
}

static hpf_status bind_segment(hpfi_exchange *exchange, hpfi_message_part *segment,
                               hpfi_endpoint mine, hpfi_phase phase)
{
    const hpfi_placement *placement[2] = {NULL, NULL};

    segment->launches =
        hpfi_message_part_on_device(segment, mine) ? &exchange->on_device->phase[phase] : NULL;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpf_array *array = segment->entry->array[side];
        segment->origin[side] = NULL;
        if (side != mine && !is_direct(exchange, segment))
            continue;
        placement[side] = &exchange->greeting->placement[hpfi_exchange_usage_of(exchange, array)];
        segment->origin[side] = &array->view.data;
    }
    return hpfi_piece_has_points(segment->piece) ? hpfi_message_part_bind_points(segment, placement)
                                                 : hpfi_message_part_bind(segment, placement);
}

static hpf_status bind_stores(hpfi_exchange *exchange)
{
    HPFI_PASS(hpfi_exchange_order_stores(exchange));
    for (size_t s = 0; s < exchange->segments[HPFI_TO]; s++) {
        hpfi_message_part *segment = exchange->store_order[s];
        const bool early = !exchange->hazards.ordered && is_direct(exchange, segment);
        HPFI_PASS(
            bind_segment(exchange, segment, HPFI_TO, early ? HPFI_EARLY_STORES : HPFI_LATE_STORES));
    }
    return HPF_SUCCESS;
}

/* What one side's device arrays take from pinned memory, or give to it, in a run. */
static int64_t pinned_bytes(const hpfi_exchange *exchange, hpfi_endpoint side)
{
    const hpfi_message_part *segment = exchange->segment[side];
    int64_t bytes = 0;

    for (const hpfi_message_part *end = segment + exchange->segments[side]; segment < end;
         segment++)
        if (hpfi_message_part_on_device(segment, side) && segment->message->pinned &&
            !is_direct(exchange, segment))
            bytes += (int64_t)segment->bytes;
    return bytes;
}

hpf_status hpfi_device_exchange_bind(hpfi_exchange *exchange)
{
    hpfi_device_exchange *part = exchange->on_device;

    part->rebinds = -1;
    HPFI_PASS(bind_buffers(exchange));
    for (size_t s = 0; s < exchange->segments[HPFI_FROM]; s++) {
        hpfi_message_part *segment = &exchange->segment[HPFI_FROM][s];
        if (!is_direct(exchange, segment))
            HPFI_PASS(bind_segment(exchange, segment, HPFI_FROM, HPFI_PACKS));
    }
    HPFI_PASS(bind_stores(exchange));
    for (int phase = 0; phase < HPFI_PHASES; phase++)
        HPFI_PASS(hpfi_launch_seal(part->device, &part->phase[phase]));
    exchange->bytes_to_device = pinned_bytes(exchange, HPFI_TO);
    exchange->bytes_from_device = pinned_bytes(exchange, HPFI_FROM);
    return hpfi_device_exchange_aim(exchange);
}

void hpfi_device_exchange_unbind(hpfi_device_exchange *part)
{
    for (int phase = 0; phase < HPFI_PHASES; phase++)
        hpfi_launch_free(part->device, &part->phase[phase]);
    hpfi_device_free(part->device, &part->pinned);
    hpfi_device_free(part->device, &part->staged);
}

static bool aim(const void *owner, hpfi_copy_args *task)
{
    const hpfi_message_part *segment = owner;
    const hpfi_plan_message *message = segment->message;

    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const bool packed = !segment->origin[side];
        task->at[side] =
            packed ? message->buffer + segment->at : hpfi_message_part_address(segment, side);
        task->when_odd[side] =
            packed && message->route == HPFI_MAILBOX ? (int64_t)hpfi_slot_bytes(message->bytes) : 0;
    }
    return message->pinned && !(segment->origin[HPFI_TO] && segment->origin[HPFI_FROM]);
}

hpf_status hpfi_device_exchange_aim(hpfi_exchange *exchange)
{
    hpfi_device_exchange *part = exchange->on_device;
    int64_t rebinds = 0;

    for (size_t u = 0; u < exchange->usages; u++)
        if (hpfi_array_on_device(exchange->usage[u]->array))
            rebinds += exchange->usage[u]->array->rebinds;
    for (int phase = 0; rebinds != part->rebinds && phase < HPFI_PHASES; phase++)
        HPFI_PASS(hpfi_launch_aim(part->device, &part->phase[phase], aim));
    part->rebinds = rebinds;
    return HPF_SUCCESS;
}
