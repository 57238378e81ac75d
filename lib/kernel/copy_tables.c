/* Loops that come with tables: find what is regular in them, and store the rest compactly. */
#include "base/arith.h"
#include "kernel/copy_loops.h"

enum {
    /* Below this mean length, a list of single trips beats the branches that runs need. */
    SHORT_RUN = 8,
    /* Shares are made of whole runs, so long ones are cut into about this many. */
    RUN_CUTS = 64,
    SHORTEST_CUT = 64
};

/* Reads a table as runs of the greatest length, joining those that continue one another. */
typedef struct {
    const hpfi_copy_loop *loop;
    ptrdiff_t to_step, from_step;
    hpf_index next, trip;
} run_reader;

typedef struct {
    hpf_index runs; /* or more than that, once it is clear that they are short */
    hpfi_copy_loops_run first;
    ptrdiff_t to_gap, from_gap; /* between the first two runs */
    bool regular;               /* all runs have that gap and one length */
} table_survey;

static ptrdiff_t step_in_run(const hpfi_copy_loop *loop, const hpfi_copy_side *side)
{
    return side->starts && !loop->lengths ? side->unit : side->step;
}

static run_reader start_reading(const hpfi_copy_loop *loop)
{
    return (run_reader){loop, step_in_run(loop, &loop->to), step_in_run(loop, &loop->from), 0, 0};
}

static inline ptrdiff_t next_start(const run_reader *reader, const hpfi_copy_side *side)
{
    return side->starts ? side->starts[reader->next] * side->unit : reader->trip * side->step;
}

static inline bool read_run(run_reader *reader, hpfi_copy_loops_run *run)
{
    const hpfi_copy_loop *loop = reader->loop;

    *run = (hpfi_copy_loops_run){0};
    for (; reader->next < loop->runs; reader->next++) {
        const hpf_index length = loop->lengths ? loop->lengths[reader->next] : 1;
        const ptrdiff_t to = next_start(reader, &loop->to), from = next_start(reader, &loop->from);
        if (run->length == 0)
            *run = (hpfi_copy_loops_run){to, from, 0};
        else if (to != run->to + run->length * reader->to_step ||
                 from != run->from + run->length * reader->from_step)
            break;
        run->length += length;
        reader->trip += length;
    }
    return run->length > 0;
}

static table_survey survey_table(const hpfi_copy_loop *loop)
{
    run_reader reader = start_reading(loop);
    table_survey survey = {.regular = true};

    for (hpfi_copy_loops_run run, last = {0}; read_run(&reader, &run); last = run, survey.runs++) {
        if (survey.runs == 0) {
            survey.first = run;
            continue;
        }
        if (!survey.regular && survey.runs > loop->count / SHORT_RUN)
            return (table_survey){.runs = loop->runs};
        if (survey.runs == 1) {
            survey.to_gap = run.to - last.to;
            survey.from_gap = run.from - last.from;
        }
        survey.regular = survey.regular && run.length == last.length &&
                         run.to - last.to == survey.to_gap &&
                         run.from - last.from == survey.from_gap;
    }
    return survey;
}

static void *new_table(hpfi_vector *tables, hpf_index count, size_t size)
{
    void *table = hpfi_buffer_alloc((size_t)count * size);
    if (table && HPFI_PUSH(tables, &table) != HPF_SUCCESS) {
        free(table);
        return NULL;
    }
    return table;
}

static hpf_status make_runs(const hpfi_copy_loop *given, hpf_index runs, hpfi_vector *tables,
                            hpfi_copy_loops_loop *loop)
{
    const hpf_index longest = hpfi_max(SHORTEST_CUT, hpfi_round_up(given->count / RUN_CUTS, 16));
    hpfi_copy_loops_run *table = new_table(tables, runs + given->count / longest, sizeof *table);
    run_reader reader = start_reading(given);
    hpf_index count = 0;

    if (!table)
        return HPF_ERR_NOMEM;
    for (hpfi_copy_loops_run run; read_run(&reader, &run);)
        for (hpf_index done = 0; done < run.length; done += longest)
            table[count++] = (hpfi_copy_loops_run){run.to + done * reader.to_step,
                                                   run.from + done * reader.from_step,
                                                   hpfi_min(longest, run.length - done)};
    *loop = (hpfi_copy_loops_loop){
        HPFI_LOOP_RUNS, count, {reader.to_step, NULL}, {reader.from_step, NULL}, table};
    return HPF_SUCCESS;
}

/* The bytes in which a list counts: the most that divides every offset. */
static ptrdiff_t list_unit(const hpfi_copy_loop *loop, const hpfi_copy_side *side)
{
    return hpfi_max(1, hpfi_gcd(side->unit, step_in_run(loop, side)));
}

static bool fits_list(const hpfi_copy_loop *loop, const hpfi_copy_side *side)
{
    const ptrdiff_t unit = list_unit(loop, side);
    const hpf_index scale = side->unit / unit, step = step_in_run(loop, side) / unit;

    for (hpf_index r = 0; side->starts && r < loop->runs; r++) {
        const hpf_index length = loop->lengths ? loop->lengths[r] : 1;
        if (hpfi_abs(side->starts[r] * scale) + hpfi_abs(length * step) > INT32_MAX)
            return false;
    }
    return true;
}

static hpf_status make_list(const hpfi_copy_loop *loop, const hpfi_copy_side *side,
                            hpfi_vector *tables, hpfi_copy_loops_side *made)
{
    const ptrdiff_t unit = list_unit(loop, side);
    const hpf_index scale = side->unit / unit, step = step_in_run(loop, side) / unit;

    *made = (hpfi_copy_loops_side){side->step, NULL};
    if (!side->starts)
        return HPF_SUCCESS;
    int32_t *list = new_table(tables, loop->count, sizeof *list);
    if (!list)
        return HPF_ERR_NOMEM;
    *made = (hpfi_copy_loops_side){unit, list};
    for (hpf_index r = 0; r < loop->runs; r++)
        for (hpf_index i = 0; i < (loop->lengths ? loop->lengths[r] : 1); i++)
            *list++ = (int32_t)(side->starts[r] * scale + i * step);
    return HPF_SUCCESS;
}

hpf_status hpfi_copy_loops_add_table(hpfi_copy_loops *nest, const hpfi_copy_loop *given,
                                     hpfi_vector *tables)
{
    const table_survey survey = survey_table(given);
    hpfi_copy_loops_loop *loop = &nest->loop[nest->loops++];

    if (survey.regular) {
        const run_reader reader = start_reading(given);
        nest->to_offset += survey.first.to;
        nest->from_offset += survey.first.from;
        *loop = (hpfi_copy_loops_loop){
            .count = survey.first.length, .to.step = reader.to_step, .from.step = reader.from_step};
        nest->loop[nest->loops++] = (hpfi_copy_loops_loop){
            .count = survey.runs, .to.step = survey.to_gap, .from.step = survey.from_gap};
        return HPF_SUCCESS;
    }
    if (given->count / survey.runs >= SHORT_RUN || !fits_list(given, &given->to) ||
        !fits_list(given, &given->from))
        return make_runs(given, survey.runs, tables, loop);
    *loop = (hpfi_copy_loops_loop){.kind = HPFI_LOOP_LIST, .count = given->count};
    HPFI_PASS(make_list(given, &given->to, tables, &loop->to));
    return make_list(given, &given->from, tables, &loop->from);
}
