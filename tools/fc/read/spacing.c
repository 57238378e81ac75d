/* Finding the keywords of a fixed-form statement once its blanks are gone. */
#include "base/settings.h"
#include "read/internal.h"

#include <ctype.h>

/* Where one is the start of another, the longer comes first. */
static const char *const keywords[] = {"abstract interface",
                                       "allocatable",
                                       "allocate",
                                       "assign",
                                       "associate",
                                       "asynchronous",
                                       "backspace",
                                       "block data",
                                       "byte",
                                       "call",
                                       "case default",
                                       "character",
                                       "class default",
                                       "class is",
                                       "class",
                                       "common",
                                       "complex",
                                       "contains",
                                       "contiguous",
                                       "continue",
                                       "cycle",
                                       "data",
                                       "dimension",
                                       "double complex",
                                       "double precision",
                                       "do",
                                       "elemental",
                                       "else if",
                                       "else where",
                                       "else",
                                       "end associate",
                                       "end block data",
                                       "end block",
                                       "end do",
                                       "end enum",
                                       "endfile",
                                       "end forall",
                                       "end function",
                                       "end if",
                                       "end interface",
                                       "end module",
                                       "end procedure",
                                       "end program",
                                       "end select",
                                       "end submodule",
                                       "end subroutine",
                                       "end type",
                                       "end where",
                                       "entry",
                                       "enumerator",
                                       "error stop",
                                       "exit",
                                       "external",
                                       "extrinsic",
                                       "final",
                                       "flush",
                                       "forall",
                                       "function",
                                       "go to",
                                       "if",
                                       "implicit",
                                       "import",
                                       "impure",
                                       "integer",
                                       "intent",
                                       "interface",
                                       "intrinsic",
                                       "logical",
                                       "module procedure",
                                       "module",
                                       "optional",
                                       "pause",
                                       "pointer",
                                       "print",
                                       "private",
                                       "procedure",
                                       "program",
                                       "protected",
                                       "public",
                                       "pure",
                                       "read",
                                       "real",
                                       "recursive",
                                       "return",
                                       "rewind",
                                       "save",
                                       "select case",
                                       "select type",
                                       "stop",
                                       "subroutine",
                                       "target",
                                       "type is",
                                       "type",
                                       "use",
                                       "value",
                                       "volatile",
                                       "where"};

static const char types[] = "byte character class complex doublecomplex doubleprecision integer "
                            "logical real type";

typedef struct {
    char *letters; /* strings are masked by quotes */
    bool *had_blank, *needs_blank;
} squeezed;

static size_t after_parentheses(const char *letters, size_t at)
{
    for (int depth = 0; letters[at]; at++) {
        depth += (letters[at] == '(') - (letters[at] == ')');
        if (depth == 0)
            return at + 1;
    }
    return at;
}

static size_t after_name(const char *letters, size_t at)
{
    while (isalnum((unsigned char)letters[at]) || letters[at] == '_' || letters[at] == '$')
        at++;
    return at;
}

static size_t after_digits(const char *letters, size_t at)
{
    return at + strspn(letters + at, "0123456789");
}

/* A variable, an equals sign, and no comma outside brackets, which would make it a DO. */
static bool is_assignment(const char *letters, size_t at)
{
    for (at = after_name(letters, at); letters[at] == '(' || letters[at] == '%';)
        at = letters[at] == '(' ? after_parentheses(letters, at) : after_name(letters, at + 1);
    if (letters[at] != '=')
        return false;
    for (int depth = 0; letters[at]; at++) {
        depth += (strchr("([", letters[at]) != NULL) - (strchr(")]", letters[at]) != NULL);
        if (depth == 0 && letters[at] == ',')
            return false;
    }
    return true;
}

/* The length of a keyword at `at`, or 0. */
static size_t length_if_there(const char *letters, size_t at, const char *keyword)
{
    size_t length = 0;

    for (; *keyword; keyword++)
        if (*keyword != ' ' && letters[at + length++] != *keyword)
            return 0;
    return length;
}

static const char *keyword_at(const char *letters, size_t at)
{
    for (size_t k = 0; k < sizeof keywords / sizeof *keywords; k++)
        if (length_if_there(letters, at, keywords[k]) > 0)
            return keywords[k];
    return NULL;
}

