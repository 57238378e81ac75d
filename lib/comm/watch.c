/* The queries and answers by which waiting ranks compare their histories. */
#include "comm/watch.h"

#include "comm/abort.h"
#include "comm/call_list.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    /* The first four are in milliseconds. */
    LISTEN_EVERY = 50,
    QUERY_EVERY = 400,
    ROLL_CALL_LASTS = 2000,
    LEFT_TO_LOWER_RANK = 3000,
    OVERDUE_ANSWERS = 4,
    /* Bounds on the messages of a large job. */
    MOST_HOPS = 256,
    MOST_RANKS_CALLED = 1024
};

static const char CALLS_DIFFER[] = "the ranks disagree: their collective calls or arguments differ";

typedef enum {
    QUERY,
    ANSWER,
    CYCLE_PROBE, /* a query passed on along the ranks that wait for each other */
    ROLL_CALL,   /* after a proof: what is every rank's call? */
    ROLL_ANSWER
} note_kind;

typedef struct {
    int kind, hops;
    int world_rank;
    bool in_agreement, remembers;
    uint64_t token; /* of the wait that asked */
    /* 0, or the step for which the asker is blocked on the other. An answer repeats it if that rank
     * is done with the step. */
    uint64_t awaited;
    uint64_t epoch, step, agreements;
    uint64_t compared;  /* in an answer: the lesser of the two ranks' steps */
    uint32_t signature; /* after that step, if it `remembers` */
    char text[HPFI_CALL_TEXT_SIZE];
} note;

/* Sends are synchronous, so a rank that is away for long finds one query from each asker. */
typedef struct hpfi_sent_note {
    struct hpfi_sent_note *older;
    MPI_Request request;
    int peer;
    note note;
} sent_note;

/* Where this rank is just now. */
typedef struct {
    hpfi_group *group;
    hpfi_wait *wait;      /* NULL between calls */
    hpfi_call_list *roll; /* NULL until there is proof */
    int answers;
    bool lower_rank_calls; /* the roll too, and will print the same */
    const char *proof;
    int witness; /* the other rank of the proof */
} watcher;

/* The groups of this process, unless several threads may be in the library at once. */
static hpfi_link watched = {&watched, &watched};

