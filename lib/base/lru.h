/* A table of entries by key, bounded in bytes: the one cache, which all layers use.
 *
 * The entries used last are kept, and the victim is drawn from the rest. Strictly dropping the
 * oldest would make a cycle that is slightly too long miss every time. The draws are seeded, so
 * ranks that make the same calls with the same sizes keep the same entries. */
#ifndef HPFI_BASE_LRU_H
#define HPFI_BASE_LRU_H

#include "base/key.h"
#include "base/list.h"

typedef struct hpfi_lru_entry hpfi_lru_entry;

/* Empty when zeroed. */
typedef struct {
    hpfi_lru_entry **entry, **bucket; /* `capacity` of each */
    hpfi_lru_entry *last_found;       /* or NULL */
    size_t count, capacity, bytes;
    uint64_t clock, draws;
} hpfi_lru;

/* It lives inside what is cached. */
struct hpfi_lru_entry {
    /* Set by its owner. `destroy` frees an entry that has left the table. */
    void (*destroy)(hpfi_lru_entry *entry);
    bool (*is_busy)(const hpfi_lru_entry *entry); /* so it must stay; NULL if it never is */

    hpfi_lru *table; /* NULL if it is in none */
    hpfi_lru_entry *next_in_bucket;
    size_t position, bytes, key_words;
    int64_t *key;
    uint64_t hash, used;
};

uint64_t hpfi_lru_hash(const hpfi_key *key);

/* For what a key holds only a hash of. */
typedef bool hpfi_lru_match(const hpfi_lru_entry *entry, const void *argument);
/* The latest entry with this key, which now counts as used; or NULL. `match` may be NULL. */
hpfi_lru_entry *hpfi_lru_find(hpfi_lru *table, const hpfi_key *key, uint64_t hash,
                              hpfi_lru_match *match, const void *argument);

/* The entry that was found last, if it has this key: for a key that is unique, this saves a
 * repeated call the hash. */
static inline hpfi_lru_entry *hpfi_lru_find_again(hpfi_lru *table, const hpfi_key *key)
{
    hpfi_lru_entry *entry = table->last_found;

    if (!entry || !hpfi_key_equals(key, entry->key, entry->key_words))
        return NULL;
    entry->used = ++table->clock;
    return entry;
}

/* Only this step can fail. Removing the entry again leaves the table as it was. */
hpf_status hpfi_lru_add(hpfi_lru *table, hpfi_lru_entry *entry, const hpfi_key *key, uint64_t hash);
/* Say how large an entry is now, and count it as used. */
void hpfi_lru_charge(hpfi_lru_entry *entry, size_t bytes);
/* Take an entry out, without destroying it. It need not be in a table. */
void hpfi_lru_remove(hpfi_lru_entry *entry);
void hpfi_lru_drop(hpfi_lru_entry *entry);
/* Drop entries until the rest fit, or are busy. The one used last always stays. */
void hpfi_lru_trim(hpfi_lru *table, size_t limit);
/* Drop all, and free the table's own memory. */
void hpfi_lru_clear(hpfi_lru *table);

#endif
