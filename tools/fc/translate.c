/* The order of the passes. */
#include "translate.h"

#include "analyze/device.h"
#include "lower/lower.h"
#include "mappings/mappings.h"
#include "print/listing.h"

void read_translations(const list *translations)
{
    list units = {0};

    reset_globals();
    on_summary = map_unit;
    FOR_EACH(translation, file, *translations) {
        list lines = {0};
        read_source(file->source, file->is_fixed, &lines);
        file->units = parse_file(&lines);
        FOR_EACH(unit, u, file->units)
            list_add(&units, u);
    }
    /* A module is finished before the next unit begins, as that may use it. */
    FOR_EACH(unit, u, units) {
        declare_unit(u, NULL);
        map_unit(u);
        u->is_declared = true;
        add_global(u);
    }
    FOR_EACH(unit, u, units)
        resolve_unit(u);
    FOR_EACH(unit, u, units)
        mark_routines(u);
    FOR_EACH(const unit, u, units)
        if (u->kind == MODULE)
            write_summary(u);
}

text write_translation(const translation *file)
{
    output *result = NEW(output);

    begin_listing();
    switch_output(result);
    FOR_EACH(unit, u, file->units)
        lower_unit(u);
    return result->lines;
}
