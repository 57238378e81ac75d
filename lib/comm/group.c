/* What every part of the library asks of a group: MPI's errors as ours. */
#include "comm/group.h"

hpf_status hpfi_mpi_failure(int code)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    MPI_Error_string(code, text, &length);
    return HPFI_FAIL(HPF_ERR_MPI, "MPI failed: %s", text);
}
