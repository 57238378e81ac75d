/* A walk that accepts only what is known to compile for a GPU without calling malloc. */
#include "analyze/device.h"

#include "template/template.h"

/* For the estimate of a procedure's stack. */
enum { FRAME_BYTES = 64, DESCRIPTOR_BYTES = 128 };

typedef struct {
    const unit *routine; /* NULL in a nest */
    list *constants;     /* NULL where they cannot be copied */
    const char *obstacle;
    int depth;
    int64_t own_stack, callees_stack;
} survey;

static void check_expression(survey *v, expression *e);
static const char *examine_routine(unit *procedure, int depth);

static void object(survey *v, const char *why)
{
    v->obstacle = v->obstacle ? v->obstacle : why;
}

/* A routine's mark is this plus the bytes of its stack. The summary of a module that was translated
 * with other directives has other marks. */
static int mark_of_set(void)
{
    return (1 +
            (int)(hash_of(filled(&directive_set.routine, (list[PLACEHOLDERS]){{0}})) % 100000)) *
           2 * MOST_STACK_BYTES;
}

/* Over the limit if they are not known. */
static int64_t bytes_of(const symbol *s)
{
    int64_t bytes = (int64_t)s->type.kind * (s->type.class == COMPLEX ? 2 : 1), lo = 0, hi = 0;

    for (int d = 0; d < s->rank; d++)
        if (!evaluate_bound(s, d, 0, &lo) || !evaluate_bound(s, d, 1, &hi) ||
            __builtin_sub_overflow(hi, lo - 1, &hi) || __builtin_mul_overflow(bytes, hi, &bytes))
            return INT32_MAX;
    return type_text(s->type) && bytes < INT32_MAX ? (bytes > 0 ? bytes : 0) : INT32_MAX;
}

bool is_small(const symbol *s)
{
    return bytes_of(s) <= MOST_STACK_BYTES;
}

static bool is_plain_type(data_type type, int depth)
{
    if (type.class != DERIVED)
        return type_text(type) && type.kind <= 8;
    if (!type.derived || !type.derived->components || depth > MOST_RANK)
        return false;
    FOR_EACH(const symbol, component, type.derived->components->symbols)
        if (has(component, IS_POINTER | IS_ALLOCATABLE) ||
            !is_plain_type(component->type, depth + 1))
            return false;
    return true;
}

static bool is_inlined(const expression *e)
{
    if (e->intrinsic->kind == ELEMENTAL)
        return !calls_intrinsic(e, "erfc_scaled is_iostat_end is_iostat_eor %val %ref");
    return e->rank == 0 && (e->intrinsic->kind == INQUIRY || e->intrinsic->kind == REDUCTION ||
                            calls_intrinsic(e, "dot_product selected_real_kind selected_int_kind"));
}

/* Any other array is copied into a temporary one. */
static bool is_passed_in_place(const expression *actual, const symbol *dummy)
{
    return is_array_reference(actual) && dummy &&
           ((dummy->shape == ASSUMED_SHAPE && !has(dummy, IS_CONTIGUOUS)) ||
            (actual->kind == NAME && actual->symbol->shape != ASSUMED_SHAPE));
}

static void check_callee(survey *v, const symbol *callee)
{
    const char *why = callee->procedure ? examine_routine(callee->procedure, v->depth + 1) : NULL;

    if (callee->procedure && callee->procedure->routine_mark - mark_of_set() > v->callees_stack)
        v->callees_stack = callee->procedure->routine_mark - mark_of_set();
    FOR_EACH(const symbol, specific, callee->members)
        if (specific != callee && specific->members.count == 0)
            check_callee(v, specific);
    if (why)
        object(v, format("it calls '%s', which %.200s", callee->name, why));
    else if (!callee->procedure && callee->members.count == 0)
        object(v, format("it calls '%s', whose statements are not known", callee->name));
}

