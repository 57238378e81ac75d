/* Which of a plan's stores may meet a load or another store. An overlap that cannot be ruled out
 * only forces the slower, ordered path. */
#include "plan/exchange.h"

static bool may_meet(const hpfi_entry *a, hpfi_endpoint side_a, const hpfi_entry *b,
                     hpfi_endpoint side_b)
{
    const hpf_array *x = a->array[side_a], *y = b->array[side_b];

    if (x == y)
        return a->schedule->side[side_a].in_shadow == b->schedule->side[side_b].in_shadow;
    return hpfi_arrays_overlap(x, y);
}

hpfi_hazards hpfi_exchange_hazards(const hpfi_exchange *exchange)
{
    const hpfi_entry *end = exchange->entry + exchange->entries;
    hpfi_hazards hazards = {0};

    for (const hpfi_entry *a = exchange->entry; a < end; a++) {
        hazards.ordered |= a->schedule->side[HPFI_TO].repeats;
        hazards.reads_writes |= a->schedule->staged;
        for (const hpfi_entry *b = exchange->entry; b < end; b++) {
            hazards.reads_writes |= may_meet(a, HPFI_TO, b, HPFI_FROM);
            hazards.ordered |= a < b && may_meet(a, HPFI_TO, b, HPFI_TO);
        }
    }
    return hazards;
}
