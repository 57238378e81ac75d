/* What advice can be about. The numbers are public: they stay, and hpfrt-explain knows each. */
#ifndef HPFI_REPORT_TOPICS_H
#define HPFI_REPORT_TOPICS_H

typedef enum {
    HPFI_ADVICE_REBUILT = 1,
    HPFI_ADVICE_BACK_TO_BACK,
    HPFI_ADVICE_IMBALANCE,
    HPFI_ADVICE_UNTILED,
    HPFI_ADVICE_WAITING,
    HPFI_ADVICE_STAGED,
    HPFI_ADVICE_CROWDED,
    HPFI_ADVICE_RECREATED,
    HPFI_ADVICE_DENORMALS,
    HPFI_LAST_ADVICE = HPFI_ADVICE_DENORMALS
} hpfi_topic;

static inline const char *hpfi_topic_title(hpfi_topic topic)
{
    static const char *const titles[HPFI_LAST_ADVICE + 1] = {
        [HPFI_ADVICE_REBUILT] = "A schedule or plan is built again and again",
        [HPFI_ADVICE_BACK_TO_BACK] = "Reflects could share a plan",
        [HPFI_ADVICE_IMBALANCE] = "The work is not balanced",
        [HPFI_ADVICE_UNTILED] = "A sequence is not tiled as far as it could be",
        [HPFI_ADVICE_WAITING] = "Every rank waits a lot",
        [HPFI_ADVICE_STAGED] = "Device arrays go through the host",
        [HPFI_ADVICE_CROWDED] = "There are more threads than processors",
        [HPFI_ADVICE_RECREATED] = "Arrays or sequences are made again and again",
        [HPFI_ADVICE_DENORMALS] = "A kernel computes with denormal numbers"};

    return titles[topic];
}

#endif
