/* A template of --nest is refused, or fills in with no placeholder left. */
#include "template/template.h"
#include "fuzz/fuzz.h"

static void fill(const list *lines)
{
    list values[PLACEHOLDERS] = {{0}};

    for (int which = 0; which < PLACEHOLDERS; which++)
        for (int n = 0; n < which % 3; n++)
            list_add(&values[which], "x");
    assert(!strpbrk(filled(lines, values), "{}"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (setjmp(on_failure) == 0) {
        read_template(file_of_text("fuzz", (const char *)data, size));
        for (int n = 0; n < 2; n++) {
            fill(&directive_set.form[n].before);
            fill(&directive_set.form[n].innermost);
            fill(&directive_set.form[n].after);
        }
        fill(&directive_set.routine);
        fill(&directive_set.device);
    }
    release_all();
    return 0;
}
