/* What HPFRT_REPORT, HPFRT_TRACE and HPFRT_COUNTERS ask for. */
#include "report/options.h"

#include "base/key.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *value_of(const char *variable, uint64_t *fingerprint)
{
    const char *value = getenv(variable);

    value = value ? value : "";
    *fingerprint = hpfi_hash_bytes(*fingerprint, value, strlen(value) + 1);
    return value;
}

static hpf_status read_report(const char *value, hpfi_report_options *wishes)
{
    static const char *const names[] = {
        [HPFI_TEXT] = "text", [HPFI_JSON] = "json", [HPFI_HTML] = "html"};
    const size_t length = strcspn(value, ":");

    wishes->report_path = value + length + (value[length] == ':');
    if (!*value)
        return HPF_SUCCESS;
    for (hpfi_report_format format = HPFI_TEXT; format <= HPFI_HTML; format++)
        if (length == strlen(names[format]) && strncasecmp(value, names[format], length) == 0)
            wishes->format = format;
    if (wishes->format == HPFI_NO_REPORT || (value[length] && !*wishes->report_path))
        return HPFI_FAIL(HPF_ERR_ARG,
                         "HPFRT_REPORT is '%.100s', but must be text, json or html, perhaps with a "
                         "colon and a file, as in html:run.html",
                         value);
    return HPF_SUCCESS;
}

static hpf_status add_counter(hpfi_counter_names *counters, const char *name, size_t length)
{
    if (length >= HPFI_COUNTER_NAME_SIZE)
        return HPFI_FAIL(HPF_ERR_LIMIT,
                         "HPFRT_COUNTERS has a name of more than %d bytes: '%.40s...'",
                         HPFI_COUNTER_NAME_SIZE - 1, name);
    for (int c = 0; c < counters->count; c++)
        if (strlen(counters->name[c]) == length && memcmp(counters->name[c], name, length) == 0)
            return HPF_SUCCESS;
    if (counters->count == HPFI_MOST_COUNTERS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "HPFRT_COUNTERS names more than %d events",
                         HPFI_MOST_COUNTERS);
    memcpy(counters->name[counters->count++], name, length);
    return HPF_SUCCESS;
}

static hpf_status read_counters(const char *value, hpfi_counter_names *counters)
{
    static const char separators[] = ", \t\r\n";

    while (*(value += strspn(value, separators))) {
        const size_t length = strcspn(value, separators);
        HPFI_PASS(add_counter(counters, value, length));
        value += length;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_report_options_read(hpfi_report_options *wishes)
{
    *wishes = (hpfi_report_options){0};
    wishes->trace_path = value_of("HPFRT_TRACE", &wishes->fingerprint);
    HPFI_PASS(read_report(value_of("HPFRT_REPORT", &wishes->fingerprint), wishes));
    HPFI_PASS(read_counters(value_of("HPFRT_COUNTERS", &wishes->fingerprint), &wishes->counters));
    if (wishes->counters.count > 0 && wishes->format == HPFI_NO_REPORT)
        wishes->format = HPFI_TEXT;
    return HPF_SUCCESS;
}
