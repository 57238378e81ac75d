/* CALL statements, with the intrinsic subroutines whose effects must be the same on all ranks. */
#include "lower/internal.h"

static bool is_intrinsic(const expression *call)
{
    const symbol *s = call->symbol;

    return call->kind == APPLICATION && s && !has(s, IS_EXTERNAL | IS_DUMMY) && !s->module &&
           s->members.count == 0 &&
           (!s->procedure || (s->procedure == find_global(s->name) && !s->definition &&
                              is_shared_subroutine(s->name)));
}

static void share_arguments(const expression *call, int first)
{
    FOR_EACH(const expression, actual, call->operands) {
        const expression *base = actual;
        while (!base->symbol && base->operands.count > 0 &&
               (base->kind == COMPONENT || base->kind == SUBSCRIPTED))
            base = operand(base, 0);
        if (actual_at < first || !base->symbol ||
            (base->symbol->kind != VARIABLE && base->symbol->kind != OPAQUE) ||
            same(actual->keyword, "wait") ||
            (has(base->symbol, IS_INTENT_IN) && !has(base->symbol, IS_INTENT_OUT)))
            continue;
        emit("%scall hpff_share(%s)",
             has(base->symbol, IS_OPTIONAL) ? format("if (hpff_present(%s)) ", base->text) : "",
             spelling_of(actual));
    }
}

/* Returns whether that was all. */
static bool lower_intrinsic(statement *s)
{
    const expression *call = s->value;
    const bool acts_on_system =
        is_among(call->text, "execute_command_line flush rename system unlink");

    if (is_among(call->text, "move_alloc c_f_pointer") && call->is_mapped)
        fail(s->at, "%s of a mapped array is not supported", call->text);
    if (same(call->text, "random_number"))
        return call->is_mapped && lower_random_number(s);
    if (same(call->text, "exit"))
        emit("call hpff_finish()");
    if (!is_shared_subroutine(call->text) ||
        is_among(call->text, "exit getenv get_environment_variable"))
        return false;
    if (call->is_mapped)
        fail(s->at, "%s cannot take a mapped array; pass it a scalar or an unmapped array",
             call->text);
    emit("%scall %s", acts_on_system ? "if (hpff_is_root()) " : "", spelling_of(call));
    if (is_among(call->text, "random_seed random_init"))
        emit("call hpff_share_seed()");
    else
        share_arguments(call, same(call->text, "rename") ? 2 : acts_on_system);
    return true;
}

static const expression *local_argument(const expression *call, int place, const char *keyword)
{
    FOR_EACH(const expression, actual, call->operands)
        if (same(actual->keyword, keyword) || (!actual->keyword && actual_at == place))
            return actual;
    return NULL;
}

static bool lower_local_library(const statement *s)
{
    const bool to_global = same(s->value->text, "local_to_global");
    const expression *array = local_argument(s->value, 0, "array");
    const expression *from = local_argument(s->value, 1, to_global ? "l_index" : "g_index");
    const expression *to = local_argument(s->value, 2, to_global ? "g_index" : "l_index");
    const expression *is_here = local_argument(s->value, 3, "local");

    if (!to_global && !same(s->value->text, "global_to_local"))
        return false;
    if (!array || !from || array->rank <= 0 || array->rank > MOST_DIMS ||
        local_argument(s->value, 4, "ncopies") || local_argument(s->value, 5, "procs"))
        fail(s->at, "%s takes ARRAY, its indices and LOCAL, and no NCOPIES or PROCS",
             s->value->text);
    const char *key = format("hpff_key_of_part(hpff_loc(%s))", spelling_of(array));
    const char *here = new_variable(s->scope->unit, type_of_letter('l'), "here")->name;
    const char *index =
        settings.serial ? spelling_of(from) : format("hpff_int(hpff_bounds(:%d))", array->rank);

    if (settings.serial)
        emit("%s = .true.", here);
    else if (to_global)
        emit("hpff_bounds(:%d) = %s\ncall hpff_local_to_global(%s, hpff_bounds)", array->rank,
             spelling_of(from), key);
    else
        emit("hpff_bounds(:%d) = %s\n%s = hpff_global_to_local(%s, hpff_bounds)", array->rank,
             spelling_of(from), here, key);
    if (to)
        emit("%s = %s", spelling_of(to), index);
    if (is_here)
        emit("%s = %s", spelling_of(is_here), here);
    return true;
}

void lower_call(statement *s, bool is_local)
{
    const unit *definition = s->value->symbol ? s->value->symbol->procedure : NULL;
    const bool enters_local = !is_local && definition && definition->local && !definition->pure;
    preparation p = {.rewriting = {.statement = s}};
    statement *ready = like_statement(CALL, s);

    mark_line(s->at);
    if (is_intrinsic(s->value) && (lower_local_library(s) || (!is_local && lower_intrinsic(s))))
        return;
    ready->value = is_local && !s->value->is_mapped ? s->value : prepare_call(&p, s->value);
    if (s->labels.count > 0 && (p.rewriting.after.count > 0 || enters_local))
        fail(s->at, "a call with alternate returns cannot take these mapped arguments");
    if (enters_local) {
        list_add(&p.calls, "call hpff_local(1)");
        ready->afterwards = "call hpff_local(-1)";
    }
    emit_prepared(&p, ready);
}
