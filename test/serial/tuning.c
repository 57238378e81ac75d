/* The text of tuning files, and the finding of a winner. */
#include "tune/file_format.h"

#include "support/harness.h"

#include <stdio.h>
#include <string.h>

#define HEAD "hpfrt-tuning 1\nmachine Some CPU\n"
#define PLAN                                                                                       \
    "plan 00000000000000ab ranks=2 bytes=800 route=mailbox messages=merged-cut threads=one\n"
#define SEQUENCE "sequence ffffffffffffffff ranks=4 bytes=0 cache=524288 steps=rule cells=7\n"
#define CLEAN HEAD PLAN SEQUENCE "end\n"

static void assert_reads_as_clean(const char *bytes, size_t length)
{
    hpfi_tuning tuning;
    char *text = NULL;

    ck_assert_msg(hpfi_tuning_parse(bytes, length, &tuning) == HPF_SUCCESS, "%s", hpfi_message());
    ck_assert_int_eq(hpfi_tuning_print(&tuning, &text, &length), HPF_SUCCESS);
    ck_assert_str_eq(text, CLEAN);
    hpfi_vector_free(&tuning.results);
    free(text);
}

START_TEST(words_stand_for_their_choices)
{
    hpfi_tuning tuning;

    ck_assert_int_eq(hpfi_tuning_parse(CLEAN, strlen(CLEAN), &tuning), HPF_SUCCESS);
    const hpfi_result *plan = hpfi_results_find(&tuning.results, HPFI_TUNED_PLAN, 0xab);
    const hpfi_result *sequence =
        hpfi_results_find(&tuning.results, HPFI_TUNED_SEQUENCE, UINT64_MAX);
    ck_assert(plan && sequence && !hpfi_results_find(&tuning.results, HPFI_TUNED_SEQUENCE, 0xab));
    ck_assert(memcmp(plan->choice.knob, (int[]){2, HPFI_MERGED_CUT, HPFI_ONE_THREAD},
                     sizeof(hpfi_choice)) == 0);
    ck_assert(
        memcmp(sequence->choice.knob, (int[]){524288, HPFI_BY_RULE, 7}, sizeof(hpfi_choice)) == 0);
    hpfi_vector_free(&tuning.results);
}
END_TEST

START_TEST(what_editors_do_to_a_file_changes_nothing)
{
    static const char *const endings[] = {"\r\n", "\r", " \t\n\n", " # caf\xc3\xa9\n"};
    static const char typed[] = "\xef\xbb\xbf\n# mine\nHPFRT-Tuning\t1\n  Machine  Some\tCPU\n"
                                "PLAN 00000000000000AB ranks = 2 bytes=0800 Route=Mailbox "
                                "messages= merged-cut threads =ONE\n" SEQUENCE "END";
    char text[1024];

    assert_reads_as_clean(typed, strlen(typed));
    for (int e = 0; e < COUNT_OF(endings); e++) {
        char *at = text;
        for (const char *c = CLEAN; *c; c++)
            at = stpcpy(at, *c == '\n' ? endings[e] : (char[]){*c, '\0'});
        assert_reads_as_clean(text, strlen(text));
    }
    for (size_t low = 0; low < 2; low++) {
        memset(text, 0, sizeof text);
        text[low] = '\xff';
        text[1 - low] = '\xfe';
        for (size_t c = 0; c < strlen(CLEAN); c++)
            text[2 + 2 * c + low] = CLEAN[c];
        assert_reads_as_clean(text, 2 + 2 * strlen(CLEAN));
    }
}
END_TEST

static void assert_refused(const char *bytes, size_t length, const char *words, bool replaceable)
{
    hpfi_tuning tuning;

    ck_assert_msg(hpfi_tuning_parse(bytes, length, &tuning) != HPF_SUCCESS &&
                      strstr(hpfi_message(), words),
                  "%.200s gave: %s", bytes, hpfi_message());
    ck_assert_msg(tuning.results.count == 0 && tuning.replaceable == replaceable, "%.200s", bytes);
}

