/* Looking back through a rank's collective calls, and putting the present one into words. */
#include "comm/history.h"

#include <inttypes.h>
#include <stdio.h>

bool hpfi_history_recall(const hpfi_history *history, uint64_t step, uint32_t *signature)
{
    *signature = history->past[step % HPFI_STEPS_KEPT];
    return history->step - step < HPFI_STEPS_KEPT;
}

void hpfi_history_restart(hpfi_history *history)
{
    history->epoch++;
    history->step = history->in_flight_since = 0;
    history->signature = history->before = history->epoch;
    history->past[0] = (uint32_t)history->signature;
}

void hpfi_history_describe(const hpfi_history *history, char text[HPFI_CALL_TEXT_SIZE])
{
    const hpfi_call_label *call = &history->call;
    /* A call that only ends what another began takes no step, and belongs to that one. */
    const char *previous = call->counted ? history->previous : history->latest;
    char number[32] = "";

    if (call->counted)
        snprintf(number, sizeof number, "collective call %" PRId64 ", ", history->calls);
    snprintf(text, HPFI_CALL_TEXT_SIZE, "%.40s%s%.80s (%safter %.40s)",
             call->name ? call->name : "a collective call", call->subject ? " of " : "",
             call->subject ? call->subject : "", number, previous ? previous : "hpf_init");
}
