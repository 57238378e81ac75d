/* What Fortran's module needs beyond the public calls. */
#include "hpfrt/binding.h"
#include "api/handles.h"
#include "comm/collective.h"

hpf_status hpf_init_fint(int comm, const hpf_context_options *options, hpf_context **context)
{
    int initialised = 0;

    /* Handles cannot be converted before MPI_Init, which hpf_init() will say is missing. */
    MPI_Initialized(&initialised);
    return hpf_init(initialised ? MPI_Comm_f2c((MPI_Fint)comm) : MPI_COMM_WORLD, options, context);
}

hpf_status hpf_map_comm_fint(const hpf_map *map, const bool along[], int *comm)
{
    MPI_Comm made = MPI_COMM_NULL;
    const hpf_status status = hpf_map_comm(map, along, comm ? &made : NULL);

    if (comm)
        *comm = (int)MPI_Comm_c2f(made);
    return status;
}

hpf_status hpf_file_hints_fint(hpf_context *context, int info)
{
    return hpf_file_hints(context, MPI_Info_f2c((MPI_Fint)info));
}

hpf_status hpf_agree(hpf_context *context, hpf_status status, const char *message)
{
    if (status != HPF_SUCCESS)
        hpfi_message_set("%s", message ? message : "");
    return context ? hpfi_agree(&context->runtime.group, status) : status;
}
