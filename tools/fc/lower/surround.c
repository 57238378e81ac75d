/* Choosing the loops that a template's lines cover, and telling the listing and the runtime. */
#include "lower/surround.h"

#include "analyze/device.h"

/* Whether nothing else lies between a loop and the next. */
static bool holds_only_next(const nest_loop *loop)
{
    FOR_STATEMENTS(s, loop->statement->body)
        if (s != loop[1].statement && s->kind != CONTINUE && s->kind != DIRECTIVE)
            return false;
    return true;
}

/* Whether a loop can be collapsed with those from `first` on. */
static bool can_be_covered(const nest *n, int first, int l)
{
    const statement *loop = n->loop[l].statement;

    for (int outer = first; outer < l; outer++)
        if (mentions(loop->value, n->loop[outer].statement->target->symbol))
            return false;
    return n->loop[l].is_parallel && loop->target->type.class == INTEGER &&
           !loop->value->is_mapped && !loop->value->calls;
}

static bool is_short(const statement *loop)
{
    int64_t trips = 0;

    return evaluate(trips_of(loop->value), &trips) && trips <= FEW_ITERATIONS;
}

static bool is_pipelined(const nest *n)
{
    for (int l = 0; l < n->depth; l++)
        if (n->loop[l].order != 0)
            return true;
    return false;
}

/* The iterations of a parallel loop never meet, so it may move outwards. A GPU needs all the
 * threads that this gives, but on the host it would spoil the order of memory. */
static void cover_from(surroundings *s, int first, int perfect)
{
    const nest *n = s->nest;

    s->first = first;
    for (int l = first; l < perfect; l++) {
        if (can_be_covered(n, first, l))
            list_add(&s->covered, n->loop[l].statement);
        else if (!is_device_set())
            break;
    }
    /* A short loop over components would leave most lanes of a vector idle. */
    while (s->covered.count > 1 && is_short(s->covered.item[s->covered.count - 1]))
        s->covered.count--;
}

static const char *find_loops(surroundings *s)
{
    const nest *n = s->nest;
    int perfect = 1;

    while (perfect < n->depth && holds_only_next(&n->loop[perfect - 1]))
        perfect++;
    for (int first = 0; first < perfect && s->covered.count == 0; first++) {
        cover_from(s, first, perfect);
        if (n->loop[first].statement->value->is_mapped)
            break;
    }
    if (is_pipelined(n) && (!is_device_set() || s->covered.count == 0 || s->first > 0))
        return "it is a pipeline";
    return s->covered.count > 0 ? NULL
                                : format("the serial loop over %s holds more than parallel loops",
                                         n->loop[perfect - 1].statement->target->text);
}

/* Whether it is the index of a covered loop, or of a serial one around those. */
static bool is_covered_index(const surroundings *s, const symbol *v)
{
    for (int l = 0; l < s->nest->depth; l++)
        if (s->nest->loop[l].statement->target->symbol == v &&
            (l < s->first || list_has(&s->covered, s->nest->loop[l].statement)))
            return true;
    return false;
}

/* Whether every iteration assigns a scalar, and the last one's value is needed afterwards. */
static bool keeps_last_value(const nest *n, const variable *v)
{
    FOR_EACH(const selection, chosen, n->selections)
        if (list_has(&chosen->variables, v))
            return chosen->how == HPFF_LAST_ITERATION;
    return false;
}

placeholder clause_of(const surroundings *s, const variable *v)
{
    if (v->role == PRIVATE || v->role == SELECTED)
        return is_covered_index(s, v->symbol) ? PLACEHOLDERS : FILL_PRIVATE;
    if (v->role == READ_ONLY)
        return v->symbol->rank > 0 || v->symbol->type.class == DERIVED ? FILL_READ : PLACEHOLDERS;
    return v->role == REDUCED ? FILL_REDUCTIONS : v->role == MERGED ? FILL_CHANGED : PLACEHOLDERS;
}

static const char *obstacle_of_variable(const surroundings *s, const variable *v)
{
    const symbol *named = v->symbol;
    const placeholder clause = clause_of(s, v);

    if (v->role == SELECTED && (!keeps_last_value(s->nest, v) || clause != FILL_PRIVATE ||
                                (is_device_set() && !s->form->has[FILL_CHANGED])))
        return has(named, IS_GENERATED)
                   ? "it searches for an element"
                   : format("'%s' keeps the value of one iteration; if it need not, name it in NEW",
                            named->name);
    if (v->role == REDUCED && named->rank > 0)
        return format("it reduces the array '%s'", named->name);
    if (clause == FILL_PRIVATE && !is_small(named))
        return format("each thread would need its own '%s'; give that a small, constant size",
                      named->name);
    FOR_EACH(const reference, r, v->references)
        if (clause == FILL_PRIVATE && named->rank > 0 && r->private_depth <= s->first)
            return format("'%s' is shared by the iterations of an inner loop", named->name);
    if (clause != PLACEHOLDERS && !s->form->has[clause] &&
        (is_device_set() || clause < FILL_ARRAYS))
        return format("'%s' needs %s in the template", named->name, name_of_placeholder(clause));
    return NULL;
}

