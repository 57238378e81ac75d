/* Which loops may share tiles, and what a chain of them does with each array. */
#include "sequence/chain.h"

#include "comm/collective.h"

#include <stdio.h>

/* Rows up to this length are seldom worth cutting, so a periodic one is wrapped in the tiles. */
enum { LONGEST_WRAPPED_ROW = 2048 };

static bool is_zero(hpfi_span reach)
{
    return reach.first == 0 && reach.count == 1;
}

/* Whether a loop stores to an array that its other iterations read. */
static bool works_in_place(const hpfi_declaration *loop, int u)
{
    for (int v = 0; v < loop->uses; v++)
        for (int d = 0; loop->array[v] == loop->array[u] && d < loop->ndims; d++)
            if (loop->use[v].access != HPF_WRITE && !loop->whole[d] &&
                !(is_zero(loop->use[u].reach.span[d]) && is_zero(loop->use[v].reach.span[d])))
                return true;
    return false;
}

static bool boundary_depends_on_elements(const hpf_array *array)
{
    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++) {
            const hpf_boundary_kind kind = hpfi_rule_kind(array, d, side);
            if (kind != HPF_NO_BOUNDARY && kind != HPF_CONSTANT)
                return true;
        }
    return false;
}

static bool stores_beyond_rule(const hpfi_declaration *loop, int u, int d)
{
    const hpf_array *array = loop->array[u];
    const hpfi_span section = loop->section[d];
    const hpf_width beyond = loop->unbound[d] ? loop->expand[d] : (hpf_width){0, 0};
    /* An update stores only to elements that the rank owns, unless the loop is expanded. */
    const hpfi_span reach =
        loop->use[u].access == HPF_WRITE ? loop->use[u].reach.span[d] : hpfi_span_between(0, 0);

    if (section.count == 0)
        return false;
    return (hpfi_rule_kind(array, d, 0) &&
            section.first - beyond.lo + reach.first < array->map->dim[d].lo) ||
           (hpfi_rule_kind(array, d, 1) &&
            hpfi_span_last(section) + beyond.hi + hpfi_span_last(reach) >
                hpfi_dim_hi(&array->map->dim[d]));
}

static const char *why_not_with(const hpfi_declaration *loop, int u)
{
    const hpf_array *array = loop->array[u];
    const hpfi_declared_use *use = &loop->use[u];

    if (array->parent)
        return "uses a view";
    if (use->anywhere)
        return use->access == HPF_READ && array->map->copies == array->map->ranks
                   ? NULL
                   : "uses \"*\" on an array that it stores to or that is distributed";
    for (int d = 0; d < loop->ndims; d++)
        if (!array->map->dim[d].contiguous)
            return "has a CYCLIC or INDIRECT dimension";
    if (use->access == HPF_READ)
        return NULL;
    /* A later tile would fill boundary cells from elements that an earlier one has changed. */
    if (works_in_place(loop, u) && boundary_depends_on_elements(array))
        return "reads its neighbours' elements of an array that it stores to, and whose boundary "
               "cells are made from its elements";
    for (int d = 0; d < loop->ndims; d++)
        if (stores_beyond_rule(loop, u, d))
            return "stores beyond a bound that has a rule";
    return NULL;
}

const char *hpfi_why_not_chained(const hpfi_loop *loop)
{
    const hpfi_declaration *declared = &loop->shape;

    if (!hpfi_declaration_is_plain(declared))
        return "has an order, colours, subscripts or a wrap";
    for (int d = 0; d < declared->ndims; d++) {
        if (!declared->home->dim[d].contiguous)
            return "has a CYCLIC or INDIRECT dimension";
        if (declared->margin || declared->expand[d].lo < 0 || declared->expand[d].hi < 0)
            return "is a margin or is shrunk";
        if (declared->whole[d] && declared->home->dim[d].parts > 1)
            return "keeps a distributed dimension whole";
    }
    for (int u = 0; u < declared->uses; u++)
        if (why_not_with(declared, u))
            return why_not_with(declared, u);
    return NULL;
}

int hpfi_chain_find(const hpfi_chain *chain, const hpf_array *array)
{
    int a = 0;

    while (a < chain->arrays && chain->array[a].array != array)
        a++;
    return a;
}

hpf_index hpfi_chain_reach(const hpfi_chain *chain, int dim)
{
    hpf_index most = 0;

    for (int l = 0; l < chain->loops; l++) {
        const hpfi_declaration *loop = hpfi_chain_declaration(chain, l);
        for (int u = 0; u < loop->uses; u++) {
            const hpfi_span reach = loop->use[u].reach.span[dim];
            most = hpfi_max(most, hpfi_max(-reach.first, hpfi_span_last(reach)));
        }
    }
    return most;
}

