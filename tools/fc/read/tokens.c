/* Cutting a statement into tokens, and putting them together again. */
#include "base/settings.h"
#include "read/internal.h"

#include <ctype.h>

static const char digits[] = "0123456789";

static size_t name_length(const char *at)
{
    size_t length = 0;

    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '$')
        length++;
    return length;
}

/* Such as `.and.`; 0 if there is none. */
static size_t dotted_length(const char *at)
{
    const size_t letters = at[0] == '.' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz") : 0;

    return letters > 0 && at[1 + letters] == '.' ? letters + 2 : 0;
}

static size_t with_kind(const char *at, size_t length)
{
    return at[length] == '_' ? length + name_length(at + length) : length;
}

static size_t number_length(const char *at, token_kind *kind)
{
    size_t length = strspn(at, digits);

    *kind = TOKEN_INTEGER;
    if (at[length] == '.' && !dotted_length(at + length)) {
        *kind = TOKEN_REAL;
        length += 1 + strspn(at + length + 1, digits);
    }
    if (at[length] && strchr("edq", at[length])) {
        const size_t sign = at[length + 1] == '+' || at[length + 1] == '-';
        const size_t exponent = strspn(at + length + 1 + sign, digits);
        if (exponent > 0) {
            *kind = TOKEN_REAL;
            length += 1 + sign + exponent;
        }
    }
    return with_kind(at, length);
}

/* A doubled quote stands for one. */
static size_t string_length(const char *at)
{
    size_t length = 0;

    while (at[length] == at[0]) {
        const char *end = strchr(at + length + 1, at[0]);
        if (!end)
            return 0;
        length = (size_t)(end + 1 - at);
    }
    return length;
}

static size_t token_length(const char *at, token_kind *kind)
{
    static const char *const pairs[] = {"**", "//", "==", "/=", "<=", ">=", "=>", "::"};

    *kind = TOKEN_STRING;
    if (*at == '\'' || *at == '"')
        return string_length(at);
    if (isdigit((unsigned char)at[*at == '.']))
        return number_length(at, kind);
    *kind = TOKEN_NAME;
    if (isalpha((unsigned char)*at))
        return name_length(at);
    *kind = TOKEN_SIGN;
    if (dotted_length(at))
        return with_kind(at, dotted_length(at));
    for (size_t p = 0; p < sizeof pairs / sizeof *pairs; p++)
        if (strncmp(at, pairs[p], 2) == 0)
            return 2;
    return isgraph((unsigned char)*at) != 0;
}

/* Count them, and keep them unless `tokens` is NULL. */
static size_t scan_tokens(const located_text *statement, token tokens[])
{
    const char *characters = statement->characters.data;
    const size_t end = statement->characters.length;
    size_t count = 0;
    for (size_t at = strspn(characters, " "); at < end; at += strspn(characters + at, " ")) {
        token_kind kind = TOKEN_END;
        const size_t length = token_length(characters + at, &kind);
        if (length == 0)
            fail(statement->at[at], kind == TOKEN_STRING
                                        ? "this character constant has no end"
                                        : "this character has no place in Fortran");
        if (count == MOST_TOKENS)
            fail(statement->at[at], "a statement may have at most %d tokens", MOST_TOKENS);
        if (tokens)
            tokens[count] = (token){kind, at > 0 && characters[at - 1] == ' ',
                                    copy_text(characters + at, length), statement->at[at]};
        count++;
        at += length;
    }
    return count;
}

token *tokenise(const located_text *statement)
{
    const size_t count = scan_tokens(statement, NULL), end = statement->characters.length;
    token *tokens = allocate((count + 3) * sizeof *tokens);

    scan_tokens(statement, tokens);
    /* Three, so that a parser may look ahead. */
    for (size_t n = count; n < count + 3; n++)
        tokens[n] = (token){TOKEN_END, false, "", statement->at[end - 1]};
    return tokens;
}

void add_tokens(text *to, const token *first, const token *end)
{
    for (const token *t = first; t != end && t->kind != TOKEN_END; t++) {
        if (t > first && t->spaced)
            text_append(to, " ", 1);
        text_append(to, t->text, strlen(t->text));
    }
}

token *after_group(const token *open)
{
    const token *t = open;

    for (int depth = 0; t->kind != TOKEN_END; t++) {
        if (t->kind == TOKEN_SIGN)
            depth += (*t->text == '(' || *t->text == '[') - (*t->text == ')' || *t->text == ']');
        if (depth == 0)
            return (token *)t + 1;
    }
    fail(open->at, "this parenthesis is not closed");
}