START_TEST(damage_is_named)
{
    static const char *const damaged[][2] = {
        {"hpfrt-tuning 1\n" PLAN "end", "line 2 has no valid machine"},
        {"hpfrt-tuning 1\r\nmachine m\r\n\r\nloop", "line 4 has no valid first word"},
        {HEAD PLAN "plan ab", "line 4 has no valid key"},
        {HEAD "plan 0x000000000000ab", "valid key"},
        {HEAD "plan 00000000000000ab ranks=0", "valid ranks"},
        {HEAD "plan 00000000000000ab ranks=1 bytes=9223372036854775808", "valid bytes"},
        {HEAD "plan 00000000000000ab ranks=1 bytes=1 route=1", "valid route"},
        {HEAD "sequence 00000000000000ab ranks=1 bytes=1 cache=0", "valid cache"},
        {HEAD "sequence 00000000000000ab ranks=1 bytes=1 cache=1 steps=257", "valid steps"},
        {HEAD "sequence 00000000000000ab ranks=1 bytes=1 cache=1 steps=1 cells=1 x",
         "valid ending"},
        {CLEAN PLAN, "line 6 follows the end"}};
    static const char *const foreign[][2] = {{"hpfrt-tuning 2\n", "format 2"},
                                             {"hpfrt-tuning\n", "not a tuning file"},
                                             {"int main(void);\n", "not a tuning file"}};

    for (int c = 0; c < COUNT_OF(damaged); c++)
        assert_refused(damaged[c][0], strlen(damaged[c][0]), damaged[c][1], true);
    for (int c = 0; c < COUNT_OF(foreign); c++)
        assert_refused(foreign[c][0], strlen(foreign[c][0]), foreign[c][1], false);
    for (size_t length = strlen("hpfrt-tuning 1"); length < strlen(CLEAN) - 1; length++)
        assert_refused(CLEAN, length, "damaged", true);
}
END_TEST

START_TEST(the_limits_hold_all_that_is_written)
{
    const hpfi_result longest = {
        HPFI_TUNED_PLAN, 0, INT32_MAX, INT64_MAX, {{2, HPFI_PIPELINED_CUT, HPFI_MANY_THREADS}}};
    hpfi_tuning full = {0}, again;
    char *text = NULL, *longer = calloc(HPFI_TUNING_BYTES + 2, 1);
    size_t length = 0;

    memset(full.machine, 'm', HPFI_MACHINE_SIZE - 1);
    for (uint64_t key = 0; key <= HPFI_MOST_RESULTS; key++) {
        hpfi_result result = longest;
        result.key = key;
        ck_assert_int_eq(HPFI_PUSH(&full.results, &result), HPF_SUCCESS);
    }
    ck_assert_int_eq(hpfi_tuning_print(&full, &text, &length), HPF_SUCCESS);
    ck_assert_int_eq(hpfi_tuning_parse(text, length, &again), HPF_SUCCESS);
    ck_assert_uint_eq(again.results.count, HPFI_MOST_RESULTS);
    ck_assert_ptr_null(hpfi_results_find(&again.results, HPFI_TUNED_PLAN, 0));

    sprintf(longer, "%.*s" PLAN "end", (int)(length - strlen("end\n")), text);
    assert_refused(longer, strlen(longer), "limit of 4096 results", true);
    memset(stpcpy(longer, CLEAN), ' ', HPFI_TUNING_BYTES + 1 - strlen(CLEAN));
    assert_reads_as_clean(longer, HPFI_TUNING_BYTES);
    assert_refused(longer, HPFI_TUNING_BYTES + 1, "limit of 1048576 bytes", true);
    hpfi_vector_free(&full.results);
    hpfi_vector_free(&again.results);
    free(text);
    free(longer);
}
END_TEST

START_TEST(a_winner_is_clearly_faster_in_most_rounds)
{
    const hpfi_times times = {{{10, 10, 100, 100, 10}, /* the machine slows down for a while */
                               {9.9, 9.9, 99, 99, 9.9},
                               {1, 1, 101, 101, 11},
                               {9, 500, 90, 90, 9},
                               {9.5, 9.5, 95, 95, 9.5}}};

    ck_assert_int_eq(hpfi_winner(&times, 5, 1, 3), 0);
    ck_assert_int_eq(hpfi_winner(&times, 5, 1, 5), 3);
    ck_assert_int_eq(hpfi_winner(&times, 5, 4, 5), 4);
    ck_assert_int_eq(hpfi_winner(&(hpfi_times){0}, 5, 1, 5), 0);
}
END_TEST

TEST_SUITE("tuning", words_stand_for_their_choices, what_editors_do_to_a_file_changes_nothing,
           damage_is_named, the_limits_hold_all_that_is_written,
           a_winner_is_clearly_faster_in_most_rounds)