static void widen_halo(hpfi_chain_array *entry, const hpfi_declaration *loop, int u)
{
    const int rank = entry->array->group->rank;
    const hpfi_cells owned = hpfi_owned_cells(entry->array->map, rank);
    hpfi_cells plain, share;

    hpfi_declaration_share(loop, rank, &plain, &share);
    if (hpfi_cells_are_empty(&share, loop->ndims))
        return;
    for (int d = 0; d < loop->ndims; d++) {
        const hpfi_span reach = loop->use[u].reach.span[d];
        const hpf_index below = owned.span[d].first - (share.span[d].first + reach.first);
        const hpf_index above =
            hpfi_span_last(share.span[d]) + hpfi_span_last(reach) - hpfi_span_last(owned.span[d]);
        entry->halo[d] = hpfi_max(entry->halo[d], hpfi_max(below, above));
    }
}

static void add_loop(hpfi_chain *chain, const hpfi_declaration *loop)
{
    for (int d = 0; d < loop->ndims; d++)
        chain->uncut |= (unsigned)loop->whole[d] << d;
    for (int u = 0; u < loop->uses; u++) {
        const hpf_array *array = loop->array[u];
        const int a = hpfi_chain_find(chain, array);
        const int64_t words[] = {(int64_t)hpfi_declaration_fingerprint(loop, u),
                                 array->serial,
                                 array->generation,
                                 loop->use[u].access,
                                 u,
                                 chain->uncut};
        chain->fingerprint = hpfi_hash_bytes(chain->fingerprint, words, sizeof words);
        chain->arrays += a == chain->arrays;
        chain->array[a].array = loop->array[u];
        chain->array[a].written |= loop->use[u].access != HPF_READ;
        if (loop->use[u].access != HPF_WRITE && !loop->use[u].anywhere)
            widen_halo(&chain->array[a], loop, u);
    }
}

static void wider(void *earlier, const void *later, const void *count)
{
    hpf_index *halo = earlier;

    for (int i = 0; i < *(const int *)count; i++)
        halo[i] = hpfi_max(halo[i], ((const hpf_index *)later)[i]);
}

/* Whether some array is read around the bounds of a dimension, and each rank has whole lines. */
static bool can_wrap(const hpfi_chain *chain, int d)
{
    bool periodic = false;

    for (const hpfi_chain_array *a = chain->array; a < chain->array + chain->arrays; a++) {
        if (a->array->map->ndims != chain->ndims)
            continue;
        if (a->array->map->dim[d].parts > 1 || !hpfi_rule_keeps_to_line(a->array, d, 0) ||
            !hpfi_rule_keeps_to_line(a->array, d, 1))
            return false;
        periodic |= hpfi_is_periodic(a->array, d) && a->halo[d] > 0;
    }
    return periodic;
}

/* A wedge at the ends of every row would be run in short pieces, and a whole line allows none. */
static void choose_wrapped(hpfi_chain *chain)
{
    const unsigned all = (1U << chain->ndims) - 1;
    const int fastest = chain->by_speed[0];

    for (int d = 0; d < chain->ndims; d++) {
        const bool short_rows =
            d == fastest && (chain->uncut | 1U << d) != all &&
            hpfi_chain_declaration(chain, 0)->home->dim[d].extent <= LONGEST_WRAPPED_ROW;
        if ((short_rows || chain->uncut >> d & 1) && can_wrap(chain, d))
            chain->wrapped |= 1U << d;
    }
    chain->uncut |= chain->wrapped;
}

static bool can_share_tiles(const hpfi_chain *chain, char note[])
{
    if (chain->uncut == (1U << chain->ndims) - 1) {
        snprintf(note, HPFI_NOTE_SIZE, "every dimension is kept whole by some loop");
        return false;
    }
    for (int l = 0; l < chain->loops; l++) {
        const hpfi_declaration *loop = hpfi_chain_declaration(chain, l);
        for (int u = 0; u < loop->uses; u++)
            if (loop->use[u].anywhere &&
                chain->array[hpfi_chain_find(chain, loop->array[u])].written) {
                snprintf(note, HPFI_NOTE_SIZE, "%s is stored to, and read at \"*\"",
                         loop->array[u]->label);
                return false;
            }
    }
    return true;
}

hpf_status hpfi_chain_init(hpfi_chain *chain, hpfi_recorded loops[], int count, bool *can_tile,
                           char note[HPFI_NOTE_SIZE])
{
    const hpfi_declaration *first = &loops[0].loop->shape;

    *chain = (hpfi_chain){.group = loops[0].loop->group,
                          .loop = loops,
                          .loops = count,
                          .ndims = first->ndims,
                          .by_speed = first->by_speed};
    *can_tile = false;
    HPFI_PASS(hpfi_agree(chain->group, HPFI_ALLOC(chain->array, count * HPF_MAX_USES)));
    for (int l = 0; l < count; l++)
        add_loop(chain, hpfi_chain_declaration(chain, l));
    for (int a = 0; a < chain->arrays; a++)
        HPFI_PASS(hpfi_allreduce(chain->group, chain->array[a].halo,
                                 (size_t)chain->ndims * sizeof(hpf_index), wider, &chain->ndims));
    choose_wrapped(chain);
    *can_tile = can_share_tiles(chain, note);
    return HPF_SUCCESS;
}

void hpfi_chain_free(hpfi_chain *chain)
{
    free(chain->array);
    chain->array = NULL;
}
