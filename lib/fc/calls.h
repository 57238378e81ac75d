/* The calls that translated programs make; hpfrt_fc.f90 declares them for Fortran. They are
 * collective unless they say otherwise, and end the job on an error.
 *
 * A mapped array stays a Fortran variable with its full bounds, whose memory is only reserved. Its
 * key is that address; templates and dummy arguments get a key from the call that makes them.
 * Dimensions count from 1. */
#ifndef HPFF_CALLS_H
#define HPFF_CALLS_H

#include "fc/codes.h"
#include "hpfrt/types.h"

#include <ISO_Fortran_binding.h>

typedef int64_t hpff_key;

/* ---- The job. */

/* Before the start, in a main program for a GPU; `choose` is as for hpff_offload(). Local. */
HPF_API void hpff_want_gpu(intptr_t choose);
HPF_API void hpff_start(int interface);
/* Before STOP or the end. Only the rank that is to print the message returns. */
HPF_API void hpff_finish(void);
/* Before ERROR STOP, which one of XcalableMP's nodes may reach alone. */
HPF_API void hpff_finish_in_error(void);
HPF_API void hpff_fail(const char *where, const char *message);
/* Local. */
HPF_API int hpff_ranks(void);
HPF_API int hpff_rank(void);
/* Whether this rank does the I/O. Local. */
HPF_API bool hpff_is_root(void);
/* Enter (1) or leave (-1) code in which each rank works alone. Local. */
HPF_API void hpff_local(int change);
/* Stop unless all procedures agree on which members of a COMMON block are mapped. Local. */
HPF_API void hpff_common(const char *block, const char *procedure, int64_t signature);

/* ---- Arrays and their mappings. Bounds are all the lower ones, then all the upper. */

HPF_API void *hpff_create(const char *name, int type_class, int size, int ndims,
                          const hpf_index bounds[]);
HPF_API hpff_key hpff_template(const char *name, int ndims, const hpf_index bounds[]);
HPF_API hpff_key hpff_dummy(const char *name, int type_class, const CFI_cdesc_t *array,
                            const hpf_index lower[]);
/* Accepts 0. A dummy argument's values go back to the actual one. */
HPF_API void hpff_free(hpff_key key);
/* Give a new array the values in a COMMON block of this name, if the program has one. */
HPF_API void hpff_initialise(hpff_key key, const char *block);

/* An hpf_format and a block size for each dimension; the tables of GEN_BLOCK and INDIRECT, each
 * after its length; and the number of the grid's axes, or 0, and their extents. */
HPF_API void hpff_distribute(hpff_key key, const hpf_index formats[], const hpf_index tables[],
                             const hpf_index onto[]);
/* For each dimension of the target: what it follows, a stride and an offset. */
HPF_API void hpff_align(hpff_key key, hpff_key target, const hpf_index with[]);
/* A bound of an array or template: `side` is 0 or 1. Local. */
HPF_API hpf_index hpff_bound(hpff_key key, int dim, int side);

/* ---- Statements outside parallel loops. */

/* Put all the values into the variable itself, until they are next needed in parallel. */
HPF_API void hpff_whole(hpff_key key, int mode);
/* hpff_whole() with HPFF_PINS, unless the program defines the symbol `marker`. */
HPF_API void hpff_pass(hpff_key key, int mode, const char *marker);
HPF_API void hpff_unpin(int count);
HPF_API void hpff_get(hpff_key key, const hpf_index index[], void *value);
HPF_API void hpff_put(hpff_key key, const hpf_index index[], const void *value);

/* The operands of the next operation, in order: a triplet for each dimension, with a step of 0
 * where a subscript is a scalar. A key of 0 is an absent operand. */
HPF_API void hpff_operand(hpff_key key, const hpf_index section[]);
HPF_API void hpff_operate(const char *name, int operation, int count, const hpf_index arguments[]);
/* These take their operands likewise: an array; an array and a mask. */
HPF_API void hpff_join(const CFI_cdesc_t *variable);
HPF_API void hpff_locate(int op, bool back, hpf_index location[]);

/* ---- Parallel loops: hpff_nest(), its loops, its body's arguments in order, hpff_run(). */

HPF_API void hpff_nest(const char *name, intptr_t body, bool one_thread);
/* With a step of 0, the body finds the bounds itself. `order` is as in hpf_loop. */
HPF_API void hpff_loop(hpf_index lo, hpf_index hi, hpf_index step, int order);
/* Before the uses of a nest whose body has directives for a GPU; gives 1 if its arrays are there.
 * `choose` is a subroutine that takes the GPU's number, and says whether the directives reach it.
 */
HPF_API hpf_index hpff_offload(intptr_t choose);
/* For each dimension: what the subscript follows, its factor and its base. Then for each term and
 * dimension, the least and greatest offset from that. The first use is the home. */
HPF_API void hpff_use(hpff_key key, int mode, int rank, int terms, const hpf_index subscripts[]);
/* Append to the integers that the body's first argument holds. */
HPF_API void hpff_integers(int count, const hpf_index values[]);
HPF_API void hpff_read(intptr_t variable, size_t bytes);
HPF_API void hpff_read_strided(const CFI_cdesc_t *variable);
/* An unmapped array, each of whose elements at most one iteration stores to. */
HPF_API void hpff_merged(intptr_t variable, size_t bytes);
HPF_API void hpff_reduced(intptr_t variable, size_t bytes, int type_class, int size, int op);
/* Begin a group of variables that keep one iteration's values. Its argument receives the indices of
 * that iteration, after a 1. */
HPF_API void hpff_select(int selection, int type_class);
HPF_API void hpff_selected(intptr_t variable, size_t bytes);
HPF_API void hpff_run(void);
/* In place of that, for a nest whose body reads nothing but its arguments: it may wait in the
 * queue. */
HPF_API void hpff_defer(void);
/* False only if no nest waits. It is a variable of the Fortran module's. */
HPF_API extern bool hpff_may_wait;
/* Run the nests that wait, unless the program defines the symbol `marker`, which may be "". */
HPF_API void hpff_drain(const char *marker);
/* Run them, and let no more wait. */
HPF_API void hpff_stop_deferring(void);

/* ---- Input and output. */

/* Give every rank the root's value. */
HPF_API void hpff_share(const CFI_cdesc_t *variable);
/* An I/O statement names this array. Then the root runs it, while the others hpff_serve().
 * HPFF_PINS asks for all of it at once. */
HPF_API void hpff_stream(hpff_key key, int mode);
/* On the root: make the elements with this last subscript addressable, and return it. */
HPF_API hpf_index hpff_slab(hpff_key key, hpf_index last);
/* On all ranks, on the root after its statement. */
HPF_API void hpff_serve(void);

/* ---- HPF_LOCAL procedures, and inquiries. */

/* This rank's part: returns its first element, and gives the extents of its storage and then its
 * own. It counts as stored to. */
HPF_API void *hpff_part(hpff_key key, hpf_index extents[]);
/* The array whose part lies at an address. Local. */
HPF_API hpff_key hpff_key_of_part(intptr_t address);
/* Convert between indices of a part and of its array, both from 1. The latter returns whether the
 * element is here. Local. */
HPF_API void hpff_local_to_global(hpff_key key, hpf_index index[]);
HPF_API bool hpff_global_to_local(hpff_key key, hpf_index index[]);

#endif
