/* A profile's table of rows. */
#include "base/symbols.h"
#include "comm/profile/profile.h"
#include "comm/profile/record.h"

#include <stdio.h>
#include <string.h>

hpf_status hpfi_profile_create(int ranks, int64_t most_events, hpfi_profile **profile)
{
    hpfi_profile *made = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(made, 1));
    HPFI_TRY(HPFI_ALLOC(made->sent, ranks));
    if (most_events > 0)
        HPFI_TRY(HPFI_ALLOC(made->event, most_events));
    made->most_events = most_events;
    made->activity = HPFI_TIME_COMPUTING;
    for (hpfi_row_kind kind = 0; kind < HPFI_ROW_KINDS; kind++) {
        made->others[kind] = (hpfi_row){.older = made->newest, .kind = kind, .number = (int)kind};
        made->newest = &made->others[kind];
        snprintf(made->newest->name, HPFI_ROW_NAME_SIZE, "%s",
                 kind == HPFI_ROW_TOTAL ? "whole run" : "(all others)");
    }
done:
    if (status != HPF_SUCCESS)
        hpfi_profile_destroy(&made);
    *profile = made;
    return status;
}

void hpfi_profile_destroy(hpfi_profile **profile)
{
    hpfi_profile *gone = *profile;

    if (!gone)
        return;
    for (int b = 0; b < HPFI_ROW_BUCKETS; b++)
        for (hpfi_row *row = gone->bucket[b], *next; row; row = next) {
            next = row->next_in_bucket;
            free(row);
        }
    free(gone->gpu_times);
    free(gone->sent);
    free(gone->event);
    free(gone);
    *profile = NULL;
}

static hpfi_row *find_or_add(hpfi_profile *profile, hpfi_row_kind kind, const char *name,
                             void (*kernel)(void))
{
    const size_t length = strnlen(name, HPFI_ROW_NAME_SIZE - 1);
    const uint64_t hash = hpfi_hash_bytes(hpfi_hash_word(kind, (uintptr_t)kernel), name, length);
    hpfi_row **bucket = &profile->bucket[hash % HPFI_ROW_BUCKETS], *row;

    for (row = *bucket; row; row = row->next_in_bucket)
        if (row->hash == hash && row->kind == kind && row->kernel == kernel &&
            (kernel || strncmp(row->name, name, HPFI_ROW_NAME_SIZE - 1) == 0))
            return row;
    /* Not hpfi_calloc(), whose failure would replace the caller's message. */
    row = profile->rows[kind] < HPFI_MOST_ROWS ? malloc(sizeof *row) : NULL;
    if (!row)
        return &profile->others[kind];
    *row = (hpfi_row){
        *bucket, profile->newest, hash, kernel, kind, .number = profile->newest->number + 1};
    memcpy(row->name, name, length);
    if (kernel)
        hpfi_name_kernel(row->kernel, row->name, sizeof row->name);
    profile->rows[kind]++;
    return *bucket = profile->newest = row;
}

hpfi_row *hpfi_row_named(hpfi_recorder *recorder, hpfi_row_kind kind, const char *name,
                         const char *subject)
{
    char both[2 * HPFI_ROW_NAME_SIZE] = "";

    if (!subject)
        return find_or_add(recorder->profile, kind, name, NULL);
    /* snprintf() would take longer than all the rest of a scope. */
    char *end = mempcpy(both, name, strnlen(name, HPFI_ROW_NAME_SIZE - 1));
    *end++ = ' ';
    memcpy(end, subject, strnlen(subject, HPFI_ROW_NAME_SIZE - 1));
    return find_or_add(recorder->profile, kind, both, NULL);
}

hpfi_row *hpfi_row_of_loop(hpfi_recorder *recorder, hpfi_row_kind kind, const char *name,
                           void (*kernel)(void))
{
    return name && *name ? find_or_add(recorder->profile, kind, name, NULL)
                         : find_or_add(recorder->profile, kind, "", kernel);
}