static const char *find_obstacle(surroundings *s)
{
    const nest *n = s->nest;
    const char *why = n->has_impure_calls ? "it calls a procedure that is not PURE" : find_loops(s);

    s->form = &directive_set.form[s->covered.count <= directive_set.shallow_depth];
    FOR_EACH(const variable, v, n->variables)
        why = why ? why : obstacle_of_variable(s, v);
    /* It would see the body's variables, and not a thread's own. */
    FOR_EACH(const symbol, callee, n->names)
        if (!why && callee->kind == PROCEDURE && callee->procedure &&
            is_internal(callee->procedure) && obstacle_to_routine(callee->procedure))
            why = format("it calls '%s', which %s", callee->name,
                         obstacle_to_routine(callee->procedure));
    if (!why && is_device_set())
        why = obstacle_to_device(n, &s->constants);
    if (!why && s->constants.count > 0 && !s->form->has[FILL_READ])
        why = "a constant array needs {read} in the template";
    return why;
}

surroundings find_surroundings(const nest *n)
{
    surroundings s = {.nest = n};
    int lines = 0;

    for (const nest_form *form = directive_set.form; form < directive_set.form + 2; form++)
        lines += form->before.count + form->innermost.count + form->after.count;
    if (lines > 0 && (s.obstacle = find_obstacle(&s)))
        s.form = NULL;
    s.has_own_threads = s.form && directive_set.has_own_threads && !is_pipelined(n);
    return s;
}

void note_surroundings(const surroundings *s, outcome what, const char *message)
{
    const statement *top = s->nest->top;
    text mapped = {0}, copied = {0};

    FOR_EACH(const variable, v, s->nest->variables) {
        const char *name = has(v->symbol, IS_GENERATED) ? "a temporary" : v->symbol->name;
        if (v->role == MAPPED)
            text_add_item(&mapped, "%s", name);
        else if (clause_of(s, v) == FILL_READ || clause_of(s, v) == FILL_CHANGED)
            text_add_item(&copied, "%s", name);
    }
    if (!is_device_set() && s->obstacle)
        message = format("%s; no directives, as %s", message, s->obstacle);
    else if (s->obstacle)
        message = format("%s; STAGED on the host, as %s. It takes %s there", message, s->obstacle,
                         mapped.data);
    else if (is_device_set())
        message = format("%s; on the GPU%s", message,
                         copied.data ? format(", with a copy each time of %s", copied.data) : "");
    note(top->at, top->last_line, is_device_set() && s->obstacle ? STAGED : what, message);
}

const char *gpu_chooser(unit *host)
{
    unit *outer = (unit *)outermost(host);
    const char *name = global_name("gpu", outer->name), *external = format("external %s\n", name);
    list values[PLACEHOLDERS] = {
        [FILL_GPU] = list_of("hpff_gpu"), [FILL_ON_DEVICE] = list_of("hpff_on_device")};

    if (outer->kind != MODULE && outer->kind != SUBMODULE &&
        !strstr(text_of(&host->declarations), external))
        text_add(&host->declarations, "%s", external);
    if (!outer->chooses_gpu) {
        output *before = switch_output(output_of_bodies());
        emit("subroutine %s(hpff_gpu, hpff_on_device)", name);
        emit("  integer(4), intent(in) :: hpff_gpu\n  logical(4), intent(inout) :: hpff_on_device");
        emit("  block");
        indent(2);
        emit("%s", filled(&directive_set.device, values));
        indent(-2);
        emit("  end block\nend subroutine");
        switch_output(before);
    }
    outer->chooses_gpu = true;
    return format("hpff_loc(%s)", name);
}

/* The options for OpenMP and OpenACC put local arrays of any size on the stack. */
static bool must_stay_static(const symbol *s)
{
    enum { MOST_BYTES = 1 << 16 };
    const unit *u = s->scope->unit;
    double bytes = type_text(s->type) ? s->type.kind : 64;
    int64_t lo = 0, hi = 0;

    if (u->pure || u->recursive || u->scope->all_saved || s->kind != VARIABLE || s->is_mapped ||
        s->shape != EXPLICIT_SHAPE || s->common || s->module || s->value ||
        s->type.class == CHARACTER ||
        has(s, IS_DUMMY | IS_RESULT | IS_SAVED | IS_EQUIVALENCED | IS_IN_DATA))
        return false;
    for (int d = 0; d < s->rank; d++) {
        if (!evaluate_bound(s, d, 0, &lo) || !evaluate_bound(s, d, 1, &hi))
            return false;
        bytes *= (double)hi - (double)lo + 1;
    }
    return bytes > MOST_BYTES;
}

void print_for_template(const unit *u)
{
    if (u->is_interface || (u->kind != PROGRAM && u->kind < SUBROUTINE))
        return;
    if (u->routine_mark)
        emit("%s", filled(&directive_set.routine, (list[PLACEHOLDERS]){{0}}));
    FOR_EACH(const symbol, s, u->scope->symbols)
        if (directive_set.options.count > 0 && must_stay_static(s))
            emit("save :: %s", s->name);
}
