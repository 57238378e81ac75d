/* The report's rows for sequences and their loops. */
#include "sequence/profile.h"

#include "comm/profile/profile.h"
#include "loop/profile.h"

#include <stdio.h>
#include <string.h>

/* A translated loop is named by its source's whole path. */
static const char *short_name(const hpfi_row *row)
{
    return row->name[0] == '/' ? strrchr(row->name, '/') + 1 : row->name;
}

/* A sequence is known by its first loop and its last. */
hpfi_scope hpfi_sequence_scope(const hpfi_sequence *sequence)
{
    hpfi_recorder *recorder = sequence->group->recorder;
    const hpfi_row *first = hpfi_row_of_call(recorder, HPFI_ROW_LOOP, &sequence->loop->call);
    const hpfi_row *last =
        hpfi_row_of_call(recorder, HPFI_ROW_LOOP, &sequence->loop[sequence->loops - 1].call);
    char rest[HPFI_ROW_NAME_SIZE + 32];

    snprintf(rest, sizeof rest, "to %s, %d loops", short_name(last), sequence->loops);
    hpfi_row *row = hpfi_row_named(recorder, HPFI_ROW_SEQUENCE, short_name(first),
                                   sequence->loops > 1 ? rest : NULL);
    return hpfi_scope_open(recorder, row, HPFI_TIME_COMPUTING, 1);
}

void hpfi_sequence_note_limits(const hpfi_sequence *sequence, hpfi_row *row)
{
    if (*sequence->note)
        snprintf(row->note, sizeof row->note, "%s", sequence->note);
}

void hpfi_pass_credit_loops(const hpfi_pass *pass)
{
    const hpfi_chain *chain = pass->chain;

    for (int l = 0; l < chain->loops; l += hpfi_colours_of(chain->loop[l].recorded)) {
        hpfi_recorded *loop = chain->loop[l].recorded;
        hpfi_row *row =
            hpfi_row_of_call(loop->loop->group->recorder, HPFI_ROW_TILED_LOOP, &loop->call);
        row->figure[HPFI_COUNT_CALLS] += pass->steps;
        row->figure[HPFI_TIME_COMPUTING] += loop->time_in_pass;
        row->figure[HPFI_TIME_ELAPSED] += loop->time_in_pass;
        loop->time_in_pass = 0;
    }
}
