/* Give every message its buffer, and every part its copy: on the device if the array at this
 * rank's end is there, and otherwise on the host. */
#include "comm/gpu_aware.h"
#include "plan/copies.h"
#include "plan/device/device.h"
#include "plan/device/store_order.h"
#include "plan/indexed_copies.h"

static bool stays_on_device(const hpfi_message_part *part)
{
    return part->piece->peer == part->entry->array[HPFI_TO]->group->rank &&
           hpfi_message_part_on_device(part, HPFI_TO) &&
           hpfi_message_part_on_device(part, HPFI_FROM);
}

static bool is_direct(const hpfi_exchange *exchange, const hpfi_message_part *part)
{
    return stays_on_device(part) && !exchange->hazards.reads_writes;
}

static void set_pinned(const hpfi_exchange *exchange, const hpfi_plan_message *message,
                       hpfi_endpoint side, bool pinned)
{
    for (size_t p = 0; p < message->parts; p++)
        hpfi_device_part_of(exchange, &message->part[p], side)->pinned = pinned;
}

/* Make room in this rank's message to itself for only the parts that pass through it. True if it
 * needs pinned memory. */
static bool lay_out_own(hpfi_exchange *exchange)
{
    hpfi_plan_message *own = exchange->self.message;
    bool pinned = false;
    size_t bytes = 0;

    for (size_t s = 0; s < own->parts; s++) {
        if (is_direct(exchange, &own->part[s]))
            continue;
        pinned |= !stays_on_device(&own->part[s]);
        own[HPFI_TO].part[s].at = own[HPFI_FROM].part[s].at = bytes;
        bytes += hpfi_slot_bytes(own->part[s].bytes);
    }
    own[HPFI_TO].bytes = own[HPFI_FROM].bytes = bytes;
    own[HPFI_TO].route = own[HPFI_FROM].route = HPFI_DIRECT;
    set_pinned(exchange, &own[HPFI_TO], HPFI_TO, pinned);
    set_pinned(exchange, &own[HPFI_FROM], HPFI_FROM, pinned);
    return pinned;
}

/* Each end of a message chooses for itself, since MPI carries between any two kinds of memory. */
static bool needs_pinning(const hpfi_exchange *exchange, const hpfi_plan_message *message,
                          hpfi_endpoint side)
{
    for (size_t s = 0; s < message->parts; s++)
        if (!hpfi_message_part_on_device(&message->part[s], side))
            return true;
    return !hpfi_mpi_is_gpu_aware(&exchange->group->settings);
}

static hpf_status bind_buffers(hpfi_exchange *exchange)
{
    hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    hpfi_plan_message *own = exchange->self.message;
    hpfi_device_block *const block[] = {&self->staged, &self->pinned};
    size_t bytes[] = {0, 0}, at[] = {0, 0};
    const bool own_pinned = lay_out_own(exchange);

    bytes[own_pinned] = at[own_pinned] = own->bytes;
    for (size_t p = 0; p < exchange->peers; p++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            hpfi_plan_message *message = &exchange->peer[p].message[side];
            const bool by_inbox = self->peer[p].by_inbox;
            message->route = by_inbox ? HPFI_MAILBOX : HPFI_MPI;
            const bool pinned = !by_inbox && needs_pinning(exchange, message, side);
            set_pinned(exchange, message, side, pinned);
            bytes[pinned] += by_inbox ? 0 : hpfi_slot_bytes(message->bytes);
        }
    for (int pinned = 0; pinned < 2; pinned++)
        HPFI_PASS(hpfi_device_alloc(self->device, bytes[pinned], pinned, block[pinned]));
    own[HPFI_TO].buffer = own[HPFI_FROM].buffer = block[own_pinned]->memory;
    for (size_t p = 0; p < exchange->peers; p++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            hpfi_plan_message *message = &exchange->peer[p].message[side];
            message->buffer = self->peer[p].inbox[side];
            if (message->route == HPFI_MAILBOX || message->bytes == 0)
                continue;
            const bool pinned = hpfi_device_part_of(exchange, message->part, side)->pinned;
            message->buffer = block[pinned]->memory + at[pinned];
            at[pinned] += hpfi_slot_bytes(message->bytes);
        }
    return HPF_SUCCESS;
}