/* Whether more of a procedure's heading follows, rather than the names of a declaration. */
static bool begins_heading(const char *letters, size_t at)
{
    const size_t open = after_name(letters, at);
    const char *function = strstr(copy_text(letters + at, open - at), "function");

    return length_if_there(letters, at, "extrinsic(") ||
           (function && function[8] && letters[open] == '(' &&
            is_among(keyword_at(letters, at), "function pure impure elemental recursive") &&
            (isalpha((unsigned char)letters[open + 1]) || letters[open + 1] == ')'));
}

static size_t after_type(const char *letters, size_t at)
{
    if (letters[at] == '*' && letters[at + 1] != '(')
        return after_digits(letters, at + 1);
    at += letters[at] == '*';
    return letters[at] == '(' ? after_parentheses(letters, at) : at;
}

/* Mark the keyword at `at`. Returns where a further one may begin, or 0. */
static size_t mark_keyword(const squeezed *s, size_t at, const char *keyword)
{
    const char *word = copy_text(s->letters + at, length_if_there(s->letters, at, keyword));

    for (const char *letter = keyword; *letter; at += *letter++ != ' ')
        s->needs_blank[at] |= *letter == ' ';
    s->needs_blank[at] = true;
    if (is_among(word, types)) {
        s->needs_blank[at = after_type(s->letters, at)] = true;
        return begins_heading(s->letters, at) ? at : 0;
    }
    if (is_among(word, "if where forall extrinsic elseif") && s->letters[at] == '(') {
        s->needs_blank[at = after_parentheses(s->letters, at)] = true;
        if (!same(word, "elseif"))
            return at;
        if (length_if_there(s->letters, at, "then"))
            s->needs_blank[at + 4] = true;
    } else if (is_among(word, "do assign")) {
        s->needs_blank[at = after_digits(s->letters, at)] = true;
        if (same(word, "assign") && length_if_there(s->letters, at, "to"))
            s->needs_blank[at + 2] = true;
    }
    return is_among(word, "pure impure elemental recursive") ? at : 0;
}

static void mark_blanks(const squeezed *s)
{
    size_t at = after_name(s->letters, 0);

    at = at > 0 && s->letters[at] == ':' && s->letters[at + 1] != ':' ? at + 1 : 0;
    for (int turns = 0; turns < MOST_NESTING && (turns == 0 || at > 0); turns++) {
        const char *keyword = keyword_at(s->letters, at);
        if (!keyword)
            return;
        /* `integer m = 1` is not standard, but its blank shows what is meant. */
        const size_t length = length_if_there(s->letters, at, keyword);
        const bool declares = is_among(copy_text(s->letters + at, length), types) &&
                              s->had_blank[at + length] &&
                              isalpha((unsigned char)s->letters[at + length]);
        if (is_assignment(s->letters, at) && !declares)
            return;
        at = mark_keyword(s, at, keyword);
    }
}

void respace(const located_text *from, located_text *to)
{
    const size_t length = from->characters.length;
    const squeezed s = {allocate(length + 1), allocate(length + 1), allocate(length + 1)};
    size_t *origin = allocate(length * sizeof *origin), count = 0;
    char quote = 0;

    for (size_t i = 0; i < length; i++) {
        const char c = from->characters.data[i];
        if (c == ' ' && !quote) {
            s.had_blank[count] = true;
            continue;
        }
        s.letters[count] = (char)(quote || c == '"' ? '\'' : c);
        origin[count++] = i;
        if (quote ? c == quote : c == '\'' || c == '"')
            quote = (char)(quote ? 0 : c);
    }
    mark_blanks(&s);
    for (size_t i = 0; i < count; i++) {
        /* Blanks beside a comma or an equals sign are harmless, and keep the text readable. */
        const bool harmless =
            i > 0 && s.had_blank[i] && (strchr(",=", s.letters[i - 1]) || s.letters[i] == '=') &&
            !strchr("=<>/", s.letters[i] == '=' ? s.letters[i - 1] : s.letters[i]);
        if (s.needs_blank[i] || harmless)
            located_add(to, ' ', from->at[origin[i]]);
        located_add(to, from->characters.data[origin[i]], from->at[origin[i]]);
    }
}
