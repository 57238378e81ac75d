/* Growing, comparing and hashing keys. */
#include "base/key.h"

#include <string.h>

static uint64_t word_at(const void *data, size_t at, size_t bytes)
{
    const unsigned char *from = (const unsigned char *)data + at;
    uint64_t word = 0;

    if (bytes - at >= sizeof word)
        memcpy(&word, from, sizeof word);
    else
        for (size_t i = 0; i < bytes - at; i++)
            word |= (uint64_t)from[i] << (8 * i);
    return word;
}

bool hpfi_key_grow(hpfi_key *key)
{
    int64_t *words = NULL;

    if (key->incomplete || HPFI_ALLOC(words, 4 * key->capacity) != HPF_SUCCESS) {
        key->incomplete = true;
        return false;
    }
    memcpy(words, key->words, key->count * sizeof *words);
    hpfi_key_free(key);
    key->words = words;
    key->capacity *= 4;
    return true;
}

void hpfi_key_add_bytes(hpfi_key *key, const void *data, size_t bytes)
{
    hpfi_key_add(key, data ? (int64_t)bytes : -1);
    if (!data)
        return;
    while (key->capacity - key->count <= bytes / sizeof(int64_t))
        if (!hpfi_key_grow(key))
            return;
    int64_t *word = key->words + key->count;
    for (size_t at = 0; at < bytes; at += sizeof *word)
        *word++ = (int64_t)word_at(data, at, bytes);
    key->count = (size_t)(word - key->words);
}

void hpfi_key_add_text(hpfi_key *key, const char *text)
{
    hpfi_key_add_bytes(key, text, text ? strlen(text) : 0);
}

bool hpfi_key_equals(const hpfi_key *key, const int64_t words[], size_t count)
{
    return !key->incomplete && key->count == count &&
           memcmp(key->words, words, count * sizeof *words) == 0;
}

uint64_t hpfi_key_hash(const hpfi_key *key)
{
    return hpfi_hash_bytes(0, key->words, key->count * sizeof *key->words);
}

void hpfi_key_free(hpfi_key *key)
{
    if (key->words != key->inline_words)
        free(key->words);
    key->words = key->inline_words;
}

uint64_t hpfi_hash_bytes(uint64_t hash, const void *data, size_t bytes)
{
    hash = hpfi_hash_word(hash, data ? bytes : SIZE_MAX);
    for (size_t at = 0; data && at < bytes; at += sizeof(uint64_t))
        hash = hpfi_hash_word(hash, word_at(data, at, bytes));
    return hash;
}
