/* The answers of xmp_lib's inquiries. A question is the end of a function's name. */
#include "fc/xmp_part.h"

#include <string.h>

/* As in xmp_lib.f90. */
enum { ENTIRE_NODES = 2000, EXECUTING_NODES, EQUIVALENCE_NODES };
enum { NOT_DISTRIBUTED = 2100, BLOCK, CYCLIC, GBLOCK };

typedef struct {
    const char *question;
    bool is_known;
    hpf_index value;
} answer;

#define FIND(answers, question, value)                                                             \
    find(answers, sizeof(answers) / sizeof *(answers), question, value)

static int find(const answer answers[], size_t count, const char *question, hpf_index *value)
{
    for (size_t n = 0; n < count; n++) {
        if (answers[n].is_known && strcmp(answers[n].question, question) == 0) {
            *value = answers[n].value;
            return 0;
        }
    }
    return -1;
}

int hpff_ask_nodes(hpff_key key, const char *question, int dim, hpf_index *value)
{
    const hpffi_nodes *nodes = hpffi_nodes_of(key);
    const int d = dim - 1;

    if (d < 0 || d >= HPF_MAX_DIMS)
        return -1;
    const int own = d < nodes->ndims ? hpffi_coordinate(nodes, d, nodes->set->own) : -1;
    const answer answers[] = {{"ndims", true, nodes->ndims},
                              {"index", own >= 0, own + 1},
                              {"size", d < nodes->ndims, nodes->extent[d]},
                              {"attr", true,
                               nodes->of > 0                 ? EQUIVALENCE_NODES
                               : nodes->of == HPFF_ALL_NODES ? ENTIRE_NODES
                                                             : EXECUTING_NODES},
                              {"equiv", nodes->of > 0, nodes->of},
                              {"lb", nodes->section[d].step != 0, nodes->section[d].lo},
                              {"ub", true, nodes->section[d].hi},
                              {"st", true, nodes->section[d].step}};
    return FIND(answers, question, value);
}

static int ask_template(const hpffi_placement *template, const char *question, int d,
                        hpf_index *value)
{
    const bool has_dim = d < template->ndims && template->nodes;
    const bool is_fixed = has_dim && template->is_fixed;
    const hpffi_axis axis = has_dim ? hpffi_axis_of(template, d) : (hpffi_axis){0};
    const bool has_size = is_fixed && axis.sizes && *value >= 0 && *value < axis.parts;
    const answer answers[] = {{"template_fixed", true, template->is_fixed},
                              {"template_ndims", true, template->ndims},
                              {"template_lbound", is_fixed, axis.bounds.lo},
                              {"template_ubound", is_fixed, axis.bounds.hi},
                              {"dist_format", has_dim,
                               axis.format == HPF_BLOCK       ? BLOCK
                               : axis.format == HPF_CYCLIC    ? CYCLIC
                               : axis.format == HPF_GEN_BLOCK ? GBLOCK
                                                              : NOT_DISTRIBUTED},
                              {"dist_blocksize", is_fixed && !axis.sizes, axis.block},
                              {"dist_gblockmap", has_size, has_size ? axis.sizes[*value] : 0},
                              {"dist_nodes", template->nodes != NULL, (hpf_index) template->nodes},
                              {"dist_axis", has_dim && axis.node_axis >= 0, axis.node_axis + 1}};

    return FIND(answers, question, value);
}

/* The position of an element in its owner's part, from 0. */
static hpf_index position_of(const hpffi_array *array, int d, hpf_index index)
{
    const hpffi_part_dim *dim = &array->part->dim[d];
    const int owner = hpffi_owner(&dim->axis, index + dim->offset);

    return hpffi_index_at(array, d, owner, index) - hpffi_stored_at(array, d, owner).lo;
}

static int ask_array(const hpffi_array *array, const char *question, int d, hpf_index *value)
{
    const hpf_subscript *with = array->placement->alignment.with;
    const int target_dims = array->placement->target->ndims;
    const hpffi_part_dim *dim = &array->part->dim[d];
    const bool has_dim = d < array->ndims;
    const bool has_shadow = has_dim && dim->shadow.lo != HPFF_FULL_SHADOW;
    const bool has_index =
        has_dim && *value >= array->bounds[d].lo && *value <= array->bounds[d].hi;
    int followed = 0;

    for (int t = 0; t < target_dims; t++)
        followed = with[t].kind == HPF_ALIGN_DIM && with[t].dim == d ? t + 1 : followed;
    const answer answers[] = {
        {"align_axis", followed > 0, followed},
        {"align_offset", followed > 0, dim->offset},
        {"align_replicated", d < target_dims, with[d].kind == HPF_ALIGN_REPLICATED},
        {"align_template", true, array->part->template},
        {"array_ndims", true, array->ndims},
        {"array_lshadow", has_shadow, dim->shadow.lo},
        {"array_ushadow", has_shadow, dim->shadow.hi},
        {"array_lbound", has_dim, array->bounds[d].lo},
        {"array_ubound", has_dim, array->bounds[d].hi},
        {"array_gtol", has_index, has_index ? position_of(array, d, *value) : 0}};
    return FIND(answers, question, value);
}

int hpff_ask_mapping(hpff_key key, const char *question, int dim, hpf_index *value)
{
    if (!key || dim < 1 || dim > HPF_MAX_DIMS)
        return -1;
    const hpffi_array *array = hpffi_array_of(key);

    return array->part ? ask_array(array, question, dim - 1, value)
                       : ask_template(array->placement, question, dim - 1, value);
}
