/* A text that is refused leaves no results, and one that is accepted says the same when it is
 * written again. */
#include "fuzz/fuzz.h"
#include "tune/file_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hpfi_tuning first, second;
    char *text = NULL;
    size_t length = 0;

    if (hpfi_tuning_parse((const char *)data, size, &first) != HPF_SUCCESS || !*first.machine) {
        assert(first.results.count == 0 && !first.results.items);
        return 0;
    }
    const bool read_back = hpfi_tuning_print(&first, &text, &length) == HPF_SUCCESS &&
                           hpfi_tuning_parse(text, length, &second) == HPF_SUCCESS;
    assert(read_back && first.replaceable && strcmp(first.machine, second.machine) == 0);
    assert(first.results.count == second.results.count);
    for (size_t r = 0; r < first.results.count; r++) {
        const hpfi_result *a = (hpfi_result *)first.results.items + r;
        const hpfi_result *b = (hpfi_result *)second.results.items + r;
        assert(a->kind == b->kind && a->key == b->key && a->ranks == b->ranks);
        assert(a->bytes == b->bytes && memcmp(&a->choice, &b->choice, sizeof a->choice) == 0);
    }
    hpfi_vector_free(&first.results);
    hpfi_vector_free(&second.results);
    free(text);
    return 0;
}
