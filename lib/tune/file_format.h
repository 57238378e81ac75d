/* The text of a tuning file, which docs/tuning.md defines. Nothing here needs MPI or a file. */
#ifndef HPFI_TUNE_FILE_FORMAT_H
#define HPFI_TUNE_FILE_FORMAT_H

#include "tune/choice.h"

enum { HPFI_TUNING_BYTES = 1 << 20, HPFI_MACHINE_SIZE = 256 };

typedef struct {
    bool replaceable;                /* it is blank, or starts as a file of our format does */
    char machine[HPFI_MACHINE_SIZE]; /* "" if the text is blank */
    hpfi_vector results;             /* hpfi_result, oldest first; the caller frees it */
} hpfi_tuning;

/* Takes any bytes. A failure leaves no results, and its message completes "it is ignored: ". */
hpf_status hpfi_tuning_parse(const char *bytes, size_t length, hpfi_tuning *tuning);

/* The text for the latest HPFI_MOST_RESULTS results. Free it. */
hpf_status hpfi_tuning_print(const hpfi_tuning *tuning, char **bytes, size_t *length);

/* Append words to a machine's name, as the parser would give them back. What does not fit is lost.
 */
void hpfi_machine_append(char machine[HPFI_MACHINE_SIZE], const char *words, size_t length);

#endif
