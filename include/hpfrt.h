/**
 * @file
 * libhpfrt: HPF-style distributed arrays on MPI and OpenMP.
 *
 * These rules hold for every call.
 *
 * - A call is **local** or **collective**. Every rank of the context makes a collective call, in
 *   the same order and with the same arguments, including ranks that own nothing.
 * - Calls come from outside parallel regions, from a thread that may call MPI, one at a time per
 *   context. `MPI_THREAD_FUNNELED` is enough.
 * - An error prints its cause and aborts the job, unless the context asks for status codes. Then
 *   a failed call changes no array, leaves NULL in the handle it would have made, and keeps its
 *   message for hpf_last_error(). A collective call fails on all ranks together. A lack of memory
 *   still aborts the job where the other ranks could not hear of it, or arrays have changed.
 * - Dimensions, ranks, grid coordinates and local indices count from 0. Global indices are those
 *   of the map's bounds.
 * - Targets come before sources, options after both, results last. NULL options and zero members
 *   mean the default.
 * - A struct grows only into its `reserved` tail, which must be zero: initialise the whole struct,
 *   by member names. One without a tail is final. An enumeration may gain values at its end.
 * - A question that cannot fail returns its answer, and zeros for a NULL handle. Any other call
 *   returns a status. One that is given a NULL handle has no context to ask for its error mode: it
 *   prints the cause and returns HPF_ERR_ARG.
 * - A destroy call accepts a NULL handle, and leaves one.
 */
#ifndef HPFRT_H
#define HPFRT_H

#include "hpfrt/array.h"
#include "hpfrt/assign.h"
#include "hpfrt/boundary.h"
#include "hpfrt/box.h"
#include "hpfrt/context.h"
#include "hpfrt/device.h"
#include "hpfrt/file.h"
#include "hpfrt/halo.h"
#include "hpfrt/inquiry.h"
#include "hpfrt/irregular.h"
#include "hpfrt/loop.h"
#include "hpfrt/map.h"
#include "hpfrt/operations.h"
#include "hpfrt/plan.h"
#include "hpfrt/profile.h"
#include "hpfrt/queue.h"
#include "hpfrt/reduce.h"
#include "hpfrt/remap.h"
#include "hpfrt/scalapack.h"
#include "hpfrt/sequence.h"
#include "hpfrt/series.h"
#include "hpfrt/task.h"
#include "hpfrt/types.h"

#endif
