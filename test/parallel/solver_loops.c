/* The loops of solver.h: drawing them, their kernels, and their model. */
#include "hpfrt/kernel.h"
#include "parallel/solver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- One iteration, on the library's fields or else on the model. */

typedef struct {
    const solver_loop *l;
    const hpf_field *field;
    uint64_t *scratch; /* the model's */
    bool back;
} target;

static hpf_index first_cell(const solver_subscript *at, const hpf_index index[])
{
    const hpf_index sum = at->shift + (at->index < 0 ? 0 : at->scale * index[at->index]);
    return sum / at->divisor - (sum % at->divisor < 0);
}

static void cells_of(const solver_loop *l, int use, int term, const hpf_index index[],
                     hpf_range cells[])
{
    for (int d = 0; d < l->solver->array[l->use[use].array].ndims; d++) {
        const solver_subscript *at = &l->use[use].term[term][d];
        cells[d] = (hpf_range){first_cell(at, index), first_cell(at, index) + at->count - 1, 1};
    }
}

static uint64_t load(const target *t, int use, const hpf_index cell[])
{
    const solver *s = t->l->solver;
    solver_array a = {0};

    if (t->field) {
        const uint64_t *element = solver_element(&t->field[use], cell);
        return element[0] + 3 * (element[s->words - 1] - element[0]);
    }
    if (use == 0 || use != t->l->scratch)
        return solver_value(&s->array[t->l->use[use].array], t->l->use[use].wraps, cell);
    a = s->array[SOLVER_SCRATCH];
    a.value = t->scratch;
    return solver_value(&a, false, cell);
}

static void store(const target *t, int use, const hpf_index index[], uint64_t hash)
{
    const solver_array *a = &t->l->solver->array[t->l->use[use].array];
    hpf_range cells[SOLVER_RANK];
    hpf_index cell[SOLVER_RANK];

    cells_of(t->l, use, 0, index, cells);
    FOR_EACH_INDEX(a->ndims, cells, cell) {
        hash = solver_mix(hash, (uint64_t)use);
        if (t->field) {
            uint64_t *element = solver_element(&t->field[use], cell);
            element[0] = element[t->l->solver->words - 1] = hash;
        } else {
            uint64_t *values = use ? t->scratch : a->value;
            if (!values)
                abort();
            values[element_number(a->ndims, a->bounds, cell)] = hash;
        }
    }
}

/* Returns its term of the sum. */
static double iterate(const target *t, hpf_index i, hpf_index j, hpf_index k)
{
    const solver_loop *l = t->l;
    const hpf_index index[] = {i, j, k};
    uint64_t hash = solver_mix(l->salt + t->back, (uint64_t)(i + 100 * j + 10000 * k));
    hpf_range cells[SOLVER_RANK];
    hpf_index cell[SOLVER_RANK];

    for (int u = l->loop.use[0].access == HPF_WRITE; u < l->uses; u++)
        for (int term = 0; term < l->use[u].terms; term++) {
            if (u > 0 && u == l->scratch && !t->back && !l->use[u].earlier[term])
                continue;
            cells_of(l, u, term, index, cells);
            FOR_EACH_INDEX(l->solver->array[l->use[u].array].ndims, cells, cell)
                hash = solver_mix(hash, load(t, u, cell));
        }
    store(t, 0, index, hash);
    if (l->scratch)
        store(t, l->scratch, index, hash);
    return (double)(hash % 1000);
}

/* ---- Nests. */

static int colour_of(const solver_loop *l, const hpf_index index[])
{
    hpf_index sum = 0;

    for (int d = 0; d < l->solver->ndims; d++)
        sum += l->weight[d] * index[d];
    return (int)((sum % l->colours + l->colours) % l->colours);
}

typedef struct {
    const target *t;
    const hpf_range *box;
    int dim[SOLVER_DIMS], colour; /* the outermost first */
    hpf_index index[SOLVER_DIMS];
} nest;

static double run_nest(nest *n, int level)
{
    const solver_loop *l = n->t->l;
    double sum = 0;

    if (level == l->solver->ndims)
        return n->colour < 0 || colour_of(l, n->index) == n->colour
                   ? iterate(n->t, n->index[0], n->index[1], n->index[2])
                   : 0;
    const int d = n->dim[level];
    const hpf_range range = n->box[d];
    const bool down = l->loop.order[d] == (n->t->back ? HPF_ASCENDING : HPF_DESCENDING);
    for (hpf_index step = 0; step <= range.hi - range.lo; step += range.step) {
        n->index[d] = down ? range.hi - step : range.lo + step;
        sum += run_nest(n, level + 1);
    }
    return sum;
}

