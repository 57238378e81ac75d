/* The translator answers any text with a translation or an error, in either source form. */
#include "base/settings.h"
#include "fuzz/fuzz.h"
#include "process.h"
#include "translate.h"

static void translate(const uint8_t *data, size_t size, bool is_fixed)
{
    list files = {0};
    translation *file = NEW(translation);

    file->source = file_of_text("fuzz.f", (const char *)data, size);
    file->is_fixed = is_fixed;
    list_add(&files, file);
    read_translations(&files);
    const text fortran = write_translation(file);
    assert(strlen(text_of(&fortran)) == fortran.length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    settings.module_folder = scratch_folder();
    /* Fixed form begins with a blank, as its seeds do. */
    if (setjmp(on_failure) == 0)
        translate(data, size, size > 0 && data[0] == ' ');
    release_all();
    return 0;
}
