/* Memory, texts, lists and tables. All last until release_all(), or the end. */
#ifndef FC_BASE_CONTAINERS_H
#define FC_BASE_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Zeroed. The program ends if there is none. */
void *allocate(size_t bytes);
void release_all(void);
#define NEW(type) ((type *)allocate(sizeof(type)))

char *copy_text(const char *characters, size_t length);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

static inline bool same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* Whether a word is among those of a list with single blanks between them. */
bool is_among(const char *word, const char *words);
uint64_t hash_of(const char *characters);

/* All three are empty when zeroed. */
typedef struct {
    char *data;
    size_t length, room;
} text;

void text_append(text *to, const char *characters, size_t length);
void text_add(text *to, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
/* The same, after a comma unless it is the first. */
void text_add_item(text *to, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

static inline const char *text_of(const text *from)
{
    return from->data ? from->data : "";
}

typedef struct {
    void **item;
    int count, room;
} list;

void list_add(list *to, const void *item);
bool list_has(const list *in, const void *item);
/* Add it unless it is there. */
void list_include(list *in, const void *item);

/* Items may be NULL, and may be added meanwhile. The position is `name_at`. Leave by `return`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a name */
#define FOR_EACH(type, name, in)                                                                   \
    for (int name##_at = 0, name##_due = 1; name##_at < (in).count; name##_at++, name##_due = 1)   \
        for (type *name = (in).item[name##_at]; name##_due; name##_due = 0)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    struct table_entry *entry;
    size_t count, room;
} table;

void *table_find(const table *in, const char *key);
void table_set(table *in, const char *key, void *value);

#endif