static void check_call(survey *v, const expression *call)
{
    const symbol *callee = call->symbol;
    const bool is_elemental = callee && callee->procedure && callee->procedure->elemental;

    if (!callee || callee->kind == TYPE_NAME || has(callee, IS_DUMMY)) {
        object(v, format("it has %.60s", spelling_of(call)));
    } else if (callee->kind == STATEMENT_FUNCTION && v->depth < MOST_NESTING) {
        survey inner = {.routine = v->routine, .depth = v->depth + 1};
        check_expression(&inner, callee->value);
        object(v, inner.obstacle);
        v->own_stack += inner.callees_stack;
    } else {
        check_callee(v, callee);
    }
    FOR_EACH(const expression, actual, call->operands)
        if (callee && actual->rank != 0 && !is_elemental &&
            !is_passed_in_place(actual, dummy_for(call, actual_at)))
            object(v, format("it may copy %.60s for a call", spelling_of(actual)));
}

static void check_reference(survey *v, expression *e)
{
    const symbol *s = e->symbol;
    bool is_folded = e->kind == APPLICATION;

    FOR_EACH(const expression, index, e->operands) {
        is_folded &= index->kind != TRIPLET && evaluate(index, &(int64_t){0});
        if (index->kind != TRIPLET && index->rank != 0)
            object(v, format("it has the vector subscript %.60s", spelling_of(index)));
    }
    if (s->kind == CONSTANT && s->rank != 0 && !is_folded) {
        if (v->constants && is_small(s))
            list_add(v->constants, e);
        else
            object(v, format("it reads the constant array '%s'", s->name));
    } else if (s->kind == OPAQUE || s->kind == PROCEDURE) {
        object(v, format("it names '%s', which is not known to be data", s->name));
    } else if (v->routine && s->kind == VARIABLE &&
               (s->common || s->module || s->scope->unit != v->routine)) {
        object(v, format("it reads the host's variable '%s'; make that an argument", s->name));
    }
}

static void check_expression(survey *v, expression *e)
{
    if (!e || v->obstacle)
        return;
    if (e->type.class == CHARACTER || e->type.kind > 8)
        object(v, format("it has %.60s, of a type that a GPU lacks", spelling_of(e)));
    else if (e->intrinsic && !is_inlined(e))
        object(v, format("it calls %s", e->text));
    else if (e->kind == CONSTRUCTOR || e->kind == IMPLIED_DO)
        object(v, "it has an array constructor");
    else if (is_defined_operation(e))
        object(v, format("it has the defined operator %s", e->text));
    else if (!e->intrinsic && is_function_call(e))
        check_call(v, e);
    else if (e->symbol)
        check_reference(v, e);
    FOR_EACH(expression, inner, e->operands)
        if (inner_at > 0 || !e->intrinsic || e->intrinsic->kind != INQUIRY || inner->kind != NAME ||
            (v->routine && inner->symbol && inner->symbol->kind == VARIABLE))
            check_expression(v, inner);
}

/* The compiler makes no temporary array if both sides run through the same indices. */
static bool may_overlap(const expression *target, const expression *e)
{
    if (!e || e->rank == 0)
        return false;
    if (!is_array_reference(target))
        return true;
    if (!is_array_reference(e)) {
        FOR_EACH(const expression, inner, e->operands)
            if (may_overlap(target, inner))
                return true;
        return false;
    }
    if (e->symbol != target->symbol)
        return has(e->symbol, IS_TARGET) && has(target->symbol, IS_TARGET);
    FOR_EACH(const expression, index, e->operands) {
        const expression *other = operand(target, index_at);
        if (!other ||
            ((index->kind == TRIPLET || other->kind == TRIPLET) && !are_equal(index, other)))
            return true;
    }
    return e->operands.count != target->operands.count;
}

static void check_statement(survey *v, const statement *s)
{
    if (s->kind == CALL) {
        check_call(v, s->value);
        FOR_EACH(expression, actual, s->value->operands)
            check_expression(v, actual);
    } else if (s->kind == FORALL || s->kind == WHERE || s->mask ||
               (s->kind == ASSIGNMENT && s->target->rank != 0 &&
                may_overlap(s->target, s->value))) {
        object(v, format("it may need a temporary array on line %d; write a DO loop", s->at.line));
    } else if (s->kind == SCOPED || s->kind == STOP || s->kind >= TRANSFER ||
               s->kind <= DEFINITION) {
        object(v, format("it has a statement on line %d that a GPU cannot run", s->at.line));
    } else {
        check_expression(v, s->target);
        check_expression(v, s->value);
    }
    for (const statement *inner = s->body; inner && !v->obstacle; inner = inner->next)
        check_statement(v, inner);
}

