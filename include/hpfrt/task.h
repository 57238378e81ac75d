/** @file
 * Tasks: subsets of the ranks that work apart from each other, as after `MPI_Comm_split`.
 *
 * A task is a context of its own, so its collective calls involve its ranks alone. Data passes
 * between tasks through arrays of the parent context, each mapped onto one task's ranks and lent
 * to that task: the task works on the array in place, and the parent assigns one to another.
 */
#ifndef HPFRT_TASK_H
#define HPFRT_TASK_H

#include "types.h"

/**
 * Make a context on the ranks over which @p home is distributed, numbered in the order of its
 * process grid. Collective over the map's context, which becomes the parent and passes on its error
 * mode.
 *
 * Tasks may overlap and nest. End one with hpf_finalize(); finalizing the parent ends it too.
 *
 * @param task NULL on the ranks outside the grid.
 */
HPF_API hpf_status hpf_task_create(const hpf_map *home, hpf_context **task);

/**
 * Let a task work on an array of its parent: make a second array, which belongs to the task and
 * uses the same memory. Collective over the task.
 *
 * The two have the same elements, shadows and layout, and nothing is copied. The storage lasts
 * until both are destroyed. Loops and gathers of either context see what the other has stored. The
 * new array starts with the boundary rules that the parent's has now.
 *
 * @retval HPF_ERR_ARG   The grid of the array's map has a rank outside the task.
 * @retval HPF_ERR_STATE It is lent already.
 */
HPF_API hpf_status hpf_task_borrow(hpf_context *task, hpf_array *array, hpf_array **borrowed);

#endif
