/* Checking and keeping boundary rules, and following them to the source of a cell. */
#include "loop/boundary/rules.h"

#include "array/view.h"
#include "base/key.h"
#include "comm/collective.h"
#include "loop/boundary/components.h"

#include <inttypes.h>
#include <string.h>

static bool is_mirror(hpf_boundary_kind kind)
{
    return kind == HPF_MIRROR_FACE || kind == HPF_MIRROR_NODE;
}

static hpf_status check_rule(const hpf_array *array, const hpf_boundary *rule)
{
    HPFI_PASS(HPFI_CHECK_RESERVED(rule, "the boundary rule"));
    if ((unsigned)rule->kind > HPF_PRESET)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a kind of boundary", (int)rule->kind);
    if (rule->negate && !is_mirror(rule->kind) && !hpfi_kind_folds(rule->kind))
        return HPFI_FAIL(HPF_ERR_ARG, "the rule for %s negates, which only a mirror or a fold can",
                         array->label);
    if (rule->negate && !hpfi_type_is_numeric(array->element.type))
        return HPFI_FAIL(HPF_ERR_ARG, "a mirror cannot negate the %s elements of %s",
                         hpfi_type_name(array->element.type), array->label);
    if (rule->value && rule->kind != HPF_CONSTANT)
        return HPFI_FAIL(HPF_ERR_ARG, "the rule for %s has a value, but is not HPF_CONSTANT",
                         array->label);
    if ((rule->kernel != NULL) != (rule->kind == HPF_COMPUTED))
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the rule for %s must have a kernel if it is HPF_COMPUTED, and only then",
                         array->label);
    if (rule->depth < 0 || !hpfi_within_limit(rule->depth) || (rule->depth && !rule->kernel))
        return HPFI_FAIL(HPF_ERR_ARG,
                         "depth %" PRId64 " in the rule for %s is negative or has no kernel",
                         rule->depth, array->label);
    return HPF_SUCCESS;
}

static hpf_status check_place(const hpf_array *array, int dim, hpf_side side, bool periodic)
{
    if (dim < HPF_EVERY_DIM || dim >= array->map->ndims)
        return HPFI_FAIL(HPF_ERR_ARG, "%s has the dimensions 0 to %d, so none is number %d",
                         array->label, array->map->ndims - 1, dim);
    if ((unsigned)side > HPF_UPPER_SIDE)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a side", (int)side);
    for (int d = 0; side != HPF_BOTH_SIDES && d < array->map->ndims; d++)
        if ((dim == d || dim == HPF_EVERY_DIM) &&
            (periodic || hpfi_rule_kind(array, d, 0) == HPF_PERIODIC))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the %s dimension of %s would be periodic on one side only",
                             hpfi_ordinal(d), array->label);
    return HPF_SUCCESS;
}

static hpf_status check_fold(const hpf_array *array, int dim, const hpf_boundary *rule)
{
    if (!hpfi_kind_folds(rule->kind)) {
        if (rule->fold_dim != 0 || rule->fold_shift != 0)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the rule for %s sets fold_dim or fold_shift, but is no fold",
                             array->label);
        return HPF_SUCCESS;
    }
    if (dim == HPF_EVERY_DIM || rule->fold_dim == dim || rule->fold_dim < 0 ||
        rule->fold_dim >= array->map->ndims)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "a fold is in one dimension of %s, and its fold_dim must name another",
                         array->label);
    for (int d = 0; d < array->map->ndims; d++)
        if (d != dim && (hpfi_kind_folds(hpfi_rule_kind(array, d, 0)) ||
                         hpfi_kind_folds(hpfi_rule_kind(array, d, 1))))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "%s is folded in its %s dimension, and can be in only one",
                             array->label, hpfi_ordinal(d));
    return HPF_SUCCESS;
}

static bool is_chosen(int dim, hpf_side side, int d, int s)
{
    return (dim == d || dim == HPF_EVERY_DIM) && side != (s ? HPF_LOWER_SIDE : HPF_UPPER_SIDE);
}

