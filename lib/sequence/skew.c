/* The lags of a pass's loops, and the cache that they ask for. */
#include "sequence/skew.h"

/* How far behind the cut lie the cells that earlier loops have yet to read, or to store to. */
typedef struct {
    hpf_index read, stored;
} backlog;

/* A boundary kernel stores to the cells that a loop is about to read. */
static bool stores(const hpfi_declaration *loop, int u)
{
    return loop->use[u].access != HPF_READ || hpfi_has_computed_rule(loop->array[u]);
}

static hpf_index next_lag(const hpfi_chain *chain, const hpfi_declaration *loop, int d,
                          hpf_index lag, backlog of_array[])
{
    const hpf_index unit = hpfi_cut_unit(chain, d);

    for (int u = 0; u < loop->uses; u++) {
        const backlog *behind = &of_array[hpfi_chain_find(chain, loop->array[u])];
        const hpf_index ahead = hpfi_span_last(loop->use[u].reach.span[d]);
        if (loop->use[u].shifts)
            lag = hpfi_max(lag, ahead + (stores(loop, u) ? hpfi_max(behind->read, behind->stored)
                                                         : behind->stored));
    }
    lag = hpfi_round_up(lag, unit);
    for (int u = 0; u < loop->uses; u++) {
        backlog *behind = &of_array[hpfi_chain_find(chain, loop->array[u])];
        const hpf_index back = lag - loop->use[u].reach.span[d].first;
        if (!loop->use[u].shifts)
            continue;
        if (stores(loop, u))
            behind->stored = hpfi_max(behind->stored, back);
        else
            behind->read = hpfi_max(behind->read, back);
    }
    return lag;
}

hpf_status hpfi_skew(const hpfi_chain *chain, int steps, hpfi_lag **lags)
{
    backlog *of_array = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(of_array, chain->arrays));
    HPFI_TRY(HPFI_ALLOC(*lags, steps * chain->loops));
    for (int d = 0; d < chain->ndims; d++) {
        hpf_index lag = 0;
        for (int a = 0; a < chain->arrays; a++)
            of_array[a] = (backlog){-HPFI_FAR, -HPFI_FAR};
        for (int n = 0; n < steps * chain->loops && !(chain->uncut >> d & 1); n++)
            (*lags)[n].in[d] = lag =
                next_lag(chain, hpfi_chain_declaration(chain, n), d, lag, of_array);
    }
done:
    free(of_array);
    return status;
}

double hpfi_skew_window(const hpfi_chain *chain, int steps, const hpfi_lag lags[], int dim,
                        hpf_index thickness)
{
    double bytes = 0;

    for (int a = 0; a < chain->arrays; a++) {
        hpf_index front = HPFI_FAR, back = -HPFI_FAR;
        for (int n = 0; n < steps * chain->loops; n++) {
            const hpfi_declaration *loop = hpfi_chain_declaration(chain, n);
            for (int u = 0; u < loop->uses; u++) {
                const hpfi_span reach = loop->use[u].reach.span[dim];
                if (loop->array[u] != chain->array[a].array || !loop->use[u].shifts)
                    continue;
                front = hpfi_min(front, lags[n].in[dim] - hpfi_span_last(reach));
                back = hpfi_max(back, lags[n].in[dim] - reach.first);
            }
        }
        if (back >= front)
            bytes += (double)(back - front + thickness) * chain->array[a].cell_bytes;
    }
    return bytes;
}
