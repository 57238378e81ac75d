/** @file
 * Exchanges that are set up once and run many times, like MPI's persistent requests.
 *
 * A schedule lists which cells go from which rank to which. A plan applies one or more schedules to
 * particular arrays, and sends each other rank one message for all of them.
 *
 * Between begin and end, do not write cells that are being sent, nor touch cells that are being
 * received. Several plans may be in flight: all ranks begin them in one order and end them in any.
 * An end needs only that the other ranks have begun, so the program may make blocking MPI calls of
 * its own between the two.
 */
#ifndef HPFRT_PLAN_H
#define HPFRT_PLAN_H

#include "types.h"

/** Swap the sources and targets of a schedule. That of hpf_reflect() becomes that of
 * hpf_reduce_shadow(). Local. */
HPF_API hpf_status hpf_schedule_reverse(const hpf_schedule *schedule, hpf_schedule **reversed);

/** Release a schedule. Local. Plans keep their own reference. */
HPF_API hpf_status hpf_schedule_destroy(hpf_schedule **schedule);

/** Make an empty plan. Local. */
HPF_API hpf_status hpf_plan_create(hpf_context *context, hpf_plan **plan);

/**
 * Add a transfer: `dst = dst op src` over the schedule's pairs of cells. Local; all ranks add the
 * same transfers in the same order, which the commit verifies.
 *
 * For a reflect, @p dst and @p src are one array. A plan acts as if it read all its sources and
 * then stored in the order added. Reflects of one array are merged, so no cell travels twice.
 *
 * @retval HPF_ERR_SHAPE An array is not mapped as the schedule is.
 * @retval HPF_ERR_STATE The plan is committed.
 */
HPF_API hpf_status hpf_plan_add(hpf_plan *plan, const hpf_schedule *schedule, hpf_array *dst,
                                const hpf_array *src, hpf_op op);

/** Choose transports and set up buffers. Collective; implied by the first begin. */
HPF_API hpf_status hpf_plan_commit(hpf_plan *plan);

/**
 * Start the exchange, with one message per peer. Collective, but once committed it waits for no
 * other rank and allocates nothing.
 * @retval HPF_ERR_STATE It is in flight, or one of its arrays was destroyed or remapped.
 */
HPF_API hpf_status hpf_plan_begin(hpf_plan *plan);

/** Advance the exchange without waiting, and say whether it is over. Unlike after `MPI_Test`,
 * hpf_plan_end() must still be called. Local. */
HPF_API hpf_status hpf_plan_test(hpf_plan *plan, bool *done);

/**
 * Finish the exchange. Every rank calls it.
 * @retval HPF_ERR_STATE It was not begun.
 */
HPF_API hpf_status hpf_plan_end(hpf_plan *plan);

/** Begin and end. Collective. */
HPF_API hpf_status hpf_plan_run(hpf_plan *plan);

/**
 * Free a plan. Every rank calls it, but none waits for another.
 * @retval HPF_ERR_STATE It is in flight.
 */
HPF_API hpf_status hpf_plan_destroy(hpf_plan **plan);

#endif
