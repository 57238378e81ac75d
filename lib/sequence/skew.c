#include "sequence/skew.h"

/* How far behind the cut lie the cells that earlier loops have yet to read, or to store to. */
typedef struct {
    hpf_index read, stored;
} backlog;

/* A boundary kernel stores to the cells that a loop is about to read. */
static bool stores(const hpfi_declaration *shape, int u)
{
    return shape->use[u].access != HPF_READ || hpfi_has_computed_rule(shape->array[u]);
}

static hpf_index next_lag(const hpfi_chain *chain, const hpfi_declaration *shape, int d,
                          hpf_index lag, backlog of_array[])
{
    for (int u = 0; u < shape->uses; u++) {
        const backlog *behind = &of_array[hpfi_chain_find(chain, shape->array[u])];
        const hpf_index ahead = hpfi_span_last(shape->use[u].reach.span[d]);
        if (!shape->use[u].anywhere)
            lag = hpfi_max(lag, ahead + (stores(shape, u) ? hpfi_max(behind->read, behind->stored)
                                                          : behind->stored));
    }
    for (int u = 0; u < shape->uses; u++) {
        backlog *behind = &of_array[hpfi_chain_find(chain, shape->array[u])];
        hpf_index *latest = stores(shape, u) ? &behind->stored : &behind->read;
        *latest = hpfi_max(*latest, lag - shape->use[u].reach.span[d].first);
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
        for (int n = 0; n < steps * chain->loops && !(chain->whole >> d & 1); n++)
            (*lags)[n].in[d] = lag = next_lag(chain, hpfi_chain_shape(chain, n), d, lag, of_array);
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
            const hpfi_declaration *shape = hpfi_chain_shape(chain, n);
            for (int u = 0; u < shape->uses; u++) {
                const hpfi_span reach = shape->use[u].reach.span[dim];
                if (shape->array[u] != chain->array[a].array || shape->use[u].anywhere)
                    continue;
                front = hpfi_min(front, lags[n].in[dim] - hpfi_span_last(reach));
                back = hpfi_max(back, lags[n].in[dim] - reach.first);
            }
        }
        if (back >= front)
            bytes +=
                (double)(back - front + thickness) * (double)chain->array[a].array->element.size;
    }
    return bytes;
}

hpf_index hpfi_chain_reach(const hpfi_chain *chain, int dim)
{
    hpf_index most = 0;

    for (int l = 0; l < chain->loops; l++) {
        const hpfi_declaration *shape = hpfi_chain_shape(chain, l);
        for (int u = 0; u < shape->uses; u++) {
            const hpfi_span reach = shape->use[u].reach.span[dim];
            most = hpfi_max(most, hpfi_max(-reach.first, hpfi_span_last(reach)));
        }
    }
    return most;
}
