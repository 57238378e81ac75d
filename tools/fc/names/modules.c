/* USE, and the summaries of modules. A summary is the module's source without the bodies of its
 * procedures, so the same parser reads it. */
#include "names/symbols.h"

void (*on_summary)(unit *module);

static table globals;
static int depth;

/* What the compiler's own modules give that translating needs. */
static const char iso_fortran_env[] =
    "module iso_fortran_env\n"
    "integer, parameter :: int8=1, int16=2, int32=4, int64=8, real32=4, real64=8, real128=16\n"
    "integer, parameter :: input_unit=5, output_unit=6, error_unit=0, iostat_end=-1, "
    "iostat_eor=-2\n"
    "end\n";
static const char iso_c_binding[] =
    "module iso_c_binding\n"
    "integer, parameter :: c_short=2, c_int=4, c_long=8, c_long_long=8, c_size_t=8, c_intptr_t=8\n"
    "integer, parameter :: c_int8_t=1, c_int16_t=2, c_int32_t=4, c_int64_t=8, c_bool=1, c_char=1\n"
    "integer, parameter :: c_float=4, c_double=8, c_float_complex=4, c_double_complex=8\n"
    "end\n";

void reset_globals(void)
{
    globals = (table){0};
    depth = 0;
}

void add_global(unit *u)
{
    static unit ambiguous = {.kind = BLOCK_DATA};

    /* One command may compile the files of several programs. */
    table_set(&globals, u->name, u->kind != MODULE && find_global(u->name) ? &ambiguous : u);
}

unit *find_global(const char *name)
{
    return table_find(&globals, name);
}

bool is_built_in_module(const char *name)
{
    return is_among(name, "hpf_library hpf_local_library");
}

static source_file *find_summary(const char *name, position at)
{
    const char *built_in = same(name, "iso_fortran_env") ? iso_fortran_env
                           : same(name, "iso_c_binding") ? iso_c_binding
                                                         : NULL;

    if (built_in)
        return file_of_text(name, built_in, strlen(built_in));
    source_file *file = load_file(format("%s.hpfmod", name));
    if (!file)
        file = load_file(format("%s/%s.hpfmod", settings.module_folder, name));
    return file ? file : find_file(format("%s.hpfmod", name), at.file);
}

scope *find_module(const char *name, position at)
{
    unit *module = find_global(name);
    list lines = {0};

    if (module && module->kind == MODULE) {
        if (!module->is_declared)
            fail(at, "the module '%s' uses itself", name);
        return module->scope;
    }
    const source_file *summary = find_summary(name, at);
    if (!summary)
        return NULL;
    read_source(summary, false, &lines);
    const list units = parse_file(&lines);
    module = units.count == 1 ? units.item[0] : NULL;
    if (!module || module->kind != MODULE || !same(module->name, name))
        fail(at, "%s is damaged; translate the module '%s' again", summary->path, name);
    if (++depth > MOST_NESTING)
        fail(at, "modules may use one another at most %d deep", MOST_NESTING);
    add_global(module);
    declare_unit(module, NULL);
    module->scope->is_open |= strncmp(name, "iso_", 4) == 0;
    on_summary(module);
    module->is_declared = true;
    depth--;
    return module->scope;
}

void declare_use(scope *in, const statement *s)
{
    use_clause *use = NEW(use_clause);
    cursor c = {.next = s->token + 1};

    /* Other modules may have used this one by now, so it could close a cycle. */
    if (in->unit->kind == MODULE && in->unit->is_declared)
        fail(s->at, "in a module, USE must come before all but declarations");
    if (accept(&c, ","))
        expect_name(&c);
    accept(&c, "::");
    use->module = expect_name(&c);
    use->statement = s;
    accept(&c, ",");
    use->only = is_word(c.next, "only") && is_word(c.next + 1, ":");
    for (c.next += use->only ? 2 : 0; c.next->kind == TOKEN_NAME; accept(&c, ",")) {
        const char *local = expect_name(&c);
        if (is_word(c.next, "("))
            c.next = after_group(c.next);
        list_add(&use->local_names, local);
        list_add(&use->remote_names, accept(&c, "=>") ? expect_name(&c) : local);
    }
    if (c.failure)
        require_end(&c, "USE statement");
    if (!is_built_in_module(use->module) && !same(use->module, "xmp_lib")) {
        use->scope = find_module(use->module, s->at);
        in->is_open |= !use->only && (!use->scope || use->scope->is_open);
    }
    for (unit *user = in->unit; user && use->scope; user = user->parent)
        user->is_xmp |= use->scope->unit->is_xmp;
    in->absent = (table){0};
    list_add(&in->uses, use);
}

static void add_line(text *to, const token *first, const char *sentinel)
{
    text_add(to, "%s", sentinel);
    add_tokens(to, first, NULL);
    text_add(to, "\n");
}

static void summarise(text *to, const unit *u)
{
    const char *sentinel = follows_xmp(u) ? "!$xmp " : "!hpf$ ";

    /* Callers must not run one that uses mapped arrays in their parallel loops. */
    text_add(to, "%s", u->uses_mapped && u->pure ? "impure " : "");
    text_add(to, "%s", u->kind != MODULE && is_simple_unit(u) ? "simple " : "");
    add_line(to, u->heading->token, "");
    FOR_EACH(const statement, s, u->specification) {
        if (s->kind != DEFINITION && !is_among(s->token->text, "format data"))
            add_line(to, s->token, s->kind == DIRECTIVE ? sentinel : "");
        FOR_EACH(const logical_line, line, s->lines)
            add_line(to, line->token, line->is_directive ? sentinel : "");
    }
    if (u->routine_mark)
        text_add(to, "integer, parameter :: hpff_routine = %d\n", u->routine_mark);
    if (u->kind == MODULE && u->contained.count > 0) {
        text_add(to, "contains\n");
        FOR_EACH(const unit, inner, u->contained)
            summarise(to, inner);
    }
    text_add(to, "end\n");
}

void write_summary(const unit *module)
{
    text summary = {0};

    text_add(&summary,
             "! What hpfrt-fc knows of this module. It is written anew with the .mod file.\n");
    summarise(&summary, module);
    store_file(format("%s/%s.hpfmod", settings.module_folder, module->name), &summary);
}
