#include "names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

#define STATUS(name) {REALM_##name, #name}
static const struct {
    realm_status_t status;
    const char *name;
} statuses[] = {
    STATUS(SUCCESS),
    STATUS(ERROR),
    STATUS(ERROR_INVALID_PARAMETER),
    STATUS(RUNTIME_ERROR_INVALID_RUNTIME),
    STATUS(RUNTIME_ERROR_NOT_INITIALIZED),
    STATUS(MEMORY_ERROR_INVALID_MEMORY),
    STATUS(MEMORY_ERROR_INVALID_MEMORY_KIND),
    STATUS(PROCESSOR_ERROR_INVALID_PROCESSOR),
    STATUS(PROCESSOR_ERROR_INVALID_PROCESSOR_KIND),
    STATUS(PROCESSOR_ERROR_INVALID_TASK_FUNCTION),
    STATUS(EVENT_ERROR_INVALID_EVENT),
    STATUS(PROCESSOR_QUERY_ERROR_INVALID_QUERY),
    STATUS(PROCESSOR_QUERY_ERROR_INVALID_CALLBACK),
    STATUS(MEMORY_QUERY_ERROR_INVALID_QUERY),
    STATUS(MEMORY_QUERY_ERROR_INVALID_CALLBACK),
    STATUS(REGION_INSTANCE_ERROR_INVALID_DIMS),
    STATUS(REGION_INSTANCE_ERROR_INVALID_FIELDS),
    STATUS(REGION_INSTANCE_ERROR_INVALID_INSTANCE),
    STATUS(REGION_INSTANCE_ERROR_INVALID_EVENT),
    STATUS(REGION_INSTANCE_ERROR_INVALID_PARAMS),
    STATUS(REGION_INSTANCE_ERROR_INVALID_COORD_TYPE),
    STATUS(PROFILING_ERROR_INVALID_RESPONSE),
    STATUS(PROFILING_ERROR_INVALID_MEASUREMENT),
    STATUS(PROFILING_ERROR_INVALID_BUFFER),
};

const char *status_name(realm_status_t status)
{
    static _Thread_local char number[16];
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        if (statuses[i].status == status) {
            return statuses[i].name;
        }
    }
    snprintf(number, sizeof number, "%d", (int)status);
    return number;
}

static const struct {
    measurement_id id;
    const char *name;
} wire_ids[WIRE_ID_COUNT] = {
    {PMID_OP_STATUS, "status"},
    {PMID_OP_STATUS_ABNORMAL, "status_abnormal"},
    {PMID_OP_BACKTRACE, "backtrace"},
    {PMID_OP_TIMELINE, "timeline"},
    {PMID_OP_EVENT_WAITS, "event_waits"},
    {PMID_OP_PROC_USAGE, "proc_usage"},
    {PMID_OP_MEM_USAGE, "mem_usage"},
    {PMID_INST_STATUS, "inst_status"},
    {PMID_INST_STATUS_ABNORMAL, "inst_status_abnormal"},
    {PMID_INST_ALLOCRESULT, "inst_allocresult"},
    {PMID_INST_TIMELINE, "inst_timeline"},
    {PMID_INST_MEM_USAGE, "inst_mem_usage"},
    {PMID_PCTRS_CACHE_L1I, "pctrs_cache_l1i"},
    {PMID_PCTRS_CACHE_L1D, "pctrs_cache_l1d"},
    {PMID_PCTRS_CACHE_L2, "pctrs_cache_l2"},
    {PMID_PCTRS_CACHE_L3, "pctrs_cache_l3"},
    {PMID_PCTRS_IPC, "pctrs_ipc"},
    {PMID_PCTRS_TLB, "pctrs_tlb"},
    {PMID_PCTRS_BP, "pctrs_bp"},
    {PMID_OP_TIMELINE_GPU, "timeline_gpu"},
    {PMID_OP_SUBGRAPH_INFO, "subgraph_info"},
    {PMID_OP_FINISH_EVENT, "finish_event"},
    {PMID_OP_COPY_INFO, "copy_info"},
};

measurement_id wire_id_at(size_t index)
{
    return wire_ids[index].id;
}

const char *id_name(measurement_id id)
{
    for (size_t i = 0; i < WIRE_ID_COUNT; i++) {
        if (wire_ids[i].id == id) {
            return wire_ids[i].name;
        }
    }
    return "unknown";
}

static bool spells(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

size_t parse_ids(const char *text, measurement_id *ids, size_t room)
{
    size_t count = 0;
    do {
        const size_t length = strcspn(text, "+,"), before = count;
        for (size_t i = 0; i < WIRE_ID_COUNT && count < room; i++) {
            if (spells(text, length, "all") || spells(text, length, wire_ids[i].name)) {
                ids[count++] = wire_ids[i].id;
            }
        }
        if (count < room && spells(text, length, "realm_last")) {
            ids[count++] = PMID_REALM_LAST;
        } else if (count < room && *text >= '0' && *text <= '9') {
            ids[count++] = (measurement_id)strtoul(text, NULL, 10);
        }
        if (count == before) {
            fx_broken("an unknown measurement, or too many", text);
        }
        text += length;
    } while (*text++ == '+');
    return count;
}
