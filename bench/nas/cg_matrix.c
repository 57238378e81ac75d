/* Laying out CG's matrix in strips and panels, and multiplying by it. */
#include "nas/cg_matrix.h"

#include "nas/cg_rows.h"
#include "nas/lanes.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_PANEL = 2400, /* its part of x stays in the first-level cache */
    AHEAD = 512 / LANES, /* the distance of prefetches, in entries of a slice */
    SLICES_PER_STRIP = CG_STRIP / LANES
};

typedef struct {
    hpf_index start, end; /* in `value` and `column` */
    uint8_t row[LANES];   /* within the strip */
} slice;

struct cg_matrix {
    hpf_index first, strips, panels, width;
    slice *slices; /* by panel, then by strip */
    lanes *value;
    uint16_t (*column)[LANES]; /* within the panel */
};

/* The entries of one row in one panel. */
typedef struct {
    const cg_entry *entry;
    int length, row;
} run;

static int longest_first(const void *a, const void *b)
{
    const run *x = a, *y = b;
    return x->length != y->length ? y->length - x->length : x->row - y->row;
}

static void find_runs(const cg_matrix *matrix, const cg_rows *rows, hpf_index panel,
                      hpf_index strip, run runs[CG_STRIP])
{
    for (int r = 0; r < CG_STRIP; r++) {
        const hpf_index *start = &rows->start[strip * CG_STRIP + r];
        const cg_entry *entry = rows->entry + start[0], *end = rows->entry + start[1];

        while (entry < end && entry->column < panel * matrix->width)
            entry++;
        runs[r] = (run){.entry = entry, .row = r};
        for (; entry < end && entry->column < (panel + 1) * matrix->width; entry++)
            runs[r].length++;
    }
    qsort(runs, CG_STRIP, sizeof *runs, longest_first);
}

static void store_slice(cg_matrix *matrix, slice *target, const run runs[LANES])
{
    for (int l = 0; l < LANES; l++) {
        target->row[l] = (uint8_t)runs[l].row;
        for (int e = 0; e < runs[l].length; e++) {
            const cg_entry *entry = &runs[l].entry[e];
            matrix->value[target->start + e][l] = entry->value;
            matrix->column[target->start + e][l] = (uint16_t)(entry->column % matrix->width);
        }
    }
}

/* Place the slices, and fill them if there is room yet. Returns their total length. */
static hpf_index lay_out(cg_matrix *matrix, const cg_rows *rows)
{
    slice *next = matrix->slices;
    hpf_index length = 0;
    run runs[CG_STRIP];

    for (hpf_index panel = 0; panel < matrix->panels; panel++)
        for (hpf_index strip = 0; strip < matrix->strips; strip++) {
            find_runs(matrix, rows, panel, strip, runs);
            for (int r = 0; r < CG_STRIP; r += LANES, next++) {
                next->start = length;
                next->end = length += runs[r].length;
                if (matrix->value)
                    store_slice(matrix, next, &runs[r]);
            }
        }
    return length;
}

cg_matrix *cg_matrix_create(const cg_class *problem, hpf_index first, hpf_index strips)
{
    cg_rows rows = cg_rows_create(problem, first * CG_STRIP, strips * CG_STRIP);
    cg_matrix *matrix = nas_allocate(1, sizeof *matrix);

    matrix->first = first;
    matrix->strips = strips;
    matrix->panels = (problem->order + WIDEST_PANEL - 1) / WIDEST_PANEL;
    matrix->width = (problem->order + matrix->panels - 1) / matrix->panels;
    matrix->slices =
        nas_allocate((size_t)(matrix->panels * strips * SLICES_PER_STRIP), sizeof(slice));
    const size_t length = (size_t)lay_out(matrix, &rows);
    matrix->value = nas_allocate(length, sizeof *matrix->value);
    matrix->column = nas_allocate(length, sizeof *matrix->column);
    lay_out(matrix, &rows);
    cg_rows_destroy(&rows);
    return matrix;
}

void cg_matrix_destroy(cg_matrix *matrix)
{
    free(matrix->slices);
    free(matrix->value);
    free(matrix->column);
    free(matrix);
}

HPF_FUNCTION void add_slice(const cg_matrix *matrix, const slice *rows, const double *x, double *y)
{
    lanes sum = {0};

    for (hpf_index e = rows->start; e < rows->end; e++) {
        const uint16_t *c = matrix->column[e];
        lanes_prefetch(&matrix->value[e], AHEAD * sizeof *matrix->value, 1);
        lanes_prefetch(c, AHEAD * sizeof *matrix->column, 1);
        sum += matrix->value[e] * lanes_gather(x, c);
    }
    for (int l = 0; l < LANES; l++)
        y[rows->row[l]] += sum[l];
}

void cg_matrix_multiply(const cg_matrix *matrix, hpf_index lo, hpf_index hi, const double *x,
                        double *y)
{
    memset(y, 0, (size_t)(hi - lo + 1) * CG_STRIP * sizeof *y);
    for (hpf_index panel = 0; panel < matrix->panels; panel++, x += matrix->width) {
        const slice *next =
            &matrix->slices[(panel * matrix->strips + lo - matrix->first) * SLICES_PER_STRIP];

        for (hpf_index strip = 0; strip <= hi - lo; strip++)
            for (int s = 0; s < SLICES_PER_STRIP; s++)
                add_slice(matrix, next++, x, y + strip * CG_STRIP);
    }
}