static bool have_one_source(const hpf_boundary *a, const hpf_boundary *b)
{
    return a->kind == b->kind && a->fold_dim == b->fold_dim && a->fold_shift == b->fold_shift;
}

/* Folds and preset cells decide which ranks exchange, and that is the same for all components. */
static hpf_status check_components(const hpf_array *array, int dim, hpf_side side,
                                   const hpf_boundary *rule, int component_dim)
{
    for (int d = 0; d < array->map->ndims; d++)
        for (int s = 0; s < 2; s++) {
            const hpf_boundary *common =
                array->rules ? &array->rules->rule[d][s] : &(hpf_boundary){0};
            if (d == component_dim || !is_chosen(dim, side, d, s) ||
                (rule->kind <= HPF_COMPUTED && common->kind <= HPF_COMPUTED))
                continue;
            if (!have_one_source(rule, common))
                return HPFI_FAIL(HPF_ERR_ARG,
                                 "a fold or HPF_PRESET is for all components of %s; set it so, and "
                                 "then give some components the same fold with another `negate`",
                                 array->label);
        }
    return HPF_SUCCESS;
}

static hpf_status prepare(hpf_array *array, int dim, hpf_side side, const hpf_boundary *rule,
                          hpfi_components *chosen)
{
    if (!rule)
        return HPFI_FAIL(HPF_ERR_ARG, "rule is NULL");
    HPFI_PASS(hpfi_refuse_view(array, "given a boundary rule"));
    HPFI_PASS(check_rule(array, rule));
    HPFI_PASS(check_place(array, dim, side, rule->kind == HPF_PERIODIC));
    HPFI_PASS(check_fold(array, dim, rule));
    HPFI_PASS(hpfi_components_find(array, dim, rule, chosen));
    if (chosen->dim >= 0)
        HPFI_PASS(check_components(array, dim, side, rule, chosen->dim));
    if (!array->rules)
        array->rules =
            hpfi_calloc(1, sizeof *array->rules + 2 * (size_t)HPF_MAX_DIMS * array->element.size);
    return array->rules ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

void hpfi_rule_store(hpf_array *array, hpf_boundary *kept, char *value, const hpf_boundary *rule)
{
    const size_t size = array->element.size;

    /* Prepared loops look up values and kernels as they run, and rely on the rest. */
    if (!have_one_source(kept, rule) || kept->negate != rule->negate || kept->depth != rule->depth)
        array->generation++;
    *kept = *rule;
    kept->value = rule->value ? memcpy(value, rule->value, size) : memset(value, 0, size);
    kept->section = NULL;
}

static void store(hpf_array *array, int dim, int side, const hpfi_components *chosen,
                  const hpf_boundary *rule)
{
    hpfi_rules *rules = array->rules;

    if (chosen->dim >= 0) {
        if (dim != chosen->dim)
            hpfi_components_store(array, dim, side, chosen, rule);
        return;
    }
    array->generation += rules->differs[dim][side];
    rules->differs[dim][side] = false;
    hpfi_rule_store(array, &rules->rule[dim][side],
                    rules->values + (size_t)(2 * dim + side) * array->element.size, rule);
}

hpf_status hpfi_rules_set(hpf_array *array, int dim, hpf_side side, const hpf_boundary *rule)
{
    hpfi_components chosen = {0};
    const hpf_status status = prepare(array, dim, side, rule, &chosen);
    uint64_t fingerprint = 0;

    if (status == HPF_SUCCESS) {
        const int64_t words[] = {array->serial,
                                 dim,
                                 side,
                                 rule->kind,
                                 rule->negate,
                                 rule->depth,
                                 rule->fold_dim,
                                 rule->fold_shift,
                                 chosen.dim,
                                 chosen.indices.first,
                                 chosen.indices.count,
                                 chosen.indices.step};
        fingerprint = hpfi_hash_bytes(0, words, sizeof words);
    }
    HPFI_PASS(hpfi_agree_on(array->group, status, fingerprint, "arrays, sides or boundary rules"));
    HPFI_PASS(status);
    const int64_t generation = array->generation;
    if (chosen.dim >= 0)
        HPFI_PASS(hpfi_components_reserve(array, chosen.dim));
    array->physical_boundaries = array->periodic = 0;
    for (int d = 0; d < array->map->ndims; d++)
        for (int s = 0; s < 2; s++) {
            if (is_chosen(dim, side, d, s))
                store(array, d, s, &chosen, rule);
            array->physical_boundaries |= (unsigned)hpfi_is_physical_boundary(array, d, s) << d;
            array->periodic |= (unsigned)hpfi_is_periodic(array, d) << d;
        }
    /* Not a count, so that a temporary that gets the same rules each time finds its loops again. */
    if (array->generation != generation)
        array->generation = (int64_t)(hpfi_hash_word((uint64_t)generation, fingerprint) >> 24);
    hpfi_fresh_clear(array);
    hpfi_views_follow(array);
    return HPF_SUCCESS;
}

static bool has_rule(const hpf_array *array, hpf_boundary_kind kind)
{
    for (int d = 0; array->rules && d < array->map->ndims; d++)
        if (hpfi_rule_kind(array, d, 0) == kind || hpfi_rule_kind(array, d, 1) == kind)
            return true;
    return false;
}

bool hpfi_has_computed_rule(const hpf_array *array)
{
    return has_rule(array, HPF_COMPUTED);
}

bool hpfi_has_preset_rule(const hpf_array *array)
{
    return has_rule(array, HPF_PRESET);
}

hpfi_cells hpfi_original_cells(const hpf_array *array, int rank)
{
    hpfi_cells cells = hpfi_owned_cells(array->map, rank);

    if (!hpfi_has_preset_rule(array) || hpfi_cells_are_empty(&cells, array->map->ndims))
        return cells;
    const hpfi_cells stored = hpfi_stored_cells(array, rank);
    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_dim *dim = &array->map->dim[d];
        hpf_bounds own = {cells.span[d].first, hpfi_span_last(cells.span[d])};
        if (hpfi_is_preset(array, d, 0) && own.lo == dim->lo)
            own.lo = stored.span[d].first;
        if (hpfi_is_preset(array, d, 1) && own.hi == hpfi_dim_hi(dim))
            own.hi = hpfi_span_last(stored.span[d]);
        cells.span[d] = hpfi_span_between(own.lo, own.hi);
    }
    return cells;
}

