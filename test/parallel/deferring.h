/* For the tests of deferred loops. */
#ifndef TEST_PARALLEL_DEFERRING_H
#define TEST_PARALLEL_DEFERRING_H

#include "parallel/job.h"

#include <stdlib.h>
#include <string.h>

/* Open the job's context anew, with this value of HPFRT_QUEUE. Returns whether loops can wait. */
static inline bool reopen_with_queue(const char *setting)
{
    const char *check = getenv("HPFRT_CHECK");

    ASSERT_OK(hpf_finalize(&job.context));
    setenv("HPFRT_QUEUE", setting, 1);
    const hpf_status status =
        hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &job.context);
    unsetenv("HPFRT_QUEUE");
    ASSERT_OK(status);
    return !check || strcmp(check, "1") != 0;
}

#endif
