/* What the parts of the rewriting share. */
#ifndef FC_NORMALIZE_INTERNAL_H
#define FC_NORMALIZE_INTERNAL_H

#include "fc/codes.h"
#include "normalize/normalize.h"

typedef struct {
    int rank;
    expression *extent[MOST_RANK];
} array_shape;

/* Take out of an array expression whatever cannot be evaluated element by element. */
expression *make_elemental(rewriting *r, expression *e);
/* These take what make_elemental() gives. Positions count from 1. */
array_shape shape_of(const expression *e);
expression *element_at(expression *e, expression *const positions[]);
/* New indices, one for each dimension. */
void new_positions(const rewriting *r, int rank, expression *positions[]);
/* Loops over all positions, around a statement. */
statement *nest_around(statement *body, const array_shape *shape, expression *const positions[]);

/* A mapped temporary, freed afterwards. If `like` has its shape, it lies with the arrays in that.
 */
expression *mapped_temporary(rewriting *r, data_type type, const array_shape *shape,
                             const expression *like);
void add_operand(rewriting *r, const expression *section);
void add_operation(rewriting *r, hpff_operation code, const list *arguments);
/* For such names as "sum" and "maxval_prefix"; booleans get the logical operations. */
hpf_op op_named(const char *name);

static const data_type mask_type = {LOGICAL, 1, NULL};

#endif