/* The model takes the ordered dimensions outermost, and a kernel keeps to the storage order. */
static double run_box(const target *t, const hpf_range box[], int colour)
{
    const solver *s = t->l->solver;
    nest n = {.t = t, .box = box, .colour = colour};
    int level = 0;

    for (int pass = 0; pass < 2; pass++)
        for (int position = 0; position < s->ndims; position++) {
            const int d = s->order == HPF_FIRST_FASTEST ? s->ndims - 1 - position : position;
            if (pass == (!t->field && !t->l->loop.order[d]))
                n.dim[level++] = d;
        }
    return run_nest(&n, 0);
}

void solver_loop_model(solver_loop *l)
{
    solver *s = l->solver;
    const solver_array *scratch = &s->array[SOLVER_SCRATCH];
    target t = {.l = l,
                .scratch = calloc((size_t)element_count(scratch->ndims, scratch->bounds),
                                  sizeof(uint64_t))};

    l->model_sum = 0;
    for (int colour = 0; colour < (l->colours ? l->colours : 1); colour++) {
        if (l->only >= 0 && colour != l->only)
            continue;
        for (int a = 0; a < SOLVER_ARRAYS; a++)
            solver_freeze(&s->array[a]);
        l->model_sum += run_box(&t, l->section, l->colours ? colour : -1);
    }
    t.back = true;
    if (l->loop.back)
        l->model_sum += run_box(&t, l->section, -1);
    free(t.scratch);
}

static void with_own_loops(const hpf_box *box, bool back)
{
    const target t = {box->argument, box->field, NULL, back};
    hpf_range ranges[SOLVER_DIMS];

    for (int d = 0; d < box->ndims; d++)
        ranges[d] = (hpf_range){box->lo[d], box->hi[d], 1};
    run_box(&t, ranges, -1);
}

static void with_for(const hpf_box *box, bool back)
{
    const target t = {box->argument, box->field, NULL, back};

    if (box->ndims == 1)
        HPF_FOR(box, (i), { iterate(&t, i, 0, 0); });
    else if (box->ndims == 2)
        HPF_FOR(box, (i, j), { iterate(&t, i, j, 0); });
    else
        HPF_FOR(box, (i, j, k), { iterate(&t, i, j, k); });
}

static void with_for_ordered(const hpf_box *box, bool back)
{
    const target t = {box->argument, box->field, NULL, back};

    if (box->ndims == 1)
        HPF_FOR_ORDERED(box, (i), { iterate(&t, i, 0, 0); });
    else if (box->ndims == 2)
        HPF_FOR_ORDERED(box, (i, j), { iterate(&t, i, j, 0); });
    else
        HPF_FOR_ORDERED(box, (i, j, k), { iterate(&t, i, j, k); });
}

static void with_for_reduce(const hpf_box *box, bool back)
{
    const target t = {box->argument, box->field, NULL, back};

    if (box->ndims == 1)
        HPF_FOR_REDUCE(box, (i), ((SUM, double, sum)), { sum += iterate(&t, i, 0, 0); });
    else if (box->ndims == 2)
        HPF_FOR_REDUCE(box, (i, j), ((SUM, double, sum)), { sum += iterate(&t, i, j, 0); });
    else
        HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, sum)), { sum += iterate(&t, i, j, k); });
}

#define BOTH_WAYS(name)                                                                            \
    static void name##_forward(const hpf_box *box)                                                 \
    {                                                                                              \
        name(box, false);                                                                          \
    }                                                                                              \
    static void name##_back(const hpf_box *box)                                                    \
    {                                                                                              \
        name(box, true);                                                                           \
    }
BOTH_WAYS(with_own_loops)
BOTH_WAYS(with_for)
BOTH_WAYS(with_for_ordered)
BOTH_WAYS(with_for_reduce)

/* ---- Drawing. */

/* The sign of an offset in the slowest ordered dimension in which it is not 0. */
static hpf_index sign_in_order(const solver_loop *l, const hpf_index offset[])
{
    const solver *s = l->solver;

    for (int position = 0; position < s->ndims; position++) {
        const int d = s->order == HPF_FIRST_FASTEST ? s->ndims - 1 - position : position;
        if (l->loop.order[d] * offset[d] != 0)
            return l->loop.order[d] * offset[d];
    }
    return 0;
}

/* Make the offset one at which the loop may read an array that it stores to. */
static void make_legal(const solver_loop *l, const solver_array *a, bool monotone,
                       hpf_index offset[], generator *random)
{
    const hpf_index sign = draw(random, 0, 1) ? 1 : -1;

    for (int d = 0; d < a->ndims; d++) {
        const int along = a->follows[d];
        if (along < 0)
            continue;
        const hpf_index extent = a->bounds[d].hi - a->bounds[d].lo + 1;
        if (l->colours && a->rule[d][0][0] == HPF_PERIODIC &&
            extent * l->weight[along] % l->colours)
            offset[along] = 0;
        if (!l->colours && monotone)
            offset[along] = sign * l->loop.order[along] * llabs(offset[along]);
    }
    if (l->colours ? colour_of(l, offset) == 0 : sign_in_order(l, offset) == 0)
        memset(offset, 0, SOLVER_DIMS * sizeof *offset);
}

