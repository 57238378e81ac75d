/* Which nests may wait in the runtime's queue, and which statements must come after those.
 *
 * The runtime itself drains the queue before any use of a mapped array's values. What is left is
 * what it cannot see: clocks, input and output, and code that was not translated. */
#include "lower/internal.h"
#include "names/intrinsics.h"

/* Whether a copy of a value's bytes is a copy of all of it. */
static bool is_flat(data_type type)
{
    if (type.class != DERIVED)
        return true;
    const statement *definition = type.derived ? original_of(type.derived)->definition : NULL;
    for (int n = 0; definition && n < definition->lines.count - 1; n++)
        for (const token *t = ((logical_line *)definition->lines.item[n])->token + (n == 0);
             t->kind != TOKEN_END; t++)
            if (is_among(t->text, "allocatable class extends pointer procedure type"))
                return false;
    return definition != NULL;
}

/* Old programs declare `x(1)` for an array of any length. */
static bool can_be_copied(const symbol *s)
{
    int64_t lo = 0, hi = 0;

    return is_flat(s->type) && !has(s, IS_POINTER | IS_OPTIONAL) && s->shape != ASSUMED_SIZE &&
           !(s->rank > 0 && evaluate_bound(s, s->rank - 1, 0, &lo) &&
             evaluate_bound(s, s->rank - 1, 1, &hi) && hi <= lo);
}

/* Why it cannot wait, where the program could change that; or NULL. */
static const char *obstacle_to_waiting(const nest *n)
{
    FOR_EACH(const variable, v, n->variables)
        if ((v->role == READ_ONLY && !can_be_copied(v->symbol)) ||
            (v->role == PRIVATE && v->symbol->type.class == DERIVED))
            return format("'%s' cannot be copied for later; use a plain variable", v->symbol->name);
    FOR_EACH(const symbol, name, n->names)
        if (name->kind == OPAQUE || (name->kind == PROCEDURE && !is_simple(name)))
            return format("'%s' may be or read a variable that changes later", name->name);
    return NULL;
}

bool may_defer(const nest *n)
{
    if (settings.no_queue || n->has_impure_calls || n->limits)
        return false;
    FOR_EACH(const variable, v, n->variables)
        if (v->role == MERGED || v->role == SELECTED)
            return false;
    const char *obstacle = obstacle_to_waiting(n);
    if (obstacle)
        note(n->top->at, n->top->last_line, REMARK, format("never tiled: %s", obstacle));
    return !obstacle;
}

const char *marker_of_translated(const unit *u)
{
    return !settings.serial && !u->parent && u->kind >= SUBROUTINE && !u->pure && !u->local
               ? marker_of(u->name, -1)
               : NULL;
}

/* One that is translated drains the queue itself where it has to. */
static bool may_run_early(const symbol *callee)
{
    const unit *definition = callee->procedure;

    FOR_EACH(const symbol, specific, callee->members)
        if (specific != callee && !may_run_early(specific))
            return false;
    if (callee->members.count > 0 && !list_has(&callee->members, callee))
        return true;
    if (!definition)
        return callee->kind == STATEMENT_FUNCTION ||
               (!has(callee, IS_EXTERNAL | IS_DUMMY) && !callee->module &&
                is_among(callee->name, "c_f_pointer move_alloc mvbits random_number random_seed"));
    return definition->pure ||
           (!definition->is_interface && !definition->local && !has(callee, IS_DUMMY | IS_POINTER));
}

static bool is_external(const symbol *callee)
{
    return callee->kind == PROCEDURE && !has(callee, IS_DUMMY | IS_POINTER) &&
           callee->members.count == 0 && !callee->module;
}

/* After other calls of MPI the ranks may take different paths, and could not drain together. And a
 * procedure's IEEE modes end when it returns. */
static bool ends_deferring(const char *name)
{
    if (strncmp(name, "ieee_set_", strlen("ieee_set_")) == 0)
        return true;
    return strncmp(name, "mpi_", strlen("mpi_")) == 0 &&
           !is_among(name, "mpi_barrier mpi_comm_size mpi_finalize mpi_initialized mpi_wtick "
                           "mpi_wtime");
}

static void emit_drain(const char *marker)
{
    emit("if (hpff_may_wait) call hpff_drain(%s)", c_string(marker));
}

static void drain_for_call(const expression *call)
{
    const symbol *callee = call->kind == APPLICATION ? call->symbol : NULL;

    if (callee && ends_deferring(call->text))
        emit("call hpff_stop_deferring()");
    else if (!callee || !may_run_early(callee))
        emit_drain(callee && is_external(callee) ? marker_of(call->text, -1) : "");
}

static void drain_for_expression(const expression *e)
{
    if (!e)
        return;
    if (e->intrinsic && e->intrinsic->kind == VARYING)
        emit_drain("");
    else if (is_function_call(e) || (e->kind == SUBSCRIPTED && operand(e, 0)->rank == UNKNOWN_RANK))
        drain_for_call(e);
    FOR_EACH(const expression, inner, e->operands)
        drain_for_expression(inner);
}

static bool is_internal_transfer(const statement *s)
{
    FOR_EACH(const expression, control, s->controls)
        if (control->keyword ? same(control->keyword, "unit") : control_at == 0)
            return control->type.class == CHARACTER && !same(s->text, "inquire");
    return false;
}

void drain_before(const statement *s)
{
    /* An assignment to a function may be a statement function, and so no place for a statement. */
    if (s->origin || (s->kind == ASSIGNMENT && is_function_call(s->target)))
        return;
    if (s->kind == TRANSFER && !is_internal_transfer(s))
        emit_drain("");
    if (s->kind == CALL) {
        drain_for_call(s->value);
        FOR_EACH(const expression, actual, s->value->operands)
            drain_for_expression(actual);
        return;
    }
    drain_for_expression(s->target);
    drain_for_expression(s->value);
    FOR_EACH(const expression, item, s->items)
        if (s->kind == TRANSFER)
            drain_for_expression(item);
    for (const statement *arm = s->kind == IF ? s->body : NULL; arm; arm = arm->next)
        drain_for_expression(arm->value);
}

bool calls_unknown_code(const expression *e)
{
    if (e && is_function_call(e) && !may_run_early(e->symbol))
        return true;
    for (int n = 0; e && n < e->operands.count; n++)
        if (calls_unknown_code(operand(e, n)))
            return true;
    return false;
}
