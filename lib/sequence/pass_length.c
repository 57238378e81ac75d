/* Whether tiling a chain pays, and for how many steps.
 *
 * Choosing the length of a pass by an estimate of its traffic to memory. Longer passes read the
 * arrays less often, but need more cache, and leave wider wedges, which run as plain loops do. */
#include "sequence/internal.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "loop/cache_size.h"
#include "sequence/tiles.h"

#include <math.h>

/* A wedge that cuts a row costs about as much as this many more bytes of the row would: its piece
 * is too short for SIMD and for the prefetcher. */
enum { BYTES_PER_CUT_ROW = 1024 };

/* Of the traffic of plain loops: what a pass must stay below, and what another step must save. */
static const double WORTHWHILE = 0.8, LEAST_SAVING = 0.005;

/* By the number of steps, less one; all ranks take the worst. */
typedef struct {
    double traffic[HPFI_MOST_STEPS_BY_RULE];
    double bytes_over_cache;
    double tile_given;
} estimate;

static void worse(void *earlier, const void *later, const void *argument)
{
    estimate *a = earlier;
    const estimate *b = later;

    (void)argument;
    for (int s = 0; s < HPFI_MOST_STEPS_BY_RULE; s++)
        a->traffic[s] = fmax(a->traffic[s], b->traffic[s]);
    a->bytes_over_cache = fmax(a->bytes_over_cache, b->bytes_over_cache);
    a->tile_given = fmax(a->tile_given, b->tile_given);
}

/* For one iteration. A store reads its line first, and later writes it back. */
static double bytes_moved(const hpfi_chain *chain, const hpfi_declaration *loop)
{
    double bytes = 0;

    for (const hpfi_chain_array *a = chain->array; a < chain->array + chain->arrays; a++) {
        int times = 0;
        for (int u = 0; u < loop->uses; u++)
            if (loop->array[u] == a->array)
                times = (int)hpfi_max(times, loop->use[u].access == HPF_READ ? 1 : 2);
        bytes += times * a->cell_bytes;
    }
    return bytes;
}

/* The bytes that the first instances would move as plain loops, and what their wedges do move. */
typedef struct {
    double plain, wedges;
} tally;

static void add_instance(const hpfi_chain *chain, int n, const hpfi_interior *interior, tally *sum)
{
    const hpfi_declaration *loop = hpfi_chain_declaration(chain, n);
    const hpfi_span row = interior->share.span[chain->by_speed[0]];
    const hpfi_span inner_row = interior->box.span[chain->by_speed[0]];
    const double bytes = bytes_moved(chain, loop);
    const double all = hpfi_cells_volume(&interior->share, chain->ndims);
    const double inner = hpfi_cells_volume(&interior->box, chain->ndims);

    sum->plain += all * bytes;
    sum->wedges += (all - inner) * bytes;
    if (inner > 0) {
        const int cuts =
            (inner_row.first > row.first) + (hpfi_span_last(inner_row) < hpfi_span_last(row));
        sum->wedges += cuts * inner / (double)inner_row.count * bytes * BYTES_PER_CUT_ROW /
                       (double)chain->element_size;
    }
}

static void estimate_traffic(const hpfi_chain *chain, int most, const hpfi_interior interiors[],
                             const hpfi_lag lags[], estimate *e)
{
    const hpfi_cache_size cache = hpfi_tile_cache(chain->group);
    const hpf_index no_wishes[HPF_MAX_DIMS] = {0};
    double stored = 0, once = 0;
    hpfi_cells all = {0};
    tally sum = {0};

    for (int l = 0; l < chain->loops; l++)
        hpfi_cells_enclose(&all, chain->ndims, &interiors[l].share);
    if (hpfi_cells_are_empty(&all, chain->ndims))
        return;
    for (const hpfi_chain_array *a = chain->array; a < chain->array + chain->arrays; a++) {
        stored += a->cell_bytes * hpfi_cells_volume(&all, chain->ndims);
        once += a->cell_bytes * hpfi_cells_volume(&all, chain->ndims) * (a->written ? 2 : 1);
    }
    e->bytes_over_cache = stored / hpfi_threads() / cache.most;
    for (int steps = 1; steps <= most; steps++) {
        for (int n = (steps - 1) * chain->loops; n < steps * chain->loops; n++)
            add_instance(chain, n, &interiors[n], &sum);
        const hpfi_tile_size size = hpfi_tile_size_for(chain, steps, &all, lags, no_wishes, NULL);
        if (steps > 1 && size.bytes_in_use > cache.most)
            e->traffic[steps - 1] = INFINITY;
        else if (sum.plain > 0)
            e->traffic[steps - 1] = (once * size.reads_of_a_cell + sum.wedges) / sum.plain;
    }
}

static hpf_status estimate_on_rank(const hpfi_chain *chain, int most, estimate *e)
{
    hpfi_interior *interiors = NULL;
    hpfi_lag *lags = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_find_interiors(chain, most, chain->group->rank, &interiors));
    HPFI_TRY(hpfi_skew(chain, most, &lags));
    estimate_traffic(chain, most, interiors, lags, e);
done:
    free(interiors);
    free(lags);
    return status;
}

hpf_status hpfi_steps_that_pay(const hpfi_chain *chain, int most, const hpf_index tile[],
                               int *steps)
{
    estimate e = {0};

    most = (int)hpfi_min(most, HPFI_MOST_STEPS_BY_RULE);
    for (int d = 0; d < chain->ndims; d++)
        e.tile_given += tile[d] > 0;
    HPFI_PASS(hpfi_agree(chain->group, estimate_on_rank(chain, most, &e)));
    HPFI_PASS(hpfi_allreduce(chain->group, &e, sizeof e, worse, NULL));
    *steps = 1;
    for (int s = 2; s <= most; s++)
        if (e.traffic[s - 1] < e.traffic[*steps - 1] - LEAST_SAVING)
            *steps = s;
    if (e.tile_given == 0 && (e.bytes_over_cache <= 1 || e.traffic[*steps - 1] > WORTHWHILE))
        *steps = 0;
    return HPF_SUCCESS;
}
