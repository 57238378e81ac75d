/* The host's table of steps. Each joins the transfer with its tuning, if it is being tuned. */
#include "plan/host/faces.h"
#include "plan/host/internal.h"

static hpf_status prepare(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, host, 1));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, host->peer, exchange->peers));
    host->end = host->peer + exchange->peers;
    for (size_t p = 0; p < exchange->peers; p++) {
        host->peer[p].rank = exchange->peer[p].rank;
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            host->peer[p].message[side].common = &exchange->peer[p].message[side];
    }
    exchange->state = host;
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, host->requests, 2 * exchange->peers));
    HPFI_PASS(hpfi_handshake_prepare(exchange));
    return hpfi_faces_prepare(exchange);
}

static hpf_status connect(hpfi_exchange *exchange)
{
    HPFI_PASS(hpfi_trial_prepare(exchange));
    HPFI_PASS(hpfi_handshake_run(exchange));
    return hpfi_faces_agree(exchange);
}

static hpf_status start(hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    if (!host->trial)
        return hpfi_transfer_start(exchange);
    HPFI_PASS(hpfi_trial_begin(exchange));
    HPFI_PASS(hpfi_transfer_start(exchange));
    if (host->trial)
        hpfi_trial_pause(host->trial);
    return HPF_SUCCESS;
}

static hpf_status advance(hpfi_exchange *exchange, hpfi_wait *wait)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    if (!host->trial) {
        HPFI_PASS(hpfi_transfer_advance(exchange, wait));
        exchange->finished = host->transferred;
        return HPF_SUCCESS;
    }
    if (!host->transferred) {
        hpfi_trial_resume(host->trial);
        HPFI_PASS(hpfi_transfer_advance(exchange, wait));
        if (host->transferred || wait->polls)
            hpfi_trial_pause(host->trial);
    }
    return host->transferred ? hpfi_trial_test(exchange, wait, &exchange->finished) : HPF_SUCCESS;
}

static void disconnect(hpfi_exchange *exchange, bool committed)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (committed)
            hpfi_channel_close(exchange->group, &peer->channel);
        else
            hpfi_channel_discard(exchange->group, &peer->channel);
}

static size_t bytes(const hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);
    size_t all = host->buffers.bytes;

    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        const hpfi_host_message *received = &peer->message[HPFI_TO];
        if (received->common->route == HPFI_MAILBOX || received->has_both_routes)
            all += 2 * received->common->bytes;
    }
    return all;
}

const hpfi_executor hpfi_host_executor = {.prepare = prepare,
                                          .connect = connect,
                                          .bind = hpfi_host_bind,
                                          .start = start,
                                          .advance = advance,
                                          .unbind = hpfi_host_unbind,
                                          .disconnect = disconnect,
                                          .bytes = bytes};