static hpf_status bind_part(hpfi_exchange *exchange, hpfi_message_part *part, hpfi_endpoint mine,
                            hpfi_phase phase)
{
    const hpfi_placement *placement[2] = {NULL, NULL};
    const hpfi_device_part *owner = hpfi_device_part_of(exchange, part, mine);
    const hpfi_launch_place place = {&hpfi_device_exchange_of(exchange)->phase[phase], owner->wave,
                                     owner};
    const hpfi_launch_place *launch = hpfi_message_part_on_device(part, mine) ? &place : NULL;

    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpf_array *array = part->entry->array[side];
        part->origin[side] = NULL;
        if (side != mine && !is_direct(exchange, part))
            continue;
        placement[side] = &exchange->placement[hpfi_exchange_usage_of(exchange, array)];
        part->origin[side] = &array->view.data;
    }
    return hpfi_piece_has_points(part->piece)
               ? hpfi_message_part_bind_points(part, placement, launch)
               : hpfi_message_part_bind(part, placement, launch);
}

static hpf_status bind_stores(hpfi_exchange *exchange)
{
    HPFI_PASS(hpfi_exchange_order_stores(exchange));
    for (size_t s = 0; s < exchange->parts[HPFI_TO]; s++) {
        hpfi_message_part *part = exchange->store_order[s];
        const bool early = !exchange->hazards.ordered && is_direct(exchange, part);
        HPFI_PASS(bind_part(exchange, part, HPFI_TO, early ? HPFI_EARLY_STORES : HPFI_LATE_STORES));
    }
    return HPF_SUCCESS;
}

/* What one side's device arrays take from pinned memory, or give to it, in a run. */
static int64_t pinned_bytes(const hpfi_exchange *exchange, hpfi_endpoint side)
{
    const hpfi_message_part *part = exchange->part[side];
    int64_t bytes = 0;

    for (const hpfi_message_part *end = part + exchange->parts[side]; part < end; part++)
        if (hpfi_message_part_on_device(part, side) &&
            hpfi_device_part_of(exchange, part, side)->pinned && !is_direct(exchange, part))
            bytes += (int64_t)part->bytes;
    return bytes;
}

hpf_status hpfi_device_exchange_bind(hpfi_exchange *exchange)
{
    hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);

    self->rebinds = -1;
    HPFI_PASS(bind_buffers(exchange));
    for (size_t s = 0; s < exchange->parts[HPFI_FROM]; s++) {
        hpfi_message_part *part = &exchange->part[HPFI_FROM][s];
        if (!is_direct(exchange, part))
            HPFI_PASS(bind_part(exchange, part, HPFI_FROM, HPFI_PACKS));
    }
    HPFI_PASS(bind_stores(exchange));
    for (int phase = 0; phase < HPFI_PHASES; phase++)
        HPFI_PASS(hpfi_launch_seal(self->device, &self->phase[phase]));
    exchange->bytes_to_device = pinned_bytes(exchange, HPFI_TO);
    exchange->bytes_from_device = pinned_bytes(exchange, HPFI_FROM);
    return hpfi_device_exchange_aim(exchange);
}

void hpfi_device_exchange_unbind(hpfi_exchange *exchange)
{
    hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);

    for (int phase = 0; phase < HPFI_PHASES; phase++)
        hpfi_launch_free(self->device, &self->phase[phase]);
    hpfi_device_free(self->device, &self->pinned);
    hpfi_device_free(self->device, &self->staged);
}

static bool aim(const void *owner, hpfi_copy_args *task)
{
    const hpfi_device_part *aimed = owner;
    const hpfi_message_part *part = aimed->common;
    const hpfi_plan_message *message = part->message;

    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const bool packed = !part->origin[side];
        task->at[side] =
            packed ? message->buffer + part->at : hpfi_message_part_address(part, side);
        task->when_odd[side] =
            packed && message->route == HPFI_MAILBOX ? (int64_t)hpfi_slot_bytes(message->bytes) : 0;
    }
    return aimed->pinned && !(part->origin[HPFI_TO] && part->origin[HPFI_FROM]);
}

hpf_status hpfi_device_exchange_aim(hpfi_exchange *exchange)
{
    hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    int64_t rebinds = 0;

    for (size_t u = 0; u < exchange->usages; u++)
        if (hpfi_array_on_device(exchange->usage[u]->array))
            rebinds += exchange->usage[u]->array->rebinds;
    for (int phase = 0; rebinds != self->rebinds && phase < HPFI_PHASES; phase++)
        HPFI_PASS(hpfi_launch_aim(self->device, &self->phase[phase], aim));
    self->rebinds = rebinds;
    return HPF_SUCCESS;
}
