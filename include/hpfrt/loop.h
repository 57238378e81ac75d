/** @file
 * Parallel loops that derive their own communication.
 *
 * A loop is a plain value: a kernel, and how it uses each array.
 *
 *     hpf_loop_run(&(hpf_loop){.kernel = smooth, .argument = &weight,
 *                              .use = {HPF_WRITES(next), HPF_READS_AT(u, "star(1)")}});
 *
 * The library knows which shadow cells are up to date. Before the kernel reads any that are not,
 * it fetches them in one exchange and applies the arrays' boundary rules. Explicit reflects count.
 */
#ifndef HPFRT_LOOP_H
#define HPFRT_LOOP_H

#include "array.h"
#include "box.h"
#include "reduce.h"

/** The most uses, and the most reductions, of one loop. */
#define HPF_MAX_USES 32
#define HPF_MAX_REDUCTIONS 8

/** What a kernel does with the cells that it declares. */
typedef enum {
    HPF_READ,   /**< It may read them. */
    HPF_WRITE,  /**< It stores to all of them, and reads only what it has stored. */
    HPF_UPDATE, /**< It may read them, and may store to its own elements among them. */
    /** In an ordered loop: values that live only while the loop runs. The array gives their type
     * and shape and is not touched; the kernel gets a buffer that is reused from block to block.
     * Each iteration stores to its own cell, and cells outside the section are zeros. */
    HPF_SCRATCH
} hpf_access;

/**
 * One array of a loop, and the cells of it that an iteration touches. An array may be listed more
 * than once.
 *
 * The text is a list of terms, which may overlap. Offsets are added to the iteration's indices, so
 * need an array with the dimensions of the loop, and a shadow that holds the cells. Subscripts name
 * the loop's indices `i`, `j`, `k`, `l`, ..., and have an entry for each dimension of the array.
 *
 * | term                   | cells                                                               |
 * |------------------------|---------------------------------------------------------------------|
 * | `(1, 0)`               | at that offset                                                      |
 * | `(-2:1, 0:1)`          | at every combination of those offsets                               |
 * | `star(2)`              | up to 2 either way along one dimension at a time, and the centre    |
 * | `box(1)`               | up to 1 either way in all dimensions at once                        |
 * | `[j]`, `[j, i]`        | at those subscripts                                                 |
 * | `[2*i-1:2*i, j/2]`     | ranges, factors, and division that rounds down                      |
 * | `[i-1, j, 3]`, `[i,:]` | a constant, such as a component; all of a dimension                 |
 * | `wrap`, first          | of a read: indices beyond the bounds wrap round, whatever the rules |
 * | `*`, alone             | any stored cell of an array of any map; nothing is exchanged        |
 *
 * A read with subscripts or `wrap` works on any map: cells that the shadow cannot hold are gathered
 * into a private copy.
 */
typedef struct {
    hpf_array *array;
    hpf_access access;
    /** NULL: only the iteration's own cell. */
    const char *offsets;
    int64_t reserved[2];
} hpf_use;

/* clang-format off */
/** Initialisers of an hpf_use. */
#define HPF_READS(array) {(array), HPF_READ, NULL, {0}}
#define HPF_READS_AT(array, offsets) {(array), HPF_READ, (offsets), {0}}
#define HPF_WRITES(array) {(array), HPF_WRITE, NULL, {0}}
#define HPF_WRITES_AT(array, offsets) {(array), HPF_WRITE, (offsets), {0}}
#define HPF_UPDATES(array) {(array), HPF_UPDATE, NULL, {0}}
#define HPF_UPDATES_AT(array, offsets) {(array), HPF_UPDATE, (offsets), {0}}
#define HPF_SCRATCH_AT(array, offsets) {(array), HPF_SCRATCH, (offsets), {0}}
/* clang-format on */

/** The directions of an ordered dimension. */
#define HPF_ASCENDING 1
#define HPF_DESCENDING (-1)

/** A loop over a section of a map. Its iterations are independent, but for `order`, `colours` and
 * `whole`. */
