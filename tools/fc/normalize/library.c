/* Transformational functions with array results, as operations of the runtime. */
#include "normalize/internal.h"

typedef struct {
    rewriting *rewriting;
    expression *call;
    hpff_operation code;
    data_type type; /* of the result */
    array_shape shape;
    const expression *like; /* what the result lies with, or NULL */
    expression *initial;    /* what it holds beforehand, or NULL */
    list operands, arguments;
} library_call;

static expression *required(const library_call *c, const char *keyword)
{
    expression *given = argument_of(c->call, keyword);

    return given ? given
                 : give_up(c->rewriting, integer(0),
                           format("%s lacks its %s", c->call->text, keyword));
}

/* The library's logical operations take booleans of one byte. */
static expression *add_array(library_call *c, expression *given, bool as_mask)
{
    expression *section =
        given ? as_mapped(c->rewriting, given, as_mask ? &mask_type : NULL) : NULL;

    list_add(&c->operands, section);
    return section;
}

static expression *add_whole_array(library_call *c, expression *given, const data_type *type)
{
    expression *section = as_mapped(c->rewriting, given, type);

    list_add(&c->operands, section->kind == NAME ? section : mapped_copy(c->rewriting, section));
    return c->operands.item[c->operands.count - 1];
}

/* A scalar is spread over the shape of an array. */
static expression *conforming(const library_call *c, expression *given, const expression *array,
                              data_type type)
{
    if (!given || given->rank != 0 || c->rewriting->obstacle)
        return given;
    const array_shape shape = shape_of(array);
    expression *spread = mapped_temporary(c->rewriting, type, &shape, array);

    list_add(&c->rewriting->before, assignment(c->rewriting->statement, spread, given));
    return spread;
}

static expression *add_mask(library_call *c, const char *keyword, const expression *array)
{
    return add_array(c, conforming(c, argument_of(c->call, keyword), array, mask_type), true);
}

static void add_scalar(library_call *c, const char *keyword, int otherwise)
{
    expression *given = argument_of(c->call, keyword);

    given = given ? make_elemental(c->rewriting, given) : integer(otherwise);
    list_add(&c->arguments, given->type.class == LOGICAL
                                ? intrinsic_call("merge", integer(1), integer(0), given, NULL)
                                : given);
}

static void take_shape(library_call *c, const expression *array)
{
    c->like = array;
    if (!c->rewriting->obstacle)
        c->shape = shape_of(array);
}

static void describe_reduction(library_call *c)
{
    const bool of_mask = calls_intrinsic(c->call, "all any count parity");
    const expression *array = add_array(c, required(c, of_mask ? "mask" : "array"), of_mask);

    c->code = calls_intrinsic(c->call, "maxloc minloc") ? HPFF_LOCATE_DIM : HPFF_REDUCE_DIM;
    c->type = c->type.class == LOGICAL ? mask_type : c->type;
    add_mask(c, of_mask ? "" : "mask", array);
    add_scalar(c, "dim", 1);
    list_add(&c->arguments, integer(op_named(c->call->text)));
    add_scalar(c, "back", 0);
    take_shape(c, array);
    c->like = NULL;
    c->shape.rank = c->call->rank;
    for (int d = 0; d < c->shape.rank && !c->rewriting->obstacle; d++)
        c->shape.extent[d] =
            verbatim(format("hpff_merge(hpff_int(%s, 8), hpff_int(%s, 8), %d < %s)",
                            spelling_of(c->shape.extent[d]), spelling_of(c->shape.extent[d + 1]),
                            d + 1, spelling_of(c->arguments.item[0])),
                     index_type);
}

static void describe_shift(library_call *c)
{
    expression *shift = required(c, "shift"), *boundary = argument_of(c->call, "boundary");

    c->code = calls_intrinsic(c->call, "cshift") ? HPFF_CSHIFT : HPFF_EOSHIFT;
    take_shape(c, add_whole_array(c, required(c, "array"), NULL));
    add_array(c, shift->rank != 0 ? shift : NULL, false);
    add_scalar(c, "dim", 1);
    add_scalar(c, shift->rank != 0 ? "" : "shift", 0);
    if (boundary && boundary->rank == 0) {
        expression *one =
            mapped_temporary(c->rewriting, c->type, &(array_shape){1, {integer(1)}}, NULL);
        list_add(&c->rewriting->before, assignment(c->rewriting->statement, one, boundary));
        boundary = one;
    }
    if (boundary)
        add_whole_array(c, boundary, &c->type);
}

