/* The order of the passes. */
#include "translate.h"

#include "lower/lower.h"
#include "mappings/mappings.h"
#include "print/listing.h"

static void declare_all(const list *units)
{
    FOR_EACH(unit, u, *units)
        add_global(u);
    /* A module is finished before the next unit begins, as that may use it. */
    FOR_EACH(unit, u, *units) {
        declare_unit(u, NULL);
        map_unit(u);
        u->is_declared = true;
    }
}

text translate(const source_file *source, bool is_fixed)
{
    static output result;
    list lines = {0};

    result = (output){0};
    reset_globals();
    begin_listing();
    on_summary = map_unit;
    read_source(source, is_fixed, &lines);
    const list units = parse_file(&lines);
    declare_all(&units);
    FOR_EACH(unit, u, units)
        resolve_unit(u);
    FOR_EACH(const unit, u, units)
        if (u->kind == MODULE)
            write_summary(u);
    switch_output(&result);
    FOR_EACH(unit, u, units)
        lower_unit(u);
    return result.lines;
}
