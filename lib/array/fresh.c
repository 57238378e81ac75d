/* The records of which shadow cells are up to date. */
#include "array/fresh.h"

#include "array/view.h"
#include "base/key.h"

#include <string.h>

void hpfi_halo_region_release(hpfi_halo_region **halo)
{
    hpfi_halo_region *gone = *halo;

    *halo = NULL;
    if (!gone || --gone->references > 0)
        return;
    for (int i = 0; gone->cells && i < gone->ranks; i++)
        hpfi_vector_free(&gone->cells[i]);
    free(gone->cells);
    free(gone->rank);
    free(gone);
}

static void release(hpfi_fresh_record *record)
{
    hpfi_schedule_release(&record->reflect);
    hpfi_halo_region_release(&record->halo);
}

void hpfi_fresh_clear(hpf_array *array)
{
    hpfi_fresh *fresh = &hpfi_storage_owner(array)->fresh;

    while (fresh->count > 0)
        release(&fresh->record[--fresh->count]);
    fresh->state = 0;
    fresh->writes = array->writes;
}

static hpfi_fresh *current(hpf_array *array)
{
    hpfi_fresh *fresh = &hpfi_storage_owner(array)->fresh;

    if (fresh->writes != array->writes)
        hpfi_fresh_clear(array);
    return fresh;
}

const hpfi_fresh *hpfi_fresh_of(hpf_array *array)
{
    return current(array);
}

void hpfi_fresh_doubt(hpf_array *array)
{
    hpfi_fresh *fresh = current(array);

    for (int i = 0; i < fresh->count; i++)
        fresh->record[i].doubted = true;
    fresh->state = 0;
}

/* The program cannot store between the loops of one call, but a loop can, through an alias. */
bool hpfi_fresh_is_certain(hpf_array *array)
{
    const hpfi_group *group = array->group;
    const hpfi_fresh *fresh = current(array);

    return fresh->state == 0 || hpfi_array_is_trusted(array) ||
           (fresh->call == group->loop_calls && !group->arrays_may_alias);
}

static void update_state(hpfi_fresh *fresh)
{
    fresh->state = 0;
    for (int i = 0; i < fresh->count; i++)
        if (!fresh->record[i].doubted)
            fresh->state = hpfi_hash_word(fresh->state, fresh->record[i].fingerprint);
}

static void remove_record(hpfi_fresh *fresh, int at)
{
    release(&fresh->record[at]);
    memmove(fresh->record + at, fresh->record + at + 1,
            (size_t)(--fresh->count - at) * sizeof *fresh->record);
}

void hpfi_fresh_forget_view(const hpf_array *view)
{
    hpfi_fresh *fresh = current(view->parent);

    for (int i = fresh->count; i-- > 0;)
        if (fresh->record[i].view == view)
            remove_record(fresh, i);
    update_state(fresh);
}

/* The record to fill in, or NULL if it is there already. The oldest one makes room. */
static inline hpfi_fresh_record *add(hpf_array *array, uint64_t fingerprint)
{
    hpfi_fresh *fresh = current(array);

    hpfi_array_cells_stored(hpfi_storage_owner(array));
    if (fresh->state == 0)
        fresh->call = array->group->loop_calls;
    for (hpfi_fresh_record *old = fresh->record; old < fresh->record + fresh->count; old++) {
        if (old->fingerprint != fingerprint)
            continue;
        if (old->doubted) {
            old->doubted = false;
            update_state(fresh);
        }
        return NULL;
    }
    if (fresh->count == HPFI_FRESH_RECORDS)
        remove_record(fresh, 0);
    hpfi_fresh_record *record = &fresh->record[fresh->count++];
    *record = (hpfi_fresh_record){.fingerprint = fingerprint};
    update_state(fresh);
    return record;
}

void hpfi_fresh_add_region(hpf_array *array, hpfi_halo_region *halo)
{
    hpfi_fresh_record *record = add(array, halo->fingerprint);

    if (record) {
        record->halo = halo;
        halo->references++;
    }
}

void hpfi_fresh_add_transfer(hpf_array *array, hpfi_schedule *schedule, bool own_elements)
{
    uint64_t fingerprint = schedule->fingerprint;

    /* A periodic reflect overwrites what a boundary rule has filled. */
    for (int d = 0; array->physical_boundaries && d < array->map->ndims; d++)
        own_elements &= !(schedule->wraps[d] && array->physical_boundaries >> d & 1);
    if (!own_elements)
        hpfi_fresh_clear(array);
    if (!own_elements || schedule->requests == 0) {
        hpfi_array_cells_stored(hpfi_storage_owner(array));
        return;
    }
    if (array->parent)
        fingerprint = hpfi_hash_word(fingerprint, array->section->fingerprint);
    hpfi_fresh_record *record = add(array, fingerprint);
    if (record) {
        record->reflect = hpfi_schedule_retain(schedule);
        record->view = array->parent ? array : NULL;
    }
}