typedef struct {
    hpf_kernel kernel;
    /** For the kernel: coefficients, a time step. May differ between ranks and between runs. */
    void *argument;
    /** The arrays, up to the first use that has none. */
    hpf_use use[HPF_MAX_USES];
    /**
     * The reductions, up to the first without `data`. Each result is replaced by the combination
     * of what the kernels contribute, with a replicated iteration counted once. All travel in one
     * exchange. Sums have the same bits on all ranks, and in every run on as many ranks and
     * threads.
     */
    hpf_scalars reduction[HPF_MAX_REDUCTIONS];
    /** An iteration runs on the owners of its index in this map. NULL: the map of the first array
     * that is stored to, or else of the first array. Whoever owns an element must store to it. */
    const hpf_map *home;
    /** The iterations. NULL: all of the home. */
    const hpf_range *section;
    /**
     * Each rank that has iterations also runs this many below and above them, within the section;
     * negative widths shrink its share. Shadow cells that it stores to are then up to date.
     * Only on dimensions that can have a shadow and that the section takes with a step of 1.
     */
    hpf_width expand[HPF_MAX_DIMS];
    /** Expand past the section's ends too, and so past the bounds. */
    bool unbound[HPF_MAX_DIMS];
    /** Run only the iterations that `expand` adds to the rank's share, or takes from it. */
    bool margin;
    /** Never cut a rank's share along this dimension, so that the kernel can carry a dependence
     * along it, or sweep a line in place. */
    bool whole[HPF_MAX_DIMS];
    /** In a sequence: no kernel reads the results of the reductions, so tiles may span this loop.
     * The results are those of the last step. */
    bool results_unread;
    /** Give real and complex sums the same bits for any ranks, threads and mapping, as
     * `HPFRT_REPRODUCIBLE=1` does for all loops. See `by_terms` in hpf_box. */
    bool reproducible;
    /** For messages and the report. */
    const char *name;
    /**
     * HPF_ASCENDING or HPF_DESCENDING in each dimension that carries a dependence, and 0 in the
     * others. The result is that of a serial nest with the ordered dimensions outermost, the
     * slowest in storage first. An iteration stores to its own cell, and finds new values in the
     * cells of earlier iterations. Ranks and threads work on blocks, as a pipeline.
     */
    int8_t order[HPF_MAX_DIMS];
    /** The kernel's own loops run from `lo` to `hi` in steps of the box's `by`. A section with
     * steps, or a colour, then comes in a few large boxes. HPF_FOR needs no such promise. */
    bool takes_steps;
    /** With an order: a second kernel, which then runs with the same uses in the opposite order.
     * Each block of independent lines comes back while it is still in the cache. */
    hpf_kernel back;
    /** Such as "mod(i+j, 2)": run the iterations of colour 0, then those of colour 1, and so on,
     * with exchanges and boundary rules before each. "mod(i+j, 2) = 1" runs just that colour. */
    const char *colours;
    int64_t reserved[5];
} hpf_loop;

/**
 * Run a loop. Collective.
 *
 * The rank's iterations are split evenly among its OpenMP threads along the slowest dimension that
 * is not `whole`. A kernel that reads its box gets consecutive indices, so a CYCLIC dimension or a
 * section with a step gives it many small boxes; one of HPF_FOR nests runs those in one go. Loops
 * are cached by value: a repeated loop allocates nothing, whatever its argument and result
 * addresses are. With hpf_array_promise_to_mark() its exchange waits only for neighbours.
 *
 * The first run of a kernel checks a few of its iterations against the uses; with `HPFRT_CHECK=1`
 * every run is checked, and more thoroughly.
 *
 * @retval HPF_ERR_STATE The kernel uses an undeclared cell, or one that another iteration stores
 * to.
 * @retval HPF_ERR_SHAPE A declared cell is outside an array's shadow on some rank, or an element
 *                       would be stored to by other ranks than its owners.
 */
HPF_API hpf_status hpf_loop_run(const hpf_loop *loop);

/** This rank's part of an array by global indices, for code outside a kernel; see HPF_FIELD_OF. It
 * is all zeros for NULL, and for an array whose stored indices are not consecutive. Local. */
HPF_API hpf_field hpf_array_field(const hpf_array *array);

#endif
