/* Random loops with subscripts, components, wraps, colours and orders, beside a serial model that
 * shares no code with the library. Every store is a hash of all that its iteration reads, so any
 * wrong input or order shows. */
#ifndef TEST_PARALLEL_SOLVER_H
#define TEST_PARALLEL_SOLVER_H

#include "parallel/scene.h"

enum { SOLVER_DIMS = 3, SOLVER_RANK = 4, SOLVER_COMPONENTS = 3, SOLVER_REACH = 2 };
/* The arrays: some that are aligned with the home, one more for scratch, and some mapped freely. */
enum { SOLVER_GRIDS = 2, SOLVER_SCRATCH = SOLVER_GRIDS, SOLVER_ARRAYS = SOLVER_SCRATCH + 3 };
enum { SOLVER_USES = 4, SOLVER_TERMS = 4 };

typedef struct {
    hpf_array *array;
    int ndims, component_dim; /* or -1 */
    int follows[SOLVER_RANK]; /* of an aligned array: the home's dimension, or -1 */
    hpf_bounds bounds[SOLVER_RANK];
    hpf_boundary_kind rule[SOLVER_RANK][2][SOLVER_COMPONENTS];
    uint64_t constant[SOLVER_RANK][2][SOLVER_COMPONENTS];
    uint64_t *value, *before; /* in element order; `before` is what boundary cells are taken from */
} solver_array;

typedef struct {
    int ndims;
    size_t words; /* of an element, whose first and last hold its value */
    hpf_order order;
    random_map layout;
    hpf_map *home;
    bool shadowed[SOLVER_DIMS];
    solver_array array[SOLVER_ARRAYS];
} solver;

/* The cells from floor((scale * index + shift) / divisor) on; `index` is -1 for a constant. */
typedef struct {
    int index;
    hpf_index scale, shift, divisor, count;
} solver_subscript;

typedef struct {
    int array, terms;
    bool wraps;
    solver_subscript term[SOLVER_TERMS][SOLVER_RANK];
    bool earlier[SOLVER_TERMS]; /* of scratch: the first kernel has stored these cells */
    char text[512];
} solver_use;

/* Use 0 is stored to, and its first term is the iteration's own cells. So is that of scratch. */
typedef struct {
    solver *solver;
    int uses, scratch; /* the use, or 0 */
    solver_use use[SOLVER_USES];
    hpf_range section[SOLVER_DIMS];
    int colours, weight[SOLVER_DIMS], only; /* `only` is a colour, or -1 */
    char colouring[64];
    uint64_t salt;
    double sum, model_sum;
    hpf_loop loop;
} solver_loop;

/* All are collective but solver_loop_model(). */
void solver_open(solver *s, generator *random);
void solver_close(solver *s);
/* Store new values to an array. */
void solver_scribble(solver *s, int array, uint64_t salt);
/* Move the home and the aligned arrays to another distribution, if they can be. */
void solver_remap(solver *s, generator *random);
/* Whether this rank's elements are the model's. */
bool solver_matches(const solver *s);

uint64_t solver_mix(uint64_t hash, uint64_t value);
uint64_t *solver_element(const hpf_field *field, const hpf_index index[]);
/* The model's value of any cell. */
uint64_t solver_value(const solver_array *a, bool wraps, const hpf_index index[]);
/* Take the boundary cells from the elements as they are now. */
void solver_freeze(solver_array *a);

/* The loop must not move afterwards. */
void solver_loop_draw(solver_loop *l, solver *s, generator *random);
void solver_loop_model(solver_loop *l);
/* For a failure's message. It lasts until the next call. */
const char *solver_loop_describe(const solver_loop *l);

#endif
