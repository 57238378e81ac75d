/* What a chain of loops does with each array. */
#include "sequence/chain.h"

#include "comm/collective.h"

#include <stdio.h>

/* Rows up to this length are seldom worth cutting, so a periodic one is wrapped in the tiles. */
enum { LONGEST_WRAPPED_ROW = 2048 };

/* In shorter rows, a wedge that grows by a cache line with each loop costs more than it saves. */
enum { SHORTEST_ALIGNED_ROW = 512 };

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
            if (loop->use[u].shifts)
                most = hpfi_max(most, hpfi_max(-reach.first, hpfi_span_last(reach)));
        }
    }
    return most;
}

hpf_index hpfi_cut_unit(const hpfi_chain *chain, int dim)
{
    const hpfi_dim *home = &hpfi_chain_declaration(chain, 0)->home->dim[dim];

    if (dim != chain->by_speed[0] || home->extent / home->parts < SHORTEST_ALIGNED_ROW)
        return 1;
    return HPFI_CACHE_LINE / (hpf_index)chain->element_size;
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
        const hpfi_span own = owned.span[entry->dim[d]];
        const hpf_index below = own.first - (share.span[d].first + reach.first);
        const hpf_index above =
            hpfi_span_last(share.span[d]) + hpfi_span_last(reach) - hpfi_span_last(own);
        entry->halo[d] = hpfi_max(entry->halo[d], hpfi_max(below, above));
    }
}

static void follow_use(hpfi_chain *chain, hpfi_chain_array *entry, const hpfi_declared_use *use)
{
    const hpf_array *array = entry->array;

    entry->shifted = true;
    entry->cell_bytes = (double)array->element.size;
    for (int d = 0; d < array->map->ndims; d++)
        if (use->follows[d] >= 0)
            entry->dim[use->follows[d]] = d;
        else
            entry->cell_bytes *= (double)array->map->dim[d].extent;
    if (array->element.size < chain->element_size)
        chain->element_size = array->element.size;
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
        if (!loop->use[u].shifts)
            continue;
        follow_use(chain, &chain->array[a], &loop->use[u]);
        if (loop->use[u].access != HPF_WRITE)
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
        const int dim = a->dim[d];
        if (!a->shifted)
            continue;
        if (a->array->map->dim[dim].parts > 1 || !hpfi_rule_keeps_to_line(a->array, dim, 0) ||
            !hpfi_rule_keeps_to_line(a->array, dim, 1))
            return false;
        periodic |= hpfi_is_periodic(a->array, dim) && a->halo[d] > 0;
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

static bool fits_chain(const hpfi_chain *chain, const hpfi_declaration *loop, int u, char note[])
{
    const hpfi_chain_array *entry = &chain->array[hpfi_chain_find(chain, loop->array[u])];
    const hpfi_declared_use *use = &loop->use[u];

    if (!use->shifts && entry->written) {
        snprintf(note, HPFI_NOTE_SIZE, "%s is stored to, and read at %s", entry->array->label,
                 use->anywhere ? "\"*\"" : "subscripts other than offsets and components");
        return false;
    }
    for (int d = 0; use->shifts && d < chain->ndims; d++)
        if (use->follows[entry->dim[d]] != d) {
            snprintf(note, HPFI_NOTE_SIZE, "the uses of %s have their indices in different places",
                     entry->array->label);
            return false;
        }
    return true;
}

static bool can_share_tiles(const hpfi_chain *chain, char note[])
{
    if (chain->uncut == (1U << chain->ndims) - 1) {
        snprintf(note, HPFI_NOTE_SIZE, "every dimension is kept whole by some loop");
        return false;
    }
    for (int l = 0; l < chain->loops; l++)
        for (int u = 0; u < hpfi_chain_declaration(chain, l)->uses; u++)
            if (!fits_chain(chain, hpfi_chain_declaration(chain, l), u, note))
                return false;
    return true;
}

int hpfi_colours_of(const hpfi_recorded *recorded)
{
    const hpfi_colouring *colouring = &recorded->loop->declaration.colouring;

    return colouring->last - colouring->first + 1;
}

static hpf_status add_loops(hpfi_chain *chain, hpfi_recorded loops[], int count)
{
    int colours = 0;

    for (int l = 0; l < count; l++)
        colours += hpfi_colours_of(&loops[l]);
    HPFI_PASS(HPFI_ALLOC(chain->loop, colours));
    HPFI_PASS(HPFI_ALLOC(chain->array, count * HPF_MAX_USES));
    for (int l = 0; l < count; l++) {
        const hpfi_declaration *loop = &loops[l].loop->declaration;
        for (int colour = loop->colouring.first; colour <= loop->colouring.last; colour++) {
            chain->loop[chain->loops++] = (hpfi_chain_loop){&loops[l], colour};
            add_loop(chain, loop);
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_chain_init(hpfi_chain *chain, hpfi_recorded loops[], int count, bool *can_tile,
                           char note[HPFI_NOTE_SIZE])
{
    const hpfi_declaration *first = &loops[0].loop->declaration;

    *chain = (hpfi_chain){.group = loops[0].loop->group,
                          .ndims = first->ndims,
                          .by_speed = first->by_speed,
                          .element_size = HPFI_CACHE_LINE};
    *can_tile = false;
    HPFI_PASS(hpfi_agree(chain->group, add_loops(chain, loops, count)));
    for (int a = 0; a < chain->arrays; a++)
        HPFI_PASS(hpfi_allreduce(chain->group, chain->array[a].halo,
                                 (size_t)chain->ndims * sizeof(hpf_index), wider, &chain->ndims));
    choose_wrapped(chain);
    *can_tile = can_share_tiles(chain, note);
    return HPF_SUCCESS;
}

void hpfi_chain_free(hpfi_chain *chain)
{
    free(chain->loop);
    free(chain->array);
    *chain = (hpfi_chain){0};
}
