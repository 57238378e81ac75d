/* Rules that differ between the components of an array: the indices of one of its dimensions. */
#include "loop/boundary/components.h"

#include "base/key.h"
#include "comm/collective.h"

#include <inttypes.h>
#include <stdalign.h>
#include <string.h>

enum { MOST_COMPONENTS = 1024, SIDES = 2 * HPF_MAX_DIMS };

/* Components follow the common rules in the same allocation: all their rules, then their values. */
static size_t table_offset(size_t size)
{
    return (size_t)hpfi_round_up((hpf_index)(sizeof(hpfi_rules) + SIDES * size),
                                 alignof(max_align_t));
}

static size_t entry_of(int dim, int side, int component)
{
    return (size_t)component * SIDES + (size_t)(2 * dim + side);
}

hpf_status hpfi_components_find(const hpf_array *array, int dim, const hpf_boundary *rule,
                                hpfi_components *chosen)
{
    const hpfi_map *map = array->map;
    hpfi_span section[HPF_MAX_DIMS];

    *chosen = (hpfi_components){.dim = -1};
    if (!rule->section)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_map_section(map, rule->section, array->label, section));
    for (int d = 0; d < map->ndims; d++) {
        if (section[d].count == map->dim[d].extent)
            continue;
        if (chosen->dim >= 0 || d == dim)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "a rule's section may narrow only the dimension that holds the "
                             "components of %s; make its %s range HPF_ALL",
                             array->label, hpfi_ordinal(d));
        *chosen = (hpfi_components){d, hpfi_span_ascending(section[d])};
    }
    if (chosen->dim < 0)
        return HPF_SUCCESS;
    if (array->rules && array->rules->components > 0 && array->rules->component_dim != chosen->dim)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "earlier rules took the %s dimension of %s for its components",
                         hpfi_ordinal(array->rules->component_dim), array->label);
    if (map->dim[chosen->dim].extent > MOST_COMPONENTS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%s has %" PRId64 " components, and rules serve up to %d",
                         array->label, map->dim[chosen->dim].extent, MOST_COMPONENTS);
    for (int d = 0; d < map->ndims; d++)
        if (d != chosen->dim && (d == dim || dim == HPF_EVERY_DIM) &&
            (rule->kind == HPF_PERIODIC || hpfi_rule_kind(array, d, 0) == HPF_PERIODIC))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the %s dimension of %s would be periodic in some components only",
                             hpfi_ordinal(d), array->label);
    return HPF_SUCCESS;
}

hpf_status hpfi_components_reserve(hpf_array *array, int dim)
{
    const size_t size = array->element.size, offset = table_offset(size);
    const int components = (int)array->map->dim[dim].extent;
    const size_t entries = (size_t)components * SIDES;

    if (array->rules->components > 0)
        return HPF_SUCCESS;
    hpfi_rules *rules = hpfi_calloc(1, offset + entries * (sizeof(hpf_boundary) + size));
    const hpf_status status = hpfi_agree(array->group, rules ? HPF_SUCCESS : HPF_ERR_NOMEM);
    if (status != HPF_SUCCESS) {
        free(rules);
        return status;
    }
    memcpy(rules, array->rules, sizeof *rules + SIDES * size);
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        for (int side = 0; side < 2; side++)
            rules->rule[d][side].value = rules->values + (size_t)(2 * d + side) * size;
    rules->component_dim = dim;
    rules->components = components;
    rules->of_component = (hpf_boundary *)(void *)((char *)rules + offset);
    free(array->rules);
    array->rules = rules;
    /* Prepared loops hold the addresses of the old values. */
    array->generation++;
    return HPF_SUCCESS;
}

static void set_entry(hpf_array *array, size_t entry, const hpf_boundary *rule)
{
    hpfi_rules *rules = array->rules;
    char *values = (char *)(rules->of_component + (size_t)rules->components * SIDES);

    hpfi_rule_store(array, &rules->of_component[entry], values + entry * array->element.size, rule);
}

/* Computed cells ask most of a loop, then those that copy elements, then constants. */
static int demand_of(hpf_boundary_kind kind)
{
    if (kind == HPF_NO_BOUNDARY || kind == HPF_CONSTANT)
        return kind == HPF_CONSTANT;
    return kind < HPF_CONSTANT ? 2 : (int)kind;
}

static void summarise(hpfi_rules *rules, int dim, int side)
{
    hpf_boundary *summary = &rules->rule[dim][side];

    *summary = (hpf_boundary){
        .value = summary->value, .fold_shift = summary->fold_shift, .fold_dim = summary->fold_dim};
    for (int component = 0; component < rules->components; component++) {
        const hpf_boundary *rule = &rules->of_component[entry_of(dim, side, component)];
        if (demand_of(rule->kind) > demand_of(summary->kind))
            summary->kind = rule->kind;
        summary->negate |= rule->negate;
        summary->depth = hpfi_max(summary->depth, rule->depth);
    }
}

void hpfi_components_store(hpf_array *array, int dim, int side, const hpfi_components *chosen,
                           const hpf_boundary *rule)
{
    hpfi_rules *rules = array->rules;
    const hpf_index lo = array->map->dim[chosen->dim].lo;

    if (!rules->differs[dim][side]) {
        for (int component = 0; component < rules->components; component++)
            set_entry(array, entry_of(dim, side, component), &rules->rule[dim][side]);
        rules->differs[dim][side] = true;
        array->generation++;
    }
    for (hpf_index n = 0; n < chosen->indices.count; n++)
        set_entry(array,
                  entry_of(dim, side, (int)(chosen->indices.first + n * chosen->indices.step - lo)),
                  rule);
    summarise(rules, dim, side);
}

const hpf_boundary *hpfi_rule_of(const hpf_array *array, int dim, int side, int component)
{
    const hpfi_rules *rules = array->rules;

    return rules->differs[dim][side] ? &rules->of_component[entry_of(dim, side, component)]
                                     : &rules->rule[dim][side];
}

static bool differs_along(const hpf_array *array, int dim)
{
    return array->rules && (array->rules->differs[dim][0] || array->rules->differs[dim][1]);
}

int hpfi_component_count(const hpf_array *array, int dim)
{
    return differs_along(array, dim) ? array->rules->components : 1;
}

bool hpfi_clip_to_component(const hpf_array *array, int dim, int component, hpfi_cells *box)
{
    if (!differs_along(array, dim))
        return true;
    const int d = array->rules->component_dim;
    const hpfi_dim *along = &array->map->dim[d];
    hpf_index at = along->lo + component;

    if (!along->contiguous) {
        /* Every rank that this one exchanges with has the same part here. */
        if (!hpfi_dim_holds(along, array->place.part[d], at))
            return false;
        at = hpfi_dim_first(along, array->place.part[d]) + hpfi_dim_local(along, at);
    }
    /* Cells beyond the first and last components go with those. */
    box->span[d] =
        hpfi_span_clip(box->span[d], along->contiguous && component == 0 ? -HPFI_FAR : at,
                       along->contiguous && component == along->extent - 1 ? HPFI_FAR : at);
    return box->span[d].count > 0;
}

uint64_t hpfi_components_hash(const hpf_array *array)
{
    uint64_t hash = 0;

    for (int d = 0; d < array->map->ndims; d++)
        for (int n = 0; differs_along(array, d) && n < 2 * array->rules->components; n++) {
            const int64_t words[] = {array->rules->component_dim, d,
                                     hpfi_rule_of(array, d, n % 2, n / 2)->kind};
            hash = hpfi_hash_bytes(hash, words, sizeof words);
        }
    return hash;
}
