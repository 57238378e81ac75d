/* Expressions as text. The tree keeps the source's parentheses, so none are added. */
#include "names/intrinsics.h"
#include "print/print.h"

static void add_expression(text *to, const expression *e);

static void add_operands(text *to, const list *operands, int first, const char *between)
{
    for (int n = first; n < operands->count; n++) {
        text_add(to, "%s", n > first ? between : "");
        if (operands->item[n])
            add_expression(to, operands->item[n]);
    }
}

static void add_range(text *to, const expression *range, const char *between)
{
    const list given = {range->operands.item, operand(range, 2) ? 3 : 2, 0};

    add_operands(to, &given, 0, between);
}

/* NULL unless it is one of HPF's inquiries about the processors. */
static const char *processor_inquiry(const char *name)
{
    const char *ranks = settings.serial ? "1" : "hpff_ranks()";

    if (is_among(name, "number_of_processors active_num_procs"))
        return ranks;
    if (is_among(name, "processors_shape active_procs_shape"))
        return format("[%s]", ranks);
    return !same(name, "my_processor") ? NULL : settings.serial ? "0" : "hpff_rank()";
}

static bool add_library_inquiry(text *to, const expression *e)
{
    const expression *array = argument_of(e, "array"), *dim = argument_of(e, "dim");

    if (processor_inquiry(e->text)) {
        text_add(to, "%s", processor_inquiry(e->text));
    } else if (same(e->text, "ilen") && dim) {
        const char *i = spelling_of(dim);
        text_add(to, "(bit_size(%s) - leadz(merge(not(%s), %s, %s < 0)))", i, i, i, i);
    } else if (strncmp(e->text, "global_", 7) == 0 && array && settings.serial) {
        text_add(to, "%s(%s)", e->text + 7, spelling_of_all(&e->operands));
    } else if (strncmp(e->text, "global_", 7) == 0 && array) {
        text_add(to, "hpff_%s(hpff_loc(%s), %d%s%s)", e->text, array->text, array->rank,
                 dim ? ", " : "", dim ? format("hpff_int(%s, 4)", spelling_of(dim)) : "");
    } else {
        return false;
    }
    return true;
}

static void add_expression(text *to, const expression *e)
{
    if (e->keyword)
        text_add(to, "%s=", e->keyword);
    if (e->intrinsic && e->intrinsic->kind == LIBRARY && add_library_inquiry(to, e))
        return;
    switch (e->kind) {
    case SUBSCRIPTED:
    case COMPONENT:
        add_expression(to, operand(e, 0));
        text_add(to, e->kind == COMPONENT ? "%%%s" : "(", e->text);
        add_operands(to, &e->operands, 1, ", ");
        text_add(to, "%s", e->kind == COMPONENT ? "" : ")");
        break;
    case APPLICATION:
    case PARENTHESES:
        if (calls_intrinsic(e, "allocated") && operand(e, 0) &&
            is_mapped_reference(operand(e, 0))) {
            text_add(to, "hpff_associated(%s)", operand(e, 0)->text);
            break;
        }
        text_add(to, "%s(", e->kind == APPLICATION ? e->text : "");
        add_operands(to, &e->operands, 0, ", ");
        text_add(to, ")");
        break;
    case OPERATION:
        text_add(to, "%s%s", e->operands.count == 1 ? e->text : "",
                 e->operands.count == 1 && e->text[0] == '.' ? " " : "");
        add_operands(to, &e->operands, 0,
                     format(is_among(e->text, "* / **") ? "%s" : " %s ", e->text));
        break;
    case TRIPLET:
        add_range(to, e, ":");
        break;
    case CONSTRUCTOR:
        text_add(to, "[%s%s", e->text ? e->text : "", e->text ? " :: " : "");
        add_operands(to, &e->operands, 0, ", ");
        text_add(to, "]");
        break;
    case IMPLIED_DO:
        text_add(to, "(");
        add_operands(to, &e->operands, 2, ", ");
        text_add(to, ", %s = ", operand(e, 0)->text);
        add_range(to, operand(e, 1), ", ");
        text_add(to, ")");
        break;
    default:
        text_append(to, e->text, strlen(e->text));
    }
}

const char *spelling_of(const expression *e)
{
    expression bare = *e;
    text spelling = {0};

    bare.keyword = NULL;
    add_expression(&spelling, &bare);
    return text_of(&spelling);
}

const char *spelling_of_all(const list *expressions)
{
    text spelling = {0};

    add_operands(&spelling, expressions, 0, ", ");
    return text_of(&spelling);
}

const char *spelling_of_tokens(const token *first, const token *end)
{
    text spelling = {0};

    for (const token *t = first; t != end && t->kind != TOKEN_END; t++) {
        const char *inquiry =
            is_word(t + 1, "(") && is_word(t + 2, ")") ? processor_inquiry(t->text) : NULL;
        text_add(&spelling, "%s%s", t > first && t->spaced ? " " : "", inquiry ? inquiry : t->text);
        t += inquiry && (!end || t + 2 < end) ? 2 : 0;
    }
    return text_of(&spelling);
}

const char *c_string(const char *characters)
{
    text quoted = {0};

    for (; *characters; characters++) {
        const bool is_plain = (unsigned char)*characters >= ' ' && *characters != '\\';
        text_add(&quoted, *characters == '\'' ? "''" : "%c", is_plain ? *characters : '?');
    }
    return format("'%s'//hpff_nul", text_of(&quoted));
}
