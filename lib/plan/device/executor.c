/* The device's table of steps. */
#include "plan/device/device.h"

static hpf_status prepare(hpfi_exchange *exchange)
{
    hpfi_device_exchange *self = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, self, 1));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, self->peer, exchange->peers));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, self->request, 2 * exchange->peers));
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, self->part[side], exchange->parts[side]));
        for (size_t p = 0; p < exchange->parts[side]; p++)
            self->part[side][p].common = &exchange->part[side][p];
    }
    self->device = exchange->group->device;
    exchange->state = self;
    return HPF_SUCCESS;
}

static size_t bytes(const hpfi_exchange *exchange)
{
    const hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    size_t all = self->pinned.bytes + self->staged.bytes;

    for (int phase = 0; phase < HPFI_PHASES; phase++)
        all += self->phase[phase].memory.bytes;
    for (size_t p = 0; p < exchange->peers; p++)
        all += self->peer[p].by_inbox ? 2 * exchange->peer[p].message[HPFI_TO].bytes : 0;
    return all;
}

const hpfi_executor hpfi_device_executor = {.prepare = prepare,
                                            .connect = hpfi_device_exchange_connect,
                                            .bind = hpfi_device_exchange_bind,
                                            .start = hpfi_device_exchange_start,
                                            .advance = hpfi_device_exchange_advance,
                                            .unbind = hpfi_device_exchange_unbind,
                                            .disconnect = hpfi_device_exchange_disconnect,
                                            .bytes = bytes};