hpfi_layer hpfi_layer_at(const hpf_array *array, int dim, int component, hpf_index index)
{
    const hpf_index lo = array->map->dim[dim].lo, hi = lo + array->map->dim[dim].extent - 1;
    hpfi_layer layer = {.kind = HPFI_LAYER_COPIED, .component = component, .source = index};

    while (layer.source < lo || layer.source > hi) {
        layer.side = layer.source > hi;
        const hpf_boundary *rule = hpfi_rule_of(array, dim, layer.side, component);
        const hpf_boundary_kind kind = rule->kind;
        const hpf_index bound = layer.side ? hi : lo, outward = layer.side ? 1 : -1;
        const bool at_face = kind == HPF_MIRROR_FACE || kind == HPF_FOLD_FACE;
        const hpf_index image = 2 * bound - layer.source + (at_face ? outward : 0);
        if (hpfi_kind_folds(kind) && layer.source == index && image >= lo && image <= hi)
            return (hpfi_layer){HPFI_LAYER_COPIED, layer.side,   component, image,
                                rule->negate,      .folds = true};
        if (kind != HPF_EDGE && !is_mirror(kind)) {
            layer.kind = kind == HPF_CONSTANT   ? HPFI_LAYER_CONSTANT
                         : kind == HPF_COMPUTED ? HPFI_LAYER_COMPUTED
                                                : HPFI_LAYER_UNFILLED;
            break;
        }
        layer.negate ^= rule->negate;
        /* A lone element is its own image in a mirror through it. */
        if (kind == HPF_EDGE || (kind == HPF_MIRROR_NODE && lo == hi))
            layer.source = bound;
        else
            layer.source = image;
    }
    return layer;
}
