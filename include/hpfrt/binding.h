/** @file
 * For bindings to other languages. C programs need none of it, and hpfrt.h leaves it out. */
#ifndef HPFRT_BINDING_H
#define HPFRT_BINDING_H

#include "context.h"

/** hpf_init() on the Fortran handle of a communicator. Collective over @p comm. */
HPF_API hpf_status hpf_init_fint(int comm, const hpf_context_options *options,
                                 hpf_context **context);

/** hpf_map_comm(), giving the Fortran handle of the communicator. Collective. */
HPF_API hpf_status hpf_map_comm_fint(const hpf_map *map, const bool along[], int *comm);

/** hpf_file_hints() on the Fortran handle of an info object. Collective. */
HPF_API hpf_status hpf_file_hints_fint(hpf_context *context, int info);

/**
 * Share the outcome of a binding's own checks: if @p status is a failure on any rank, all return
 * one, with its @p message as hpf_last_error(). It never aborts. Collective; with a NULL
 * @p context, local.
 */
HPF_API hpf_status hpf_agree(hpf_context *context, hpf_status status, const char *message);

/** Print hpf_last_error() and abort the job, as a failure does under HPF_ERRORS_ABORT. Local. */
HPF_API void hpf_abort(hpf_status status) __attribute__((noreturn));

#endif
