/* A rank's shares of colocated operands, as one nest of loops, and the ways to walk it. */
#ifndef HPFI_OPS_ITERATOR_H
#define HPFI_OPS_ITERATOR_H

#include "ops/operand.h"

/* The second is a dot product's other factor, or a scan's segments. */
typedef enum { HPFI_SOURCE, HPFI_SECOND, HPFI_MASK, HPFI_TARGET, HPFI_ROLES } hpfi_role;

/* The least work, in elements, that is worth a thread; and the most shares of any work. */
enum { HPFI_SHARE_ELEMENTS = 1 << 15, HPFI_MOST_SHARES = 64 };

typedef struct {
    hpf_index count;
    ptrdiff_t step[HPFI_ROLES]; /* in bytes; 0 for an absent operand */
    int dim;
} hpfi_iterator_loop;

typedef struct {
    const hpfi_operand *source;
    char *at[HPFI_ROLES]; /* the first element; NULL for an absent or empty share */
    hpf_index elements;
    int loops;
    hpfi_iterator_loop
        loop[HPF_MAX_DIMS]; /* in the source's storage order, the same on all ranks */
} hpfi_iterator;

/* Elements along one dimension, by ascending position. */
typedef struct {
    char *at[HPFI_ROLES];
    hpfi_iterator_loop loop;
    hpf_index number;            /* of the first, in the walk's order */
    hpf_index nth[HPF_MAX_DIMS]; /* where that is in the source's shares, unless loops are merged */
    const hpfi_operand *source;
} hpfi_iterator_row;

static inline char *hpfi_iterator_row_at(const hpfi_iterator_row *row, hpfi_role role, hpf_index i)
{
    return row->at[role] ? row->at[role] + i * row->loop.step[role] : NULL;
}

/* Move it by so many trips of a loop. */
void hpfi_iterator_row_advance(hpfi_iterator_row *row, const hpfi_iterator_loop *loop,
                               hpf_index by);
/* `count` of its elements, from number `begin`. */
hpfi_iterator_row hpfi_iterator_row_slice(const hpfi_iterator_row *row, hpf_index begin,
                                          hpf_index count);
/* The number of its element `i` in the source's element order. Dimension `skipped`, unless it is
 * -1, is left out, which numbers the lines along it. */
hpf_index hpfi_iterator_row_number(const hpfi_iterator_row *row, hpf_index i, int skipped);

/* The operands are regular, and all but the source may be NULL or absent. */
void hpfi_iterator_make(const hpfi_operand *const operand[HPFI_ROLES], hpfi_iterator *iterator);
/* Let an absent role step through the numbers of the share's elements, in element order. */
void hpfi_iterator_number(hpfi_iterator *iterator, hpfi_role role);
/* Join loops that continue one another. */
void hpfi_iterator_merge(hpfi_iterator *iterator);
/* Take out a dimension's loop, which leaves an iterator of the lines along it. */
hpfi_iterator_loop hpfi_iterator_take(hpfi_iterator *iterator, int dim);

typedef void hpfi_iterator_row_visitor(const hpfi_iterator_row *row, void *argument);

/* Visit share number `share` of `shares` of the elements, in order. */
void hpfi_iterator_walk(const hpfi_iterator *iterator, int share, int shares,
                        hpfi_iterator_row_visitor *visit, void *argument);

/* Into how many shares to cut this many elements, whatever the threads. */
static inline int hpfi_shares_of(hpf_index elements)
{
    return (int)hpfi_max(hpfi_min(elements / HPFI_SHARE_ELEMENTS, HPFI_MOST_SHARES), 1);
}

/* Run `task` for each of `count` numbers, on threads if there are several. */
typedef void hpfi_thread_work(int number, void *argument);
void hpfi_run_thread_work(int count, hpfi_thread_work *task, void *argument);

/* Some lines along one dimension, or a piece of each. */
typedef struct {
    hpfi_iterator_row starts; /* the first element of each */
    hpfi_iterator_loop along;
    bool interleaved; /* the lines are closer in memory than the elements of one */
    /* They are many, and interleaved or short, so a visitor should advance them together. It is
     * the same for all blocks of a pass, so that the rounding does not depend on the threads. */
    bool together;
} hpfi_line_block;

/* Visit each line with its state, in an order that suits the cache; a line may come in parts. */
typedef void hpfi_line_visitor(void *state, const hpfi_iterator_row *line, const void *argument);
void hpfi_line_block_each(const hpfi_line_block *block, void *states, size_t state_size,
                          hpfi_line_visitor *visit, const void *argument);

/* A pass along all lines of an iterator. Each line is cut into `pieces`, which threads may take at
 * the same time. Each piece may have a state: those of the first piece of every line, and so on. */
typedef struct {
    hpfi_iterator lines;
    hpfi_iterator_loop along;
    int pieces;
    hpf_index short_line; /* the longest that counts as short */
    char *states;         /* may be NULL */
    size_t state_size;
    /* Called once for each piece that has elements, on a block that holds it. */
    void (*visit)(void *states, const hpfi_line_block *block, const void *argument);
    const void *argument;
} hpfi_line_pass;

/* The pieces that give `tasks` tasks work enough. */
int hpfi_line_pass_pieces(const hpfi_line_pass *pass, int tasks);
void hpfi_line_pass_run(const hpfi_line_pass *pass);

#endif
