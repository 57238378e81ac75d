/* BARRIER, BCAST and REDUCTION, of variables that each node has. */
#include "fc/array.h"
#include "fc/combine.h"
#include "fc/xmp_nodes.h"

#include <stdlib.h>
#include <string.h>

typedef struct saved_value {
    struct saved_value *older;
    max_align_t bytes[];
} saved_value;

static saved_value *saved;

/* NULL if this node has no partner in the set. */
static hpf_context *context_of(hpff_key set)
{
    hpffi_node_set *nodes = hpffi_set_of(set);

    return nodes->own >= 0 && nodes->count > 1 ? hpffi_set_context(nodes) : NULL;
}

void hpff_barrier(hpff_key set)
{
    if (context_of(set))
        hpffi_check(hpf_barrier(context_of(set)));
}

void hpff_bcast(const char *where, const CFI_cdesc_t *variable, hpff_key from, hpff_key set)
{
    const hpffi_node_set *nodes = hpffi_set_of(set), *source = from ? hpffi_set_of(from) : NULL;
    const hpffi_layout layout = hpffi_layout_of(variable);
    int root = source ? -1 : 0;

    for (int n = 0; root < 0 && n < source->count; n++)
        root = hpffi_position_in(nodes, source->rank[n]);
    if (root < 0 && nodes->own >= 0)
        hpffi_fail("%s: the node after FROM is not among those of the BCAST", where);
    if (!context_of(set))
        return;
    char *packed = hpffi_pack(&layout);
    hpffi_check(hpf_broadcast(context_of(set), packed, hpffi_layout_bytes(&layout), root));
    hpffi_unpack(&layout, packed, nodes->own != root);
}

/* A logical value is the integer 0 or 1, and .EQV. is .NEQV. of the opposite values. */
static hpf_scalars packed_values(const char *where, const hpffi_layout *layout, hpf_type type,
                                 int op)
{
    if (type == HPF_OPAQUE)
        hpffi_fail("%s: a reduction takes numbers and logical values of a kind up to 8", where);
    return (hpf_scalars){.data = hpffi_pack(layout),
                         .count = (hpf_index)(hpffi_layout_bytes(layout) / layout->size),
                         .type = type,
                         .op = op == HPFF_EQUIVALENCE ? HPF_BIT_XOR : (hpf_op)op};
}

static void negate_if_equivalence(int op, const hpf_scalars *values, size_t size)
{
    char *low = (char *)values->data + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 : 0);

    for (hpf_index n = 0; op == HPFF_EQUIVALENCE && n < values->count; n++)
        low[(size_t)n * size] ^= 1;
}

void hpff_reduction(const char *where, const CFI_cdesc_t *variable, int op, hpff_key set)
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    const hpf_scalars values = packed_values(where, &layout, hpffi_type_of(variable), op);

    negate_if_equivalence(op, &values, layout.size);
    if (values.count > 0 && context_of(set))
        hpffi_check(hpf_reduce_scalars(context_of(set), 1, &values));
    negate_if_equivalence(op, &values, layout.size);
    hpffi_unpack(&layout, values.data, true);
}

void hpff_set_aside(const char *where, const CFI_cdesc_t *variable, int op)
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    const hpf_scalars values = packed_values(where, &layout, hpffi_type_of(variable), op);
    const size_t bytes = hpffi_layout_bytes(&layout);
    saved_value *old = hpffi_allocate(sizeof *old + bytes);

    old->older = saved;
    saved = old;
    memcpy(old->bytes, values.data, bytes);
    hpffi_set_identity(values.op, values.type, values.data, layout.size, bytes);
    negate_if_equivalence(op, &values, layout.size);
    hpffi_unpack(&layout, values.data, true);
}

void hpff_take_back(const CFI_cdesc_t *variable, int op)
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    const hpf_scalars values = packed_values("", &layout, hpffi_type_of(variable), op);
    saved_value *old = saved;

    hpffi_combine(values.op, values.type, values.data, old->bytes, hpffi_layout_bytes(&layout));
    negate_if_equivalence(op, &values, layout.size);
    hpffi_unpack(&layout, values.data, true);
    saved = old->older;
    free(old);
}

/* Whether this node is still a candidate once those with lesser keys have dropped out. */
static bool has_greatest(hpff_key set, bool is_candidate, hpf_index key)
{
    hpf_index greatest = is_candidate ? key : INT64_MIN;

    hpffi_check(hpf_reduce_scalars(
        context_of(set), 1, &(hpf_scalars){.data = &greatest, .type = HPF_INT64, .op = HPF_MAX}));
    return is_candidate && key == greatest;
}

hpff_key hpff_extreme(const char *where, const CFI_cdesc_t *variable, int selection, int count,
                      const hpf_index iteration[], hpff_key set)
{
    const hpffi_node_set *nodes = hpffi_set_of(set);
    const int sign = selection == HPFF_FIRST_MAX || selection == HPFF_FIRST_MIN ? -1 : 1;
    int64_t own = 0;

    if (!context_of(set))
        return set;
    memcpy(&own, variable->base_addr, (size_t)hpffi_min((hpf_index)variable->elem_len, sizeof own));
    hpff_reduction(where, variable, selection >= HPFF_FIRST_MIN ? HPF_MIN : HPF_MAX, set);
    bool wins = memcmp(&own, variable->base_addr, variable->elem_len) == 0;
    for (int n = 0; n < count; n++)
        wins = has_greatest(set, wins, n == 0 ? iteration[0] : sign * iteration[n]);
    int32_t winner = wins ? nodes->own : nodes->count - 1;
    hpffi_check(hpf_reduce_scalars(
        context_of(set), 1, &(hpf_scalars){.data = &winner, .type = HPF_INT32, .op = HPF_MIN}));
    return (hpff_key)hpffi_set_with(1, &nodes->rank[winner]);
}
