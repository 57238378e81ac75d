/* What each rank owns, stores, sends and receives, counted from the library's own schedules. */
#ifndef EXPLAIN_FIGURES_H
#define EXPLAIN_FIGURES_H

#include "question.h"
#include "schedule/schedule.h"

typedef enum {
    OWNED,  /* elements */
    MEMORY, /* bytes, with the shadow or the target */
    SENDS,
    SENT, /* bytes */
    RECEIVES,
    RECEIVED, /* bytes */
    COPIED,   /* bytes that stay on the rank */
    FIGURES
} figure;

typedef struct {
    hpf_index of[FIGURES];
} figures;

typedef struct {
    int peer;
    hpf_index bytes;
} message;

/* Traffic is summed over at most this many groups of consecutive ranks. */
enum { MOST_GROUPS = 64 };

typedef struct {
    figures *rank;
    figures least, most, total;
    int idle; /* ranks that own nothing */
    int group_size;
    hpf_index traffic[MOST_GROUPS][MOST_GROUPS]; /* bytes, by sender and then receiver */
} survey;

/* `messages` gets the receives and the sends, by hpfi_endpoint. The caller frees both vectors. */
hpf_status figures_of_rank(const question *asked, int rank, figures *found,
                           hpfi_vector messages[2]);

/* All ranks. The limit on the work is shared between `surveys` like this one. */
hpf_status survey_create(const question *asked, int surveys, survey **made);
/* Accepts NULL, leaves NULL. */
void survey_destroy(survey **job);

/* The largest part over the mean of all ranks; 1 for an empty array. */
double survey_imbalance(const survey *job, int ranks);

#endif
