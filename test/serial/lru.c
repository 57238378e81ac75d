/* The one cache: its bound, and what it keeps. */
#include "base/lru.h"
#include "support/harness.h"

static int destroyed;

static void destroy(hpfi_lru_entry *entry)
{
    destroyed++;
    free(entry);
}

static bool first_is_busy(const hpfi_lru_entry *entry)
{
    return entry->key[0] == 0;
}

/* Whether the item was there. It is afterwards, at one byte. */
static bool use(hpfi_lru *table, int64_t item, size_t limit)
{
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add(&key, item);
    if (hpfi_lru_find(table, &key, hpfi_lru_hash(&key), NULL, NULL))
        return true;
    hpfi_lru_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        abort();
    *entry = (hpfi_lru_entry){.destroy = destroy, .is_busy = first_is_busy};
    if (hpfi_lru_add(table, entry, &key, hpfi_lru_hash(&key)) != HPF_SUCCESS)
        abort();
    hpfi_lru_charge(entry, 1);
    hpfi_lru_trim(table, limit);
    return false;
}

static int hits_in_cycle(hpfi_lru *table, int64_t first, int length, size_t limit)
{
    int hits = 0;

    for (int i = 0; i < length; i++)
        hits += use(table, first + i, limit);
    return hits;
}

START_TEST(a_cycle_a_little_too_long_mostly_hits)
{
    hpfi_lru table = {0};
    int hits = 0;

    destroyed = 0;
    ck_assert_int_eq(hits_in_cycle(&table, 1, 1000, 1000), 0);
    ck_assert_int_eq(hits_in_cycle(&table, 1, 1000, 1000), 1000);
    ck_assert_int_eq(destroyed, 0);
    for (int round = 0; round < 10; round++)
        hits += hits_in_cycle(&table, 1, 1040, 1000);
    ck_assert_int_gt(hits, 8800);
    ck_assert_uint_eq(table.bytes, 1000);
    hpfi_lru_clear(&table);
    ck_assert_int_eq(destroyed, 1000 + 10400 - hits);
}
END_TEST

START_TEST(busy_and_hot_entries_outlast_a_stream)
{
    hpfi_lru table = {0};
    int hot = 0;

    use(&table, 0, 100);
    for (int i = 0; i < 2000; i++) {
        hot += hits_in_cycle(&table, 1, 5, 100);
        use(&table, 10 + i, 100);
    }
    ck_assert_int_eq(hot, 5 * 1999);
    ck_assert(use(&table, 0, 100));
    hpfi_lru_trim(&table, 0);
    ck_assert_uint_eq(table.count, 1);
    hpfi_lru_clear(&table);
}
END_TEST

TEST_SUITE("lru", a_cycle_a_little_too_long_mostly_hits, busy_and_hot_entries_outlast_a_stream)
