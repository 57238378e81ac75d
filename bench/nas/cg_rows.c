/* Assembling rows of CG's matrix from its random vectors. */
#include "nas/cg_rows.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ENTRIES = 14 };
static const double kappa = 0.1;

typedef struct {
    int count;
    cg_entry entry[MOST_ENTRIES];
} sparse_vector;

/* The place of this position among the vector's entries, or their count. */
static int place_of(const sparse_vector *g, hpf_index position)
{
    int e = 0;

    while (e < g->count && g->entry[e].column != position)
        e++;
    return e;
}

/* How many numbers a vector takes is not known beforehand, so every rank draws them all. */
static sparse_vector *draw_vectors(const cg_class *problem)
{
    sparse_vector *vectors = nas_allocate((size_t)problem->order, sizeof *vectors);
    const double span = exp2(ceil(log2((double)problem->order)));
    uint64_t state = nas_jump(NAS_SEED, 1);

    for (hpf_index i = 0; i < problem->order; i++) {
        sparse_vector *g = &vectors[i];

        while (g->count < problem->entries) {
            const double value = nas_random(&state);
            const hpf_index position = (hpf_index)(span * nas_random(&state));
            if (position < problem->order && place_of(g, position) == g->count)
                g->entry[g->count++] = (cg_entry){position, value};
        }
        const int own = place_of(g, i);
        g->entry[own] = (cg_entry){i, 0.5};
        g->count += own == g->count;
    }
    return vectors;
}

/* Advance each row's cursor by its number of terms, and store them unless `terms` is NULL. */
static void list_terms(const cg_class *problem, const sparse_vector vectors[], hpf_index first,
                       hpf_index count, hpf_index cursor[], cg_entry terms[])
{
    for (hpf_index i = 0; i < problem->order; i++) {
        const sparse_vector *g = &vectors[i];
        const double weight = pow(kappa, (double)i / (double)problem->order);

        for (const cg_entry *a = g->entry; a < g->entry + g->count; a++) {
            const hpf_index row = a->column - first;
            if (row < 0 || row >= count)
                continue;
            for (const cg_entry *b = g->entry; b < g->entry + g->count; b++, cursor[row]++) {
                const double diagonal = a == b && a->column == i ? kappa - problem->shift : 0;
                if (terms)
                    terms[cursor[row]] =
                        (cg_entry){b->column, weight * a->value * b->value + diagonal};
            }
        }
    }
}

static int by_column(const void *a, const void *b)
{
    const cg_entry *x = a, *y = b;
    return (x->column > y->column) - (x->column < y->column);
}

/* Add up the terms that share a column. Those of row r end at `end[r]`. */
static void merge_terms(cg_rows *rows, hpf_index count, const hpf_index end[])
{
    hpf_index kept = 0, next = 0;

    for (hpf_index r = 0; r < count; r++) {
        qsort(rows->entry + next, (size_t)(end[r] - next), sizeof(cg_entry), by_column);
        for (; next < end[r]; next++)
            if (kept > rows->start[r] && rows->entry[kept - 1].column == rows->entry[next].column)
                rows->entry[kept - 1].value += rows->entry[next].value;
            else
                rows->entry[kept++] = rows->entry[next];
        rows->start[r + 1] = kept;
    }
}

cg_rows cg_rows_create(const cg_class *problem, hpf_index first, hpf_index count)
{
    sparse_vector *vectors = draw_vectors(problem);
    hpf_index *cursor = nas_allocate((size_t)count + 1, sizeof *cursor);

    list_terms(problem, vectors, first, count, cursor + 1, NULL);
    for (hpf_index r = 0; r < count; r++)
        cursor[r + 1] += cursor[r];
    cg_rows rows = {.start = nas_allocate((size_t)count + 1, sizeof(hpf_index)),
                    .entry = nas_allocate((size_t)cursor[count], sizeof(cg_entry))};
    list_terms(problem, vectors, first, count, cursor, rows.entry);
    merge_terms(&rows, count, cursor);
    free(cursor);
    free(vectors);
    return rows;
}

void cg_rows_destroy(cg_rows *rows)
{
    free(rows->start);
    free(rows->entry);
}
