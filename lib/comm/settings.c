/* Reading the HPFRT_ variables that choose among a few words. */
#include "comm/settings.h"

#include "base/denormals.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The position of the variable's value among choices separated by '|'; 0 if it is not set. */
static hpf_status read_choice(const char *name, const char *choices, int *choice)
{
    const char *value = getenv(name);

    *choice = 0;
    if (!value || !*value)
        return HPF_SUCCESS;
    for (const char *word = choices; *word; ++*choice) {
        const size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncasecmp(value, word, length) == 0)
            return HPF_SUCCESS;
        word += length + (word[length] == '|');
    }
    return HPFI_FAIL(HPF_ERR_ARG, "%s is '%.100s', but must be one of %s", name, value, choices);
}

/* 0 if the variable is not set. */
static hpf_status read_count(const char *name, int most, int *count)
{
    const char *value = getenv(name);
    char *end = NULL;

    *count = 0;
    if (!value || !*value)
        return HPF_SUCCESS;
    const long number = strtol(value, &end, 10);
    if (*end || number < 1 || number > most)
        return HPFI_FAIL(HPF_ERR_ARG, "%s is '%.100s', but must be a number from 1 to %d", name,
                         value, most);
    *count = (int)number;
    return HPF_SUCCESS;
}

hpf_status hpfi_settings_read(hpfi_settings *settings)
{
    const char *tune_file = getenv(HPFI_TUNE_FILE);

    settings->has_tune_file = tune_file && *tune_file;
    HPFI_PASS(read_choice("HPFRT_TUNE", "0|1", &settings->tune));
    HPFI_PASS(read_count("HPFRT_TILE_CACHE", 1 << 20, &settings->tile_cache));
    HPFI_PASS(read_choice("HPFRT_QUEUE", "auto|off|all", &settings->queue));
    HPFI_PASS(read_choice("HPFRT_TRANSPORT", "auto|direct|mailbox|mpi", &settings->transport));
    HPFI_PASS(read_choice("HPFRT_WAIT", "poll|block", &settings->block));
    HPFI_PASS(read_choice("HPFRT_REPRODUCIBLE", "0|1", &settings->reproducible));
    HPFI_PASS(read_choice("HPFRT_FLUSH_DENORMALS", HPFI_CAN_FLUSH ? "0|1" : "0",
                          &settings->flush_denormals));
    HPFI_PASS(read_choice("HPFRT_GPU_AWARE_MPI", "auto|0|1", &settings->gpu_aware));
    return read_choice("HPFRT_CHECK", "0|1", &settings->check);
}
