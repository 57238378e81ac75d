/* The rows of sequences and their loops, for use while the group records. */
#ifndef HPFI_SEQUENCE_PROFILE_H
#define HPFI_SEQUENCE_PROFILE_H

#include "comm/profile/record.h"
#include "sequence/sequence.h"

hpfi_scope hpfi_sequence_scope(const hpfi_sequence *sequence);
/* After a run, which may have planned anew: tell its row what limits the tiling. */
void hpfi_sequence_note_limits(const hpfi_sequence *sequence, hpfi_row *row);
/* After a pass: hand each loop's time in the tiles to its row. */
void hpfi_pass_credit_loops(const hpfi_pass *pass);

#endif
