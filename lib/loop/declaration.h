/* A loop's declarations, checked and normalised: which iterations any rank runs, and which cells
 * they touch. Nothing here communicates. */
#ifndef HPFI_LOOP_DECLARATION_H
#define HPFI_LOOP_DECLARATION_H

#include "loop/use.h"

typedef struct {
    hpfi_map *home;
    int ndims;
    int by_speed[HPF_MAX_DIMS];      /* the dimensions, fastest first */
    hpfi_span section[HPF_MAX_DIMS]; /* ascending */
    hpf_width expand[HPF_MAX_DIMS];
    bool unbound[HPF_MAX_DIMS], whole[HPF_MAX_DIMS], margin, takes_steps;
    int8_t order[HPF_MAX_DIMS];
    bool ordered, returns; /* it has an order; it has a `back` kernel too */
    unsigned carries;      /* a bit for each dimension in which subscripts make iterations meet */
    hpfi_colouring colouring;
    int uses;
    hpf_array *array[HPF_MAX_USES];
    hpfi_declared_use use[HPF_MAX_USES];
} hpfi_declaration;

/* The home of a loop that names none; NULL if it has no array either. */
const hpfi_map *hpfi_default_home(const hpf_loop *loop);

/* Add all that a loop's preparation depends on. The loop need not be valid. */
void hpfi_loop_add_to_key(const hpf_loop *loop, const hpfi_map *home, hpfi_key *key);

/* Free the declaration afterwards, even if this fails. */
hpf_status hpfi_declaration_init(hpfi_declaration *declaration, const hpf_loop *loop,
                                 const hpfi_map *home);
void hpfi_declaration_free(hpfi_declaration *declaration);

/* The GPU of its arrays, or NULL. */
static inline struct hpfi_device *hpfi_declaration_device(const hpfi_declaration *declaration)
{
    return declaration->uses > 0 && hpfi_array_on_device(declaration->array[0])
               ? declaration->array[0]->group->device
               : NULL;
}

/* Whether some iteration runs on more ranks than its owners. */
bool hpfi_declaration_expands(const hpfi_declaration *declaration);
/* Whether a use touches nothing but the iteration's own cell. */
bool hpfi_use_is_pointwise(const hpfi_declaration *declaration, int use);
/* Whether no earlier use names the same array. */
bool hpfi_use_is_first(const hpfi_declaration *declaration, int use);

/* A rank's share of the section, and that share expanded. Either may be empty. */
void hpfi_declaration_share(const hpfi_declaration *declaration, int rank, hpfi_cells *plain,
                            hpfi_cells *expanded);
/* Append a rank's iterations, as disjoint boxes of the home's cells. */
hpf_status hpfi_declaration_iterations(const hpfi_declaration *declaration, int rank,
                                       hpfi_vector *region);
/* Append the cells that a use touches on a rank. Where the array is not contiguous, they are all
 * that the rank owns. A use with a private buffer touches none. */
hpf_status hpfi_declaration_touched(const hpfi_declaration *declaration, int use, int rank,
                                    hpfi_vector *region);

/* The part of that which a halo update must bring. */
hpf_status hpfi_declaration_requested(const hpfi_declaration *declaration, int use, int rank,
                                      hpfi_vector *region);

/* Append the cells of a use's array that a box of iterations may touch, both in global indices.
 * Not for a use that is `anywhere`. */
hpf_status hpfi_use_cells(const hpfi_declaration *declaration, int use,
                          const hpfi_cells *iterations, hpfi_vector *region);
/* Whether one cell is among them. */
bool hpfi_use_touches(const hpfi_declaration *declaration, int use, const hpfi_cells *iterations,
                      const hpf_index cell[]);

/* Whether every use is `anywhere` or has plain offsets on the array's own storage, and the loop has
 * neither order nor colours. */
bool hpfi_declaration_is_plain(const hpfi_declaration *declaration);

/* Of the iterations and of one use's offsets. */
uint64_t hpfi_declaration_fingerprint(const hpfi_declaration *declaration, int use);

#endif