static void check_declarations(survey *v)
{
    scope *own = v->routine->scope;

    FOR_EACH(const symbol, s, own->symbols) {
        if (s->kind != VARIABLE || s->module)
            continue;
        v->own_stack += !has(s, IS_DUMMY) ? bytes_of(s) : s->rank > 0 ? DESCRIPTOR_BYTES : 8;
        if (!is_plain_type(s->type, 0) || has(s, IS_POINTER | IS_ALLOCATABLE | IS_EQUIVALENCED))
            object(v, format("it has '%s', which is no plain number or array", s->name));
        else if (!has(s, IS_DUMMY) && (!is_small(s) || (has(s, IS_RESULT) && s->rank > 0)))
            object(v,
                   format("it needs the heap for '%s'; give that a small, constant size", s->name));
    }
    FOR_EACH(const statement, s, v->routine->specification) {
        for (const token *t = s->token; t->kind != TOKEN_END && !is_word(s->token, "use"); t++) {
            symbol *named = symbol_of_token(own, t, s->token);
            if (named && named->kind == VARIABLE)
                check_reference(v, reference_to(named));
            else if (named && named->kind == PROCEDURE && named->procedure != v->routine)
                check_callee(v, named);
        }
    }
}

/* The answer continues "which". */
static const char *examine_routine(unit *procedure, int depth)
{
    survey v = {.routine = procedure, .depth = depth};

    if (procedure->routine_mark || procedure->host_only)
        return procedure->host_only;
    if (!procedure->scope || !procedure->scope->is_resolved) {
        const symbol *mark =
            procedure->scope ? table_find(&procedure->scope->by_name, "hpff_routine") : NULL;
        int64_t value = 0;
        if (!mark || !evaluate(mark->value, &value) || value < mark_of_set() ||
            value - mark_of_set() > MOST_STACK_BYTES)
            return "is not known to be compiled for the GPU by this --nest";
        procedure->routine_mark = (int)value;
        return NULL;
    }
    if (!procedure->pure || procedure->uses_mapped || procedure->contained.count > 0 ||
        procedure->scope->has_entry || depth > MOST_NESTING)
        return "is not PURE, or contains procedures";
    procedure->host_only = "is recursive";
    check_declarations(&v);
    FOR_STATEMENTS(s, procedure->body)
        check_statement(&v, s);
    const int64_t stack = FRAME_BYTES + v.own_stack + v.callees_stack;
    if (stack > MOST_STACK_BYTES)
        object(&v, format("it needs over %d bytes of stack with what it calls", MOST_STACK_BYTES));
    procedure->host_only = v.obstacle ? v.obstacle + strlen("it ") : NULL;
    procedure->routine_mark = v.obstacle ? 0 : mark_of_set() + (int)stack;
    return procedure->host_only;
}

const char *obstacle_to_routine(unit *procedure)
{
    return examine_routine(procedure, 0);
}

void mark_routines(unit *u)
{
    if (is_device_set() && u->kind >= SUBROUTINE)
        examine_routine(u, 0);
    FOR_EACH(unit, inner, u->contained)
        mark_routines(inner);
}

const char *obstacle_to_device(const nest *n, list *constants)
{
    survey v = {.constants = constants};

    FOR_EACH(const variable, used, n->variables) {
        const symbol *s = used->symbol;
        if (used->role == MAPPED)
            continue;
        v.own_stack += used->role == PRIVATE && s->rank > 0 ? bytes_of(s) : 0;
        if (!is_plain_type(s->type, 0))
            object(&v, format("'%s' is of a type that a GPU lacks", s->name));
        else if (has(s, IS_OPTIONAL) || (s->rank == 0 && has(s, IS_POINTER | IS_ALLOCATABLE)))
            object(&v, format("'%s' may be absent, so cannot be copied to the GPU", s->name));
        else if (s->rank > 0 && s->shape == ASSUMED_SIZE)
            object(&v, format("the size of '%s' is not known", s->name));
    }
    check_statement(&v, n->top);
    if (v.own_stack + v.callees_stack > directive_set.stack_bytes)
        object(&v, format("its private arrays and procedures need over %d bytes of stack",
                          directive_set.stack_bytes));
    return v.obstacle;
}
