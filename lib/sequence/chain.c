#include "sequence/chain.h"

#include <stdio.h>

static bool is_zero(hpfi_span reach)
{
    return reach.first == 0 && reach.count == 1;
}

/* Whether a loop stores to an array that its other iterations may read. */
static bool works_in_place(const hpfi_declaration *shape, int u)
{
    for (int v = 0; v < shape->uses; v++)
        for (int d = 0; shape->array[v] == shape->array[u] && d < shape->ndims; d++)
            if (shape->use[v].access != HPF_WRITE && !shape->whole[d] &&
                !(is_zero(shape->use[u].reach.span[d]) && is_zero(shape->use[v].reach.span[d])))
                return true;
    return false;
}

static const char *why_not_with(const hpfi_declaration *shape, int u)
{
    const hpf_array *array = shape->array[u];
    const hpfi_declared_use *use = &shape->use[u];

    if (use->anywhere)
        return use->access == HPF_READ && array->map->copies == array->map->ranks
                   ? NULL
                   : "uses \"*\" on an array that it stores to or that is distributed";
    if (use->access == HPF_READ)
        return NULL;
    if (works_in_place(shape, u))
        return "reads its neighbours' elements of an array that it stores to";
    for (int d = 0; d < shape->ndims; d++) {
        const bool expands = shape->expand[d].lo > 0 || shape->expand[d].hi > 0;
        if (expands && shape->unbound[d] &&
            (hpfi_rule_kind(array, d, 0) || hpfi_rule_kind(array, d, 1)))
            return "stores beyond a bound that has a rule";
    }
    return NULL;
}

const char *hpfi_why_not_chained(const hpfi_loop *loop)
{
    const hpfi_declaration *shape = &loop->shape;

    if (!loop->sweep.solid)
        return "has a step in its section, or a CYCLIC or INDIRECT dimension";
    for (int d = 0; d < shape->ndims; d++) {
        if (shape->margin || shape->expand[d].lo < 0 || shape->expand[d].hi < 0)
            return "is a margin or is shrunk";
        if (shape->whole[d] && shape->home->dim[d].parts > 1)
            return "keeps a distributed dimension whole";
    }
    for (int u = 0; u < shape->uses; u++)
        if (why_not_with(shape, u))
            return why_not_with(shape, u);
    return NULL;
}

int hpfi_chain_find(const hpfi_chain *chain, const hpf_array *array)
{
    int a = 0;

    while (a < chain->arrays && chain->array[a].array != array)
        a++;
    return a;
}

static void add_loop(hpfi_chain *chain, const hpfi_declaration *shape)
{
    for (int d = 0; d < shape->ndims; d++)
        chain->whole |= (unsigned)shape->whole[d] << d;
    for (int u = 0; u < shape->uses; u++) {
        const hpf_array *array = shape->array[u];
        const int a = hpfi_chain_find(chain, array);
        const int64_t words[] = {(int64_t)hpfi_declaration_fingerprint(shape, u),
                                 array->serial,
                                 array->generation,
                                 shape->use[u].access,
                                 u,
                                 chain->whole};
        chain->fingerprint = hpfi_hash_bytes(chain->fingerprint, words, sizeof words);
        chain->arrays += a == chain->arrays;
        chain->array[a].array = shape->array[u];
        chain->array[a].written |= shape->use[u].access != HPF_READ;
        for (int d = 0; shape->use[u].access != HPF_READ && d < shape->ndims; d++)
            chain->periodic |= (unsigned)hpfi_is_periodic(array, d) << d;
    }
}

/* An iteration past a periodic bound stands for one at the other end, in all of its arrays. */
static const char *why_not_around(const hpfi_chain *chain, const hpfi_declaration *shape, int u,
                                  int d)
{
    const hpfi_dim *home = &shape->home->dim[d], *dim = &shape->array[u]->map->dim[d];
    const hpfi_dim *first = &hpfi_chain_shape(chain, 0)->home->dim[d];

    if (!hpfi_is_periodic(shape->array[u], d))
        return "is not periodic like the others";
    if (home->lo != dim->lo || home->extent != dim->extent || home->lo != first->lo ||
        home->extent != first->extent)
        return "has another period than the others";
    if (chain->whole >> d & 1 || (shape->unbound[d] && hpfi_declaration_expands(shape)) ||
        (shape->use[u].access != HPF_READ && !is_zero(shape->use[u].reach.span[d])))
        return "is periodic, and is kept whole, unbound or stored to at an offset";
    return NULL;
}

static bool check_use(const hpfi_chain *chain, const hpfi_declaration *shape, int u, char note[])
{
    const hpf_array *array = shape->array[u];

    if (shape->use[u].anywhere && chain->array[hpfi_chain_find(chain, array)].written) {
        snprintf(note, HPFI_NOTE_SIZE, "%s is stored to, and read at \"*\"", array->label);
        return false;
    }
    for (int d = 0; !shape->use[u].anywhere && d < chain->ndims; d++) {
        const char *why = chain->periodic >> d & 1 ? why_not_around(chain, shape, u, d) : NULL;
        if (why) {
            snprintf(note, HPFI_NOTE_SIZE, "the %s dimension of %s %s", hpfi_ordinal(d),
                     array->label, why);
            return false;
        }
    }
    return true;
}

hpf_status hpfi_chain_init(hpfi_chain *chain, hpfi_recorded loops[], int count, bool *can_tile,
                           char note[HPFI_NOTE_SIZE])
{
    const hpfi_declaration *first = &loops[0].loop->shape;

    *chain = (hpfi_chain){
        .loop = loops, .loops = count, .ndims = first->ndims, .by_speed = first->by_speed};
    *can_tile = false;
    HPFI_PASS(HPFI_ALLOC(chain->array, count * HPF_MAX_USES));
    for (int l = 0; l < count; l++)
        add_loop(chain, hpfi_chain_shape(chain, l));
    *can_tile = chain->whole != (1U << chain->ndims) - 1;
    if (!*can_tile)
        snprintf(note, HPFI_NOTE_SIZE, "every dimension is kept whole by some loop");
    for (int l = 0; l < count; l++)
        for (int u = 0; *can_tile && u < hpfi_chain_shape(chain, l)->uses; u++)
            *can_tile = check_use(chain, hpfi_chain_shape(chain, l), u, note);
    return HPF_SUCCESS;
}

void hpfi_chain_free(hpfi_chain *chain)
{
    free(chain->array);
    chain->array = NULL;
}