static void draw_offsets(solver_loop *l, solver_use *use, bool stored, generator *random)
{
    const solver *s = l->solver;
    const solver_array *a = &s->array[use->array];
    const bool monotone = draw(random, 0, 2) > 0;

    for (int t = 0; t < use->terms; t++) {
        const bool own = stored && t == 0;
        hpf_index offset[SOLVER_DIMS] = {0};
        for (int d = 0; d < s->ndims && !own; d++)
            if (s->shadowed[d] && draw(random, 0, 3) > 0)
                offset[d] = draw(random, -SOLVER_REACH, SOLVER_REACH);
        if (stored)
            make_legal(l, a, monotone, offset, random);
        use->earlier[t] = sign_in_order(l, offset) < 0;
        for (int d = 0; d < a->ndims; d++) {
            const int along = a->follows[d];
            solver_subscript *at = &use->term[t][d];
            *at = (solver_subscript){along, 1, along < 0 ? 1 : offset[along], 1, 1};
            if (along < 0 && own)
                at->count = a->bounds[d].hi;
            else if (along < 0)
                at->shift = draw(random, 1, a->bounds[d].hi);
            else if (!stored && s->shadowed[along] && offset[along] < SOLVER_REACH)
                at->count = draw(random, 1, 2);
        }
    }
}

/* They wrap if they would leave the bounds. */
static void draw_subscripts(solver_loop *l, solver_use *use, generator *random)
{
    static const hpf_index scales[] = {1, 1, 2, -1, 3, -2};
    const solver *s = l->solver;
    const solver_array *a = &s->array[use->array];

    for (int t = 0; t < use->terms; t++)
        for (int d = 0; d < a->ndims; d++) {
            solver_subscript *at = &use->term[t][d];
            hpf_index least[SOLVER_DIMS] = {0}, most[SOLVER_DIMS] = {0};
            *at = (solver_subscript){.index = (int)draw(random, -1, s->ndims - 1)};
            at->scale = scales[draw(random, 0, COUNT_OF(scales) - 1)];
            at->divisor = draw(random, 0, 1) ? 1 : draw(random, 2, 5);
            at->count = draw(random, 1, 2);
            for (int e = 0; e < s->ndims; e++) {
                least[e] = at->scale > 0 ? l->section[e].lo : l->section[e].hi;
                most[e] = at->scale > 0 ? l->section[e].hi : l->section[e].lo;
            }
            at->shift =
                (a->bounds[d].lo - first_cell(at, least)) * at->divisor + draw(random, 0, 2);
            use->wraps |= first_cell(at, most) + at->count - 1 > a->bounds[d].hi;
        }
}

static char *write_end(char *text, const solver_subscript *at, hpf_index more)
{
    if (at->index < 0)
        return text + sprintf(text, "%" PRId64, first_cell(at, NULL) + more);
    return text + sprintf(text, "(%" PRId64 "*%c%+" PRId64 ")/%" PRId64 "+%" PRId64, at->scale,
                          'i' + at->index, at->shift, at->divisor, more);
}

static void add_use(solver_loop *l, hpf_access access)
{
    solver_use *use = &l->use[l->uses];
    const solver_array *a = &l->solver->array[use->array];
    char *text = use->text + sprintf(use->text, use->wraps ? "wrap " : " ");

    for (int t = 0; t < use->terms; t++)
        for (int d = 0; d < a->ndims; d++) {
            const solver_subscript *at = &use->term[t][d];
            text = write_end(text + sprintf(text, d == 0 ? "[" : ","), at, 0);
            if (at->count > 1)
                text = write_end(text + sprintf(text, ":"), at, at->count - 1);
            text += sprintf(text, d + 1 < a->ndims ? " " : "]");
        }
    l->loop.use[l->uses++] = (hpf_use){.array = a->array, .access = access, .offsets = use->text};
}

static void draw_section(solver_loop *l, generator *random)
{
    for (int d = 0; d < l->solver->ndims; d++) {
        const hpf_bounds bounds = l->solver->layout.bounds[d];
        hpf_range *range = &l->section[d];
        *range = (hpf_range){bounds.lo, bounds.hi, draw(random, 0, 7) ? 1 : draw(random, 2, 3)};
        if (draw(random, 0, 2) == 0) {
            range->lo += draw(random, 0, (bounds.hi - bounds.lo) / 3);
            range->hi -= draw(random, 0, (bounds.hi - bounds.lo) / 3);
        }
        range->hi -= (range->hi - range->lo) % range->step;
    }
}