static int64_t milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int world_rank(void)
{
    int rank = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

void hpfi_watch_open(hpfi_group *group)
{
    int threading = 0;

    group->watch.next_listen = milliseconds() + QUERY_EVERY;
#ifdef HPFI_SIMULATED /* where each probe would cost simulated time */
    group->watch.closing = true;
#endif
    MPI_Query_thread(&threading);
    if (threading < MPI_THREAD_MULTIPLE)
        hpfi_list_push_front(&watched, &group->watch.link);
}

/* ---- Sending and receiving. A note that cannot be sent is asked for again later. */

static void send_note(hpfi_group *group, int peer, const note *contents)
{
    sent_note *sent = malloc(sizeof *sent);

    if (!sent)
        return;
    sent->peer = peer;
    memcpy(&sent->note, contents, sizeof *contents);
    if (MPI_Issend(&sent->note, sizeof sent->note, MPI_BYTE, peer, HPFI_TAG_WATCH, group->comm,
                   &sent->request) != MPI_SUCCESS) {
        free(sent);
        return;
    }
    sent->older = group->watch.sent;
    group->watch.sent = sent;
}

static void free_received(hpfi_group *group)
{
    for (sent_note **place = &group->watch.sent; *place;) {
        sent_note *sent = *place;
        int received = 1;
        if (MPI_Test(&sent->request, &received, MPI_STATUS_IGNORE) == MPI_SUCCESS && !received) {
            place = &sent->older;
        } else {
            *place = sent->older;
            free(sent);
        }
    }
}

static bool is_unread(const hpfi_group *group, int peer, const note *like)
{
    for (const sent_note *sent = group->watch.sent; sent; sent = sent->older)
        if (sent->peer == peer && sent->note.kind == like->kind &&
            (like->kind == QUERY || sent->note.token == like->token))
            return true;
    return false;
}

static bool receive_note(const hpfi_group *group, note *contents, int *peer)
{
    MPI_Status found;
    int waiting = 0;

    /* A probe may make its progress only after it has looked. */
    for (int look = 0; look < 2 && !waiting; look++)
        if (MPI_Iprobe(MPI_ANY_SOURCE, HPFI_TAG_WATCH, group->comm, &waiting, &found) !=
            MPI_SUCCESS)
            return false;
    if (!waiting)
        return false;
    *peer = found.MPI_SOURCE;
    return MPI_Recv(contents, sizeof *contents, MPI_BYTE, *peer, HPFI_TAG_WATCH, group->comm,
                    MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

bool hpfi_watch_drain(hpfi_group *group)
{
    note dropped;

    group->watch.closing = true;
    hpfi_list_remove(&group->watch.link);
    while (receive_note(group, &dropped, &(int){0}))
        ;
    free_received(group);
    return !group->watch.sent;
}

/* ---- What the notes say. */

static bool is_blocked_on_peer(const hpfi_wait *wait)
{
    return wait && !wait->polls && wait->peer != HPFI_UNKNOWN_PEER;
}

static void start_note(note *made, note_kind kind, const hpfi_group *group, uint64_t token)
{
    const hpfi_history *history = &group->history;

    memset(made, 0, sizeof *made); /* the padding travels too */
    made->kind = (int)kind;
    made->world_rank = world_rank();
    made->token = token;
    made->epoch = history->epoch;
    made->step = history->step;
    made->agreements = history->agreements;
    made->in_agreement = history->in_agreement;
}

static void describe(const watcher *self, const hpfi_group *asked, char text[HPFI_CALL_TEXT_SIZE])
{
    const hpfi_history *history = &self->group->history;

    hpfi_history_describe(history, text);
    const size_t used = strlen(text);
    if (asked != self->group)
        snprintf(text + used, HPFI_CALL_TEXT_SIZE - used, ", on another context");
    else if (history->in_agreement && history->failing)
        snprintf(text + used, HPFI_CALL_TEXT_SIZE - used, ", which fails: %s", hpfi_message());
}

static void answer(hpfi_group *group, int peer, const note *query)
{
    const hpfi_history *history = &group->history;
    note reply;

    start_note(&reply, ANSWER, group, query->token);
    reply.compared = query->step < reply.step ? query->step : reply.step;
    if (history->step > query->awaited &&
        (history->in_flight == 0 || history->in_flight_since > query->awaited))
        reply.awaited = query->awaited;
    reply.remembers = hpfi_history_recall(history, reply.compared, &reply.signature);
    send_note(group, peer, &reply);
}

static void judge(watcher *self, int peer, const note *reply)
{
    const hpfi_history *history = &self->group->history;
    hpfi_wait *wait = self->wait;
    uint32_t mine = 0;

    /* An agreement that both are in will tell all ranks, and lets them return an error. */
    if (reply->epoch != history->epoch ||
        (reply->in_agreement && history->in_agreement && reply->agreements == history->agreements))
        return;
    bool differs = reply->remembers && hpfi_history_recall(history, reply->compared, &mine) &&
                   mine != reply->signature;
    if (reply->awaited > 0 && reply->awaited == wait->step && reply->token == wait->token &&
        wait->peer == peer) {
        /* The first such answer may have overtaken the data, so it takes several. */
        wait->overdue_answers = wait->overdue_peer == peer ? wait->overdue_answers + 1 : 1;
        wait->overdue_peer = peer;
        differs |= wait->overdue_answers == OVERDUE_ANSWERS;
    }
    if (differs) {
        self->proof = CALLS_DIFFER;
        self->witness = peer;
    }
}

/* The sender is blocked on this rank. If this one is blocked too, pass that on. */
static void follow_cycle(watcher *self, const hpfi_group *group, const note *blocked)
{
    const uint64_t step = group->history.step;
    const bool elsewhere = group != self->group;
    note probe;

    if (!is_blocked_on_peer(self->wait) || blocked->awaited == 0 ||
        blocked->epoch != group->history.epoch || step + elsewhere > blocked->awaited ||
        (blocked->kind == QUERY && !elsewhere))
        return;
    if (blocked->token == self->wait->token) {
        self->proof = "the ranks disagree: they wait for each other in different contexts";
        self->witness = self->wait->peer;
        return;
    }
    start_note(&probe, CYCLE_PROBE, self->group, blocked->token);
    probe.awaited = self->wait->step;
    probe.hops = blocked->hops + 1;
    if (probe.hops < MOST_HOPS && !is_unread(self->group, self->wait->peer, &probe))
        send_note(self->group, self->wait->peer, &probe);
}

static void take_note(watcher *self, hpfi_group *group, int peer, const note *taken)
{
    note reply;

    if (taken->kind == QUERY)
        answer(group, peer, taken);
    if (taken->kind == ROLL_CALL) {
        self->lower_rank_calls |= taken->world_rank < world_rank();
        start_note(&reply, ROLL_ANSWER, group, 0);
        describe(self, group, reply.text);
        send_note(group, peer, &reply);
    } else if (taken->kind == ROLL_ANSWER && self->roll) {
        hpfi_call_list_add(self->roll, taken->world_rank, taken->text);
        self->answers++;
    } else if (self->proof || !self->wait) {
        return;
    } else if (taken->kind == ANSWER && group == self->group) {
        judge(self, peer, taken);
    } else if (taken->kind == QUERY || taken->kind == CYCLE_PROBE) {
        follow_cycle(self, group, taken);
    }
}

static void listen_on(watcher *self, hpfi_group *group)
{
    note taken;

    free_received(group);
    for (int peer = 0; receive_note(group, &taken, &peer);)
        take_note(self, group, peer, &taken);
}

static void listen_to_all(watcher *self)
{
    if (!self->group->watch.link.next) {
        listen_on(self, self->group);
        return;
    }
    for (hpfi_link *link = watched.next; link != &watched; link = link->next)
        listen_on(self, HPFI_MEMBER(link, hpfi_group, watch.link));
}

static void query(hpfi_group *group, hpfi_wait *wait)
{
    /* An MPI collective does not say whom it waits for, so the ranks are asked in turn. */
    const int next =
        (group->rank + 1 + (int)(wait->queries % (unsigned)(group->size - 1))) % group->size;
    const int peer = wait->peer == HPFI_UNKNOWN_PEER ? next : wait->peer;
    note asking;

    wait->queries++;
    start_note(&asking, QUERY, group, wait->token);
    asking.awaited = is_blocked_on_peer(wait) ? wait->step : 0;
    if (!is_unread(group, peer, &asking))
        send_note(group, peer, &asking);
}

/* ---- The end. */

static void listen_until(watcher *self, int64_t end, int answers)
{
    while (self->answers < answers && milliseconds() < end) {
        hpfi_pause(1);
        listen_to_all(self);
    }
}

static _Noreturn void stop_job(watcher *self)
{
    hpfi_group *group = self->group;
    hpfi_call_list roll = {0};
    note call;
    int called = 0;

    self->roll = &roll;
    start_note(&call, ROLL_CALL, group, 0);
    describe(self, group, call.text);
    hpfi_call_list_add(&roll, call.world_rank, call.text);
    for (int peer = 0; peer < group->size; peer++)
        if (peer != group->rank && (peer < MOST_RANKS_CALLED || peer == self->witness)) {
            send_note(group, peer, &call);
            called++;
        }
    listen_until(self, milliseconds() + ROLL_CALL_LASTS, called);
    if (self->lower_rank_calls)
        listen_until(self, milliseconds() + LEFT_TO_LOWER_RANK, called + 1);
    hpfi_message_set("%s: %s", group->history.call.name ? group->history.call.name : "libhpfrt",
                     self->proof);
    hpfi_call_list_explain(&roll);
    if (self->answers < group->size - 1)
        hpfi_message_set("%s; %d more did not say", hpfi_message(),
                         group->size - 1 - self->answers);
    hpfi_message_set(
        "%s. All ranks must make the same collective calls in the same order%s", hpfi_message(),
        group->settings.check ? "" : "; HPFRT_CHECK=1 stops at the first that differs");
    hpfi_abort_job(HPF_ERR_MISMATCH);
}

void hpfi_stop_disagreeing_ranks(hpfi_group *group)
{
    stop_job(&(watcher){.group = group, .proof = CALLS_DIFFER});
}

void hpfi_watch_peers(hpfi_group *group, hpfi_wait *wait)
{
    if (group->size == 1 || group->watch.closing)
        return;
    const int64_t now = milliseconds();
    if (wait && wait->next_query == 0)
        wait->next_query = now + QUERY_EVERY;
    if (now < group->watch.next_listen)
        return;
    group->watch.next_listen = now + LISTEN_EVERY;

    watcher self = {.group = group, .wait = wait};
    if (wait && wait->token == 0)
        wait->token = hpfi_hash_word(hpfi_hash_word(group->history.signature, (uint64_t)now),
                                     (uint64_t)world_rank());
    listen_to_all(&self);
    if (self.proof)
        stop_job(&self);
    if (wait && now >= wait->next_query) {
        wait->next_query = now + QUERY_EVERY;
        query(group, wait);
    }
}