static void describe_product(library_call *c)
{
    const bool is_logical = c->type.class == LOGICAL;
    const expression *a = add_array(c, required(c, "matrix_a"), is_logical);
    const expression *b = add_array(c, required(c, "matrix_b"), is_logical);

    c->code = HPFF_MATMUL;
    c->type = is_logical ? mask_type : c->type;
    if (c->rewriting->obstacle)
        return;
    if (a->rank == 2)
        c->shape.extent[c->shape.rank++] = shape_of(a).extent[0];
    if (b->rank == 2)
        c->shape.extent[c->shape.rank++] = shape_of(b).extent[1];
}

static void describe_packing(library_call *c)
{
    const bool packs = calls_intrinsic(c->call, "pack");
    const expression *array = add_array(c, required(c, packs ? "array" : "vector"), false);
    expression *mask = add_array(c, conforming(c, required(c, "mask"), array, mask_type), true);

    c->code = packs ? HPFF_PACK : HPFF_UNPACK;
    c->initial = packs ? argument_of(c->call, "vector") : required(c, "field");
    c->initial = c->initial ? make_elemental(c->rewriting, c->initial) : NULL;
    if (!packs || c->initial)
        take_shape(c, packs ? c->initial : mask);
    else if (!c->rewriting->obstacle)
        c->shape = (array_shape){
            1,
            {hoist_scalar(
                c->rewriting,
                intrinsic_call("sum", intrinsic_call("merge", integer(1), integer(0), mask, NULL),
                               NULL))}};
}

/* The elements of a short vector of known length. */
static void add_elements(library_call *c, expression *vector, expression *elements[])
{
    expression *positions[MOST_RANK];

    vector = make_elemental(c->rewriting, vector);
    for (int d = 0; d < c->call->rank && !c->rewriting->obstacle; d++) {
        new_positions(c->rewriting, 0, positions);
        positions[0] = integer(d + 1);
        elements[d] = hoist_scalar(c->rewriting, element_at(vector, positions));
    }
}

static void describe_reshape(library_call *c)
{
    expression *order[MOST_RANK] = {NULL};

    c->code = HPFF_RESHAPE;
    c->shape.rank = c->call->rank;
    add_array(c, required(c, "source"), false);
    add_array(c, argument_of(c->call, "pad"), false);
    add_elements(c, required(c, "shape"), c->shape.extent);
    if (argument_of(c->call, "order"))
        add_elements(c, argument_of(c->call, "order"), order);
    for (int d = 0; d < MOST_RANK && order[d]; d++)
        list_add(&c->arguments, order[d]);
}

static void describe_scan(library_call *c)
{
    const bool of_mask = c->call->intrinsic->keywords[0] == 'm';
    const expression *array = add_array(c, required(c, of_mask ? "mask" : "array"), of_mask);

    c->code = HPFF_SCAN;
    c->type = of_mask && c->type.class == LOGICAL ? mask_type : c->type;
    take_shape(c, array);
    add_mask(c, of_mask ? "" : "mask", array);
    add_mask(c, "segment", array);
    add_scalar(c, "dim", 0);
    list_add(&c->arguments, integer(op_named(c->call->text)));
    list_add(&c->arguments, integer(strstr(c->call->text, "suffix") != NULL));
    add_scalar(c, "exclusive", 0);
}

static void describe_sort(library_call *c)
{
    c->code = c->call->text[0] == 's' ? HPFF_SORT : HPFF_GRADE;
    take_shape(c, add_array(c, required(c, "array"), false));
    add_scalar(c, "dim", 0);
    list_add(&c->arguments, integer(strstr(c->call->text, "down") != NULL));
    if (c->code == HPFF_SORT || argument_of(c->call, "dim") || c->rewriting->obstacle)
        return;
    expression *size = integer(1);
    for (int d = 0; d < c->shape.rank; d++)
        size = operation(
            size, "*",
            verbatim(format("hpff_max(hpff_int(%s, 8), 0_8)", spelling_of(c->shape.extent[d])),
                     index_type));
    c->shape = (array_shape){2, {integer(c->shape.rank), size}};
    c->like = NULL;
}