static void draw_colours(solver_loop *l, generator *random)
{
    char *text = l->colouring + sprintf(l->colouring, "mod(0");

    l->colours = (int)draw(random, 2, 4);
    for (int d = 0; d < l->solver->ndims; d++) {
        l->weight[d] = l->solver->shadowed[d] ? (int)draw(random, 0, 3) : 0;
        text += sprintf(text, " + %d*%c", l->weight[d], 'i' + d);
    }
    text += sprintf(text, ", %d)", l->colours);
    if (draw(random, 0, 3) == 0)
        sprintf(text, " = %d", l->only = (int)draw(random, 0, l->colours - 1));
    l->loop.colours = l->colouring;
}

static bool draw_order(solver_loop *l, generator *random)
{
    bool ordered = false;

    for (int d = 0; d < l->solver->ndims; d++)
        if (l->solver->shadowed[d] && draw(random, 0, 2) > 0) {
            l->loop.order[d] = draw(random, 0, 1) ? HPF_ASCENDING : HPF_DESCENDING;
            ordered = true;
        }
    return ordered;
}

static void draw_kernels(solver_loop *l, bool ordered, generator *random)
{
    static const hpf_kernel kernels[][2] = {{with_own_loops_forward, with_own_loops_back},
                                            {with_for_forward, with_for_back},
                                            {with_for_ordered_forward, with_for_ordered_back},
                                            {with_for_reduce_forward, with_for_reduce_back}};
    const int kind = l->solver->order == HPF_FIRST_FASTEST ? (int)draw(random, 0, 3) : 0;

    l->loop.kernel = kernels[kind][0];
    if (ordered && draw(random, 0, 1))
        l->loop.back = kernels[kind][1];
    if (l->loop.kernel != with_for_reduce_forward)
        return;
    l->loop.reduction[0] = (hpf_scalars){.data = &l->sum, .type = HPF_DOUBLE, .op = HPF_SUM};
    l->loop.reproducible = draw(random, 0, 1);
}

static void draw_read(solver_loop *l, generator *random)
{
    solver_use *use = &l->use[l->uses];

    use->terms = (int)draw(random, 1, 3);
    use->array = draw(random, 0, 1) ? (l->use[0].array + 1) % SOLVER_GRIDS
                                    : (int)draw(random, SOLVER_SCRATCH + 1, SOLVER_ARRAYS - 1);
    if (use->array < SOLVER_GRIDS && draw(random, 0, 3) > 0) {
        use->wraps = draw(random, 0, 2) == 0;
        draw_offsets(l, use, false, random);
    } else {
        draw_subscripts(l, use, random);
    }
    add_use(l, HPF_READ);
}

void solver_loop_draw(solver_loop *l, solver *s, generator *random)
{
    const int64_t kind = draw(random, 0, 4);
    bool ordered = false, contiguous = true;

    *l = (solver_loop){.solver = s, .only = -1, .salt = (uint64_t)draw(random, 0, 1 << 30)};
    l->loop = (hpf_loop){.argument = l, .home = s->home, .section = l->section};
    draw_section(l, random);
    if (kind == 1)
        draw_colours(l, random);
    else if (kind > 2)
        ordered = draw_order(l, random);
    draw_kernels(l, ordered, random);

    l->use[0].array = (int)draw(random, 0, SOLVER_GRIDS - 1);
    l->use[0].terms = ordered || l->colours ? (int)draw(random, 2, SOLVER_TERMS) : 1;
    draw_offsets(l, &l->use[0], true, random);
    add_use(l, l->use[0].terms == 1 && draw(random, 0, 1) ? HPF_WRITE : HPF_UPDATE);
    for (int d = 0; d < s->ndims; d++)
        contiguous &= s->shadowed[d];
    if (ordered && contiguous && draw(random, 0, 1)) {
        l->scratch = l->uses;
        l->use[l->scratch] = (solver_use){.array = SOLVER_SCRATCH, .terms = 3};
        draw_offsets(l, &l->use[l->scratch], true, random);
        add_use(l, HPF_SCRATCH);
    }
    for (int64_t reads = draw(random, !ordered, 2); reads > 0; reads--)
        draw_read(l, random);
}

const char *solver_loop_describe(const solver_loop *l)
{
    static char text[4096];
    char *end = text + sprintf(text, "%s%s", l->colouring, l->loop.back ? " and back" : "");

    for (int d = 0; d < l->solver->ndims; d++)
        end += sprintf(end, " %" PRId64 ":%" PRId64 ":%" PRId64 " order %d;", l->section[d].lo,
                       l->section[d].hi, l->section[d].step, l->loop.order[d]);
    for (int u = 0; u < l->uses; u++)
        end += sprintf(end, " array %d access %d %s;", l->use[u].array, (int)l->loop.use[u].access,
                       l->use[u].text);
    return text;
}
