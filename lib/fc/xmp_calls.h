/* The calls that XcalableMP's directives become; xmp_calls.f90 declares them for Fortran. They are
 * local unless they say otherwise, and end the job on an error. `where` is a file and line.
 *
 * A node is a rank. Each keeps its part of an array, with the declared shadow, as a Fortran array.
 * That has the global indices, except in a cyclic dimension. */
#ifndef HPFF_XMP_CALLS_H
#define HPFF_XMP_CALLS_H

#include "fc/calls.h"
#include "fc/xmp_codes.h"

/* ---- Node arrays and sets of nodes. Both last as long as the job. */

/* The last extent is INT64_MAX for `*`. `of` is a node array, with `count` subscripts, or a code.
 */
HPF_API hpff_key hpff_nodes(const char *where, int ndims, const hpf_index extents[], hpff_key of,
                            int count, const hpf_index subscripts[]);
HPF_API hpff_key hpff_nodes_in(const char *where, hpff_key nodes, int count,
                               const hpf_index subscripts[]);
/* The nodes that own a section of a template, and whether this is one. */
HPF_API hpff_key hpff_owners_of(const char *where, hpff_key key, const hpf_index subscripts[]);
HPF_API bool hpff_owns(const char *where, hpff_key key, const hpf_index subscripts[]);
/* Those of a set that are executing, in its order. */
HPF_API hpff_key hpff_executing_among(hpff_key set);

/* If this node is in the set, that becomes the executing one until hpff_end_task(). */
HPF_API bool hpff_begin_task(hpff_key set);
/* The same, in place of the task that was begun last. */
HPF_API bool hpff_next_task(hpff_key set);
HPF_API void hpff_end_task(void);

/* ---- Templates and arrays. */

/* After hpff_distribute(). With `nodes` 0, those that it had. */
HPF_API void hpff_onto(const char *where, hpff_key key, hpff_key nodes, bool is_fixed);
/* Begin TEMPLATE_FIX, with `count` bounds: none, or as for hpff_template(). */
HPF_API void hpff_fix(const char *where, hpff_key key, int count, const hpf_index bounds[]);
/* A dummy argument, for hpff_align() and then hpff_hold(). */
HPF_API hpff_key hpff_node_dummy(const char *name, int type_class, const CFI_cdesc_t *array,
                                 const hpf_index lower[]);
/* Give an array that is aligned with a template its part, with two widths for each dimension.
 * Returns its key, which for a dummy argument may now be the actual one's. */
HPF_API hpff_key hpff_hold(const char *where, hpff_key key, hpff_key target,
                           const hpf_index shadow[]);

/* This node's part and its bounds, which are empty if `key` is 0. */
HPF_API void *hpff_own_part(const char *where, hpff_key key, int mode, hpf_index bounds[]);
/* The same for a procedure; or the array itself, if the program defines the symbol `marker`. */
HPF_API void *hpff_passed_part(const char *where, hpff_key key, const char *marker,
                               hpf_index bounds[]);
/* The part's index for a global one. It is an error if the part has none. */
HPF_API hpf_index hpff_own_index(const char *where, hpff_key key, int dim, hpf_index index);
/* Returns the first index of a triplet, all of which the part must have. */
HPF_API hpf_index hpff_own_range(const char *where, hpff_key key, int dim, hpf_index lo,
                                 hpf_index hi, hpf_index step);
/* The part must have the indices that a loop's iterations reach with an offset. */
HPF_API void hpff_reach(const char *where, hpff_key key, int dim, const hpf_index iterations[],
                        hpf_index offset);

/* ---- Loops. */

/* This node's iterations in one dimension of a template. `loop` has the bounds and the step, the
 * template's offset from the index, two widths to expand by, and whether they are unbound. */
HPF_API void hpff_iterations(const char *where, hpff_key key, int dim, const hpf_index loop[],
                             hpf_index iterations[]);
/* Keep only the margin, given where the indices of the loops around it lie. */
HPF_API void hpff_margin(hpf_index iterations[], bool in_expanded, bool in_owned);
/* Put the next one at HPFF_FIRST; false if there is none. For a margin or a cyclic dimension. */
HPF_API bool hpff_next(hpf_index iterations[]);
/* The next run of this node's positions in a triplet of an array or template, from 0. They follow
 * `run[1]`, which starts at -1. With `in_shadow`, the cells of an array's shadow count. */
HPF_API bool hpff_next_run(hpff_key key, int dim, const hpf_index triplet[], bool in_shadow,
                           hpf_index run[]);
/* After hpff_nest(): this node runs the nest alone. Then, after its loops, each that is
 * distributed, counted from 1, with its iterations. */
HPF_API void hpff_on_node(void);
HPF_API void hpff_limit(int loop, const hpf_index iterations[]);

/* ---- Communication. A set's nodes make these calls together; for the others they do nothing. */

HPF_API void hpff_barrier(hpff_key set);
HPF_API void hpff_bcast(const char *where, const CFI_cdesc_t *variable, hpff_key from,
                        hpff_key set);
HPF_API void hpff_reduction(const char *where, const CFI_cdesc_t *variable, int op, hpff_key set);
/* Around a loop, so that a variable's value from before it counts once. Local. */
HPF_API void hpff_set_aside(const char *where, const CFI_cdesc_t *variable, int op);
HPF_API void hpff_take_back(const CFI_cdesc_t *variable, int op);
/* Reduce by an hpff_selection. `iteration` is 1 and the signed indices of that in which this node
 * found its value, or 0. Returns the node that won, as a set. */
HPF_API hpff_key hpff_extreme(const char *where, const CFI_cdesc_t *variable, int selection,
                              int count, const hpf_index iteration[], hpff_key set);

/* These are of the executing nodes. `widths` has for each of `ndims` dimensions, if any, two widths
 * and whether it is periodic. */
HPF_API void hpff_reflect(const char *where, int count, const hpff_key keys[], int ndims,
                          const hpf_index widths[], bool orthogonal, bool adds);
/* The sections are as for hpff_operand(). `is_out`: the executing nodes own the source. */
HPF_API void hpff_gmove(const char *where, hpff_key to, const hpf_index to_section[], hpff_key from,
                        const hpf_index from_section[], bool is_out);
HPF_API void hpff_gmove_here(const char *where, const CFI_cdesc_t *variable, hpff_key from,
                             const hpf_index section[]);
/* The variable may be a scalar, and is the same on all executing nodes. */
HPF_API void hpff_gmove_there(const char *where, hpff_key to, const hpf_index section[],
                              const CFI_cdesc_t *variable);
/* xmp_pack, or xmp_unpack. A `mask` of 0 takes every element. */
HPF_API void hpff_pack(const char *where, hpff_key to, hpff_key from, hpff_key mask, bool unpacks);

/* ---- For the module xmp_lib. */

/* Collective over a Fortran communicator. */
HPF_API void hpff_start_on(int comm);
HPF_API int hpff_node_number(void);
HPF_API int hpff_node_count(void);
/* The executing nodes make the first call together. */
HPF_API int hpff_node_comm(void);
/* These return 0, or -1 if the question has no answer. */
HPF_API int hpff_ask_nodes(hpff_key nodes, const char *question, int dim, hpf_index *value);
/* `value` brings the question's own argument, if it has one. */
HPF_API int hpff_ask_mapping(hpff_key key, const char *question, int dim, hpf_index *value);

#endif