/* The indices count from 1, as the result's do. */
static void describe_scatter(library_call *c)
{
    const hpf_op op = op_named(c->call->text);
    const bool of_mask = op >= HPF_LOGICAL_AND || same(c->call->text, "count_scatter");
    const int rank = c->call->rank;
    expression *mask = operand(c->call, 2 + rank);

    if (c->call->operands.count < 2 + rank) {
        give_up(c->rewriting, NULL,
                format("%s needs an index for each dimension of its base", c->call->text));
        return;
    }
    const expression *array = add_array(c, operand(c->call, 0), of_mask);
    c->code = HPFF_SCATTER;
    c->type = op >= HPF_LOGICAL_AND ? mask_type : c->type;
    take_shape(c, c->initial = make_elemental(c->rewriting, operand(c->call, 1)));
    add_array(c, conforming(c, mask, array, mask_type), true);
    for (int d = 0; d < rank; d++) {
        expression *index = operand(c->call, 2 + d);
        add_array(c, index->rank != 0 ? index : NULL, false);
        list_add(&c->arguments,
                 index->rank != 0 ? integer(0) : make_elemental(c->rewriting, index));
    }
    list_add(&c->arguments, integer(op));
}

static void describe(library_call *c)
{
    const expression *e = c->call;

    if (!e->intrinsic || e->operands.count == 0)
        give_up(c->rewriting, NULL, format("%.60s has no parallel form", spelling_of(e)));
    else if ((e->intrinsic->kind == REDUCTION && !calls_intrinsic(e, "norm2")) ||
             calls_intrinsic(e, "maxloc minloc"))
        describe_reduction(c);
    else if (calls_intrinsic(e, "cshift eoshift"))
        describe_shift(c);
    else if (calls_intrinsic(e, "matmul"))
        describe_product(c);
    else if (calls_intrinsic(e, "pack unpack"))
        describe_packing(c);
    else if (calls_intrinsic(e, "reshape"))
        describe_reshape(c);
    else if (strstr(e->text, "fix"))
        describe_scan(c);
    else if (strstr(e->text, "_scatter"))
        describe_scatter(c);
    else if (e->intrinsic->kind == LIBRARY)
        describe_sort(c);
    else if (!calls_intrinsic(e, "transpose"))
        give_up(c->rewriting, NULL, format("%s has no parallel form", e->text));
    else {
        take_shape(c, add_whole_array(c, operand(e, 0), NULL));
        c->code = HPFF_TRANSPOSE;
        c->shape = (array_shape){2, {c->shape.extent[1], c->shape.extent[0]}};
        c->like = NULL;
    }
}

expression *rewrite_library_call(rewriting *r, expression *e, expression *target)
{
    library_call c = {.rewriting = r, .call = e, .type = e->type};

    describe(&c);
    if (r->obstacle)
        return e;
    const bool takes_sections = c.code != HPFF_CSHIFT && c.code != HPFF_EOSHIFT &&
                                c.code != HPFF_TRANSPOSE && c.code != HPFF_RESHAPE;
    const bool is_direct = target && !c.initial && same_type(target->type, c.type) &&
                           (target->kind == NAME || takes_sections);
    expression *result = is_direct ? target : mapped_temporary(r, c.type, &c.shape, c.like);

    if (c.initial)
        list_add(&r->before, assignment(r->statement, result, c.initial));
    add_operand(r, result);
    FOR_EACH(const expression, section, c.operands)
        add_operand(r, section);
    add_operation(r, c.code, &c.arguments);
    /* The operands around it must see the kind that it has in the source. */
    if (!is_direct && !same_type(c.type, e->type) && e->type.kind > 0)
        return intrinsic_call("logical", result, integer(e->type.kind), NULL);
    return result;
}
