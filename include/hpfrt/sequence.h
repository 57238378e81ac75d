/** @file
 * Sequences: loops that are recorded once and run for many steps, tiled across loops and steps.
 *
 * A tiled run takes each tile of a rank's part through several loops while it is in cache, and then
 * finishes the iterations near other ranks loop by loop, with the usual halo exchanges. It needs no
 * deeper shadows and repeats no iteration. Elements and reductions get the bits that hpf_loop_run()
 * on each loop in turn would give, provided that an iteration's result does not depend on its box
 * (compile kernels with `-ffp-contract=off`).
 */
#ifndef HPFRT_SEQUENCE_H
#define HPFRT_SEQUENCE_H

#include "loop.h"

/** A list of loops with its plan. */
typedef struct hpf_sequence hpf_sequence;

/** Options of hpf_sequence_create(). */
typedef struct {
    /** Run the loops one after another. */
    bool untiled;
    /** Steps that one pass spans. 0: as many as pay. */
    int steps_per_pass;
    /** A tile's extents. 0: chosen from the size of the cache. */
    hpf_index tile[HPF_MAX_DIMS];
    /** On a GPU: within a run, each kernel launches the same work in every step, all of it on the
     * box's stream, and does nothing else. Most steps then replay a CUDA graph, and call no kernel.
     */
    bool replay;
    int64_t reserved[7];
} hpf_sequence_options;

/**
 * Record @p count loops as one step, and plan it. No kernel runs. Collective.
 *
 * The loops are copied. Their arguments and results are kept by address: a kernel sees the values
 * of the moment, and a loop after a reduction sees its result.
 */
HPF_API hpf_status hpf_sequence_create(int count, const hpf_loop loops[],
                                       const hpf_sequence_options *options,
                                       hpf_sequence **sequence);

/**
 * Run the loops in order, @p steps times. Collective.
 * @retval HPF_ERR_STATE One of its arrays was destroyed or remapped.
 */
HPF_API hpf_status hpf_sequence_run(hpf_sequence *sequence, hpf_index steps);

/** How a sequence runs. */
typedef struct {
    /** Whether any two loops share tiles. */
    bool tiled;
    /** Steps that one pass spans; 1 if passes end within a step. */
    int steps_per_pass;
    /** The extents of a tile on this rank, in its longest pass. */
    hpf_index tile[HPF_MAX_DIMS];
    /** The widest shadows that the arrays have, which are always enough for tiling. */
    hpf_width shadow_wanted[HPF_MAX_DIMS];
    /** What limits the tiling, in words, or "". It lasts as long as the sequence. */
    const char *note;
    int64_t reserved[8];
} hpf_sequence_info;

/** Describe a sequence's plan. NULL gives zeros. Local. */
HPF_API hpf_sequence_info hpf_sequence_inquire(const hpf_sequence *sequence);

/** Free a sequence. Every rank calls it; none waits. */
HPF_API hpf_status hpf_sequence_destroy(hpf_sequence **sequence);

#endif
