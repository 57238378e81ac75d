/* Reading: from a file in either source form to statements as tokens. */
#ifndef FC_READ_READ_H
#define FC_READ_READ_H

#include "base/diagnostics.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_STRING,
    TOKEN_SIGN
} token_kind;

typedef struct {
    token_kind kind;
    bool spaced;      /* a blank comes before it */
    const char *text; /* in lower case, but for strings */
    position at;
} token;

/* A statement or directive, with its continuations joined. The last token is TOKEN_END. */
typedef struct {
    int label;
    bool is_directive;
    token *token;
    bool is_xmp; /* the directive is XcalableMP's */
} logical_line;

/* Append the file's lines, and those that it includes. */
void read_source(const source_file *file, bool is_fixed, list *lines);

/* Fail if the line is `#pragma xmp`, which a C compiler would pass over. */
void refuse_xmp_for_c(const char *line, position at);

/* The path of a file that `from` names, or NULL: it is beside that, or in an -I folder. */
source_file *find_file(const char *name, const source_file *from);

/* The tokens from `first` to before `end`, or to the end of the line if that is NULL. */
void add_tokens(text *to, const token *first, const token *end);
/* The token after the parenthesis that closes the one at `open`. */
token *after_group(const token *open);

static inline bool is_word(const token *t, const char *word)
{
    return t->kind != TOKEN_STRING && same(t->text, word);
}

#endif
