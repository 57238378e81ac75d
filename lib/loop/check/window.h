/* The cells of an array around some samples, which are compared before and after each. */
#ifndef HPFI_LOOP_CHECK_WINDOW_H
#define HPFI_LOOP_CHECK_WINDOW_H

#include "loop/check/subjects.h"

/* What a sample may do with a cell. Each includes those before. */
typedef enum { HPFI_UNDECLARED, HPFI_READABLE, HPFI_STORABLE, HPFI_ITS_OWN } hpfi_permission;

/* Empty when zeroed. All its arrays have an entry for each cell, the first dimension fastest. */
typedef struct {
    hpfi_cells cells;
    int ndims;
    size_t count, size;
    char **address;
    char *original; /* before the first sample */
    char *before;   /* before this one */
    char *given;    /* that, with the poison; a log keeps it up to date */
    uint8_t *permission;
    uint8_t *read_along; /* 1 + a dimension along which another iteration has read the cell */
} hpfi_window;

/* Around the first few iterations of a box, or the last few. Without memory it stays empty. */
void hpfi_window_open(hpfi_window *window, const hpfi_subjects *subjects, int subject,
                      const hpfi_cells *iterations, bool at_end);
void hpfi_window_close(hpfi_window *window);

/* Set `before`, `given` and `permission` for a sample. */
void hpfi_window_begin(hpfi_window *window, const hpfi_subjects *subjects, int subject,
                       const hpfi_cells *sample);

/* The number of a cell, or -1 if it is outside. */
ptrdiff_t hpfi_window_find(const hpfi_window *window, const hpf_index cell[]);

/* Whether a cell differs from its entry in one of the window's copies. */
bool hpfi_window_differs(const hpfi_window *window, size_t n, const char *copy);

#endif
