/* Realm's proposed C profiling API, with the runtime calls that lead to a profiling response.
 *
 * This header is source compatible with the proposal, not binary compatible. Values marked
 * "placeholder" and the field order of the realm_profiling_* structs are ours, so use constants
 * and fields by name. Released Realm exports spawn, create and copy with other parameter lists. */
#ifndef TICKPROOF_REALM_C_H
#define TICKPROOF_REALM_C_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define REALM_FNPTR __stdcall
#else
#define REALM_FNPTR
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles ---- */

typedef unsigned long long realm_id_t;
typedef realm_id_t realm_event_t;
typedef realm_id_t realm_user_event_t;
typedef realm_id_t realm_processor_t;
typedef realm_id_t realm_memory_t;
typedef realm_id_t realm_region_instance_t;
typedef unsigned realm_task_func_id_t;
typedef unsigned realm_address_space_t;
typedef int realm_field_id_t;
typedef void *realm_coord_t; /* One coordinate for each dimension. */

typedef struct realm_runtime_st *realm_runtime_t;
typedef struct realm_processor_query_st *realm_processor_query_t;
typedef struct realm_memory_query_st *realm_memory_query_t;
typedef struct realm_sparsity_handle_st *realm_sparsity_handle_t;

#define REALM_NO_PROC ((realm_processor_t)0)
#define REALM_NO_MEM ((realm_memory_t)0)
#define REALM_NO_EVENT ((realm_event_t)0) /* Counts as triggered. */
#define REALM_NO_USER_EVENT ((realm_user_event_t)0)
#define REALM_NO_INST ((realm_region_instance_t)0)
#define REALM_WAIT_INFINITE ((int64_t)INT64_MIN)

#define REALM_TASK_ID_PROCESSOR_NOP ((realm_task_func_id_t)0)
#define REALM_TASK_ID_PROCESSOR_INIT ((realm_task_func_id_t)1)
#define REALM_TASK_ID_PROCESSOR_SHUTDOWN ((realm_task_func_id_t)2)
#define REALM_TASK_ID_FIRST_AVAILABLE ((realm_task_func_id_t)4)

typedef enum {
    REALM_SUCCESS = 0,
    REALM_ERROR = -1,
    REALM_ERROR_INVALID_PARAMETER = -2,
    REALM_RUNTIME_ERROR_INVALID_RUNTIME = -3001,
    REALM_RUNTIME_ERROR_NOT_INITIALIZED = -3002,
    REALM_MEMORY_ERROR_INVALID_MEMORY = -5001,
    REALM_PROCESSOR_ERROR_INVALID_PROCESSOR = -6001,
    REALM_PROCESSOR_ERROR_INVALID_PROCESSOR_KIND = -6002,
    REALM_PROCESSOR_ERROR_INVALID_TASK_FUNCTION = -6004,
    REALM_MEMORY_ERROR_INVALID_MEMORY_KIND = -7001,
    REALM_EVENT_ERROR_INVALID_EVENT = -8001,
    REALM_PROCESSOR_QUERY_ERROR_INVALID_QUERY = -9001,
    REALM_PROCESSOR_QUERY_ERROR_INVALID_CALLBACK = -9002,
    REALM_MEMORY_QUERY_ERROR_INVALID_QUERY = -10001,
    REALM_MEMORY_QUERY_ERROR_INVALID_CALLBACK = -10002,
    REALM_REGION_INSTANCE_ERROR_INVALID_DIMS = -12001,
    REALM_REGION_INSTANCE_ERROR_INVALID_FIELDS = -12002,
    REALM_REGION_INSTANCE_ERROR_INVALID_INSTANCE = -12003,
    REALM_REGION_INSTANCE_ERROR_INVALID_EVENT = -12004,
    REALM_REGION_INSTANCE_ERROR_INVALID_PARAMS = -12005,
    REALM_REGION_INSTANCE_ERROR_INVALID_COORD_TYPE = -12006,
    REALM_EXTERNAL_RESOURCE_ERROR_INVALID_BASE = -13002,
    REALM_EXTERNAL_RESOURCE_ERROR_INVALID_SIZE = -13003,
    REALM_EXTERNAL_RESOURCE_ERROR_INVALID_TYPE = -13005,
    REALM_PROFILING_ERROR_INVALID_RESPONSE = -15001,    /* placeholder */
    REALM_PROFILING_ERROR_INVALID_MEASUREMENT = -15002, /* placeholder */
    REALM_PROFILING_ERROR_INVALID_BUFFER = -15003       /* placeholder */
} realm_status_t;

/* ---- Profiling ---- */

typedef enum {
    PMID_OP_STATUS = 0,
    PMID_OP_STATUS_ABNORMAL = 1,
    PMID_OP_BACKTRACE = 2,
    PMID_OP_TIMELINE = 3,
    PMID_OP_EVENT_WAITS = 4,
    PMID_OP_PROC_USAGE = 5,
    PMID_OP_MEM_USAGE = 6,
    PMID_INST_STATUS = 7,
    PMID_INST_STATUS_ABNORMAL = 8,
    PMID_INST_ALLOCRESULT = 9,
    PMID_INST_TIMELINE = 10,
    PMID_INST_MEM_USAGE = 11,
    PMID_PCTRS_CACHE_L1I = 12,
    PMID_PCTRS_CACHE_L1D = 13,
    PMID_PCTRS_CACHE_L2 = 14,
    PMID_PCTRS_CACHE_L3 = 15,
    PMID_PCTRS_IPC = 16,
    PMID_PCTRS_TLB = 17,
    PMID_PCTRS_BP = 18,
    PMID_OP_TIMELINE_GPU = 19,
    PMID_OP_SUBGRAPH_INFO = 20,
    PMID_OP_FINISH_EVENT = 21,
    PMID_OP_COPY_INFO = 22,

    /* Sub-ids are for reading only: request PMID_OP_BACKTRACE or PMID_OP_COPY_INFO. */
    PMID_OP_BACKTRACE_PCS = 1000,       /* placeholder; a list of uintptr_t */
    PMID_OP_BACKTRACE_SYMBOLS = 1001,   /* placeholder; a list of symbols */
    PMID_OP_COPY_INFO_SRC_INST = 2000,  /* placeholder; a list of realm_region_instance_t */
    PMID_OP_COPY_INFO_DST_INST = 3000,  /* placeholder; likewise */
    PMID_OP_COPY_INFO_SRC_FIELD = 4000, /* placeholder; a list of realm_field_id_t */
    PMID_OP_COPY_INFO_DST_FIELD = 5000, /* placeholder; likewise */

    PMID_REALM_LAST = 10000 /* Ids above this belong to clients. */
} realm_profiling_measurement_id_t;

/* The sub-ids of copy-info entry number `entry`. */
#define MAKE_OP_COPY_INFO_SRC_INST_ID(entry) \
    ((realm_profiling_measurement_id_t)(PMID_OP_COPY_INFO_SRC_INST + (entry)))
#define MAKE_OP_COPY_INFO_DST_INST_ID(entry) \
    ((realm_profiling_measurement_id_t)(PMID_OP_COPY_INFO_DST_INST + (entry)))
#define MAKE_OP_COPY_INFO_SRC_FIELD_ID(entry) \
    ((realm_profiling_measurement_id_t)(PMID_OP_COPY_INFO_SRC_FIELD + (entry)))
#define MAKE_OP_COPY_INFO_DST_FIELD_ID(entry) \
    ((realm_profiling_measurement_id_t)(PMID_OP_COPY_INFO_DST_FIELD + (entry)))

#define PMID_OP_BACKTRACE_SYMBOLS_MAX_LENGTH 1024 /* placeholder; includes the terminator */

/* Asks for one response: a task whose arguments hold the measurements and the payload. The ids
 * and the payload are copied on submission. A NULL array of requests holds none, whatever its count. */
typedef struct {
    realm_processor_t response_proc;
    realm_task_func_id_t response_task_id; /* 0 suppresses the response. */
    int priority;
    int report_if_empty; /* Respond even if none of the ids was measured. */
    realm_profiling_measurement_id_t *measurement_ids;
    size_t num_measurements;
    const void *payload;
    size_t payload_size;
} realm_profiling_request_t;

/* The `args` and `arglen` of a response task. */
typedef struct {
    const void *data;
    size_t data_size;
} realm_profiling_response_t;

/* Times are elapsed nanoseconds. A stage that an operation never reached holds LLONG_MIN. */
typedef struct {
    long long create_time;
    long long ready_time;
    long long start_time;
    long long end_time;
    long long complete_time;
} realm_profiling_operation_timeline_t;

typedef struct {
    long long start_time;
    long long end_time;
} realm_profiling_operation_timeline_gpu_t;

typedef struct {
    long long wait_start;
    long long wait_ready;
    long long wait_end;
    realm_event_t wait_event;
} realm_profiling_operation_event_wait_interval_t;

typedef struct {
    realm_processor_t proc;
} realm_profiling_operation_processor_usage_t;

typedef struct {
    realm_memory_t source;
    realm_memory_t target;
    size_t size;
} realm_profiling_operation_memory_usage_t;

/* A stage that an instance never reached holds 0. */
typedef struct {
    realm_region_instance_t instance;
    unsigned long long create_time;
    unsigned long long ready_time;
    unsigned long long delete_time;
} realm_profiling_instance_timeline_t;

typedef struct {
    realm_region_instance_t instance;
    realm_memory_t memory;
    size_t bytes;
} realm_profiling_instance_memory_usage_t;

typedef struct {
    char symbol[PMID_OP_BACKTRACE_SYMBOLS_MAX_LENGTH];
} realm_profiling_operation_backtrace_symbol_t;

typedef enum {
    REALM_COPY_INFO_REQUEST_TYPE_FILL = 0,
    REALM_COPY_INFO_REQUEST_TYPE_REDUCE = 1,
    REALM_COPY_INFO_REQUEST_TYPE_COPY = 2
} realm_profiling_operation_copy_info_request_type_t;

typedef struct {
    realm_region_instance_t src_indirection_inst;
    realm_region_instance_t dst_indirection_inst;
    realm_field_id_t src_indirection_field;
    realm_field_id_t dst_indirection_field;
    realm_profiling_operation_copy_info_request_type_t request_type;
    unsigned num_hops;
} realm_profiling_operation_copy_info_t;

/* Reads one measurement of a response.
 *
 * With `result` and `result_count` both NULL it only tells whether the measurement is there.
 * Event waits, copy info and the sub-ids are lists: `*result_count` is the room in elements going
 * in, and the list's length coming out. A NULL `result` asks for just the length, and too little
 * room gives REALM_PROFILING_ERROR_INVALID_BUFFER. Other measurements are scalars, and ignore the room.
 *
 * Pass a count with every `result`. Without one, the proposal's first revision reads a scalar, and its
 * later revision only tells whether the scalar is there. An implementation follows one of the two. */
realm_status_t realm_profiling_response_get_measurement(const realm_profiling_response_t *response,
                                                        realm_profiling_measurement_id_t id, void *result,
                                                        size_t *result_count);

/* ---- The runtime: one for each process ---- */

realm_status_t realm_get_library_version(const char **version);
realm_status_t realm_runtime_create(realm_runtime_t *runtime);
realm_status_t realm_runtime_get_runtime(realm_runtime_t *runtime);
realm_status_t realm_runtime_init(realm_runtime_t runtime, int *argc, char ***argv);
realm_status_t realm_runtime_collective_spawn(realm_runtime_t runtime, realm_processor_t target_proc,
                                              realm_task_func_id_t task_id, const void *args, size_t arglen,
                                              realm_event_t wait_on, int priority, realm_event_t *event);
realm_status_t realm_runtime_signal_shutdown(realm_runtime_t runtime, realm_event_t wait_on, int result_code);
realm_status_t realm_runtime_wait_for_shutdown(realm_runtime_t runtime);
realm_status_t realm_runtime_destroy(realm_runtime_t runtime);

/* ---- Processors and tasks ---- */

typedef enum {
    NO_KIND,
    TOC_PROC,
    LOC_PROC, /* A CPU. */
    UTIL_PROC,
    IO_PROC,
    PROC_GROUP,
    PROC_SET,
    OMP_PROC,
    PY_PROC
} realm_processor_kind_t;

typedef enum { REALM_REGISTER_TASK_DEFAULT = 0, REALM_REGISTER_TASK_GLOBAL = 1 } realm_register_task_flags_t;

typedef void(REALM_FNPTR *realm_task_pointer_t)(const void *args, size_t arglen, const void *userdata, size_t userlen,
                                                realm_processor_t proc);
/* Any status but REALM_SUCCESS ends the iteration, which then returns it. */
typedef realm_status_t(REALM_FNPTR *realm_processor_query_cb_t)(realm_processor_t proc, void *user_data);

realm_status_t realm_processor_register_task_by_kind(realm_runtime_t runtime, realm_processor_kind_t target_kind,
                                                     realm_register_task_flags_t flags, realm_task_func_id_t task_id,
                                                     realm_task_pointer_t func, void *user_data, size_t user_data_len,
                                                     realm_event_t *event);
realm_status_t realm_processor_spawn(realm_runtime_t runtime, realm_processor_t target_proc,
                                     realm_task_func_id_t task_id, const void *args, size_t arglen,
                                     const realm_profiling_request_t *requests, size_t num_requests,
                                     realm_event_t wait_on, int priority, realm_event_t *event);
realm_status_t realm_processor_query_create(realm_runtime_t runtime, realm_processor_query_t *query);
realm_status_t realm_processor_query_restrict_to_kind(realm_processor_query_t query, realm_processor_kind_t kind);
realm_status_t realm_processor_query_iter(realm_processor_query_t query, realm_processor_query_cb_t cb,
                                          void *user_data, size_t max_queries);
realm_status_t realm_processor_query_destroy(realm_processor_query_t query);

/* ---- Memories ---- */

typedef enum {
    NO_MEMKIND,
    GLOBAL_MEM,
    SYSTEM_MEM,
    REGDMA_MEM,
    SOCKET_MEM,
    Z_COPY_MEM,
    GPU_FB_MEM,
    DISK_MEM,
    HDF_MEM,
    FILE_MEM,
    LEVEL3_CACHE,
    LEVEL2_CACHE,
    LEVEL1_CACHE,
    GPU_MANAGED_MEM,
    GPU_DYNAMIC_MEM
} realm_memory_kind_t;

typedef realm_status_t(REALM_FNPTR *realm_memory_query_cb_t)(realm_memory_t memory, void *user_data);

realm_status_t realm_memory_query_create(realm_runtime_t runtime, realm_memory_query_t *query);
realm_status_t realm_memory_query_restrict_to_kind(realm_memory_query_t query, realm_memory_kind_t kind);
realm_status_t realm_memory_query_restrict_by_capacity(realm_memory_query_t query, size_t min_bytes);
realm_status_t realm_memory_query_iter(realm_memory_query_t query, realm_memory_query_cb_t cb, void *user_data,
                                       size_t max_queries);
realm_status_t realm_memory_query_destroy(realm_memory_query_t query);

/* ---- Events. A poisoned event cancels whatever waits for it. ---- */

/* A timed wait also succeeds when its time runs out. `poisoned` may be NULL. */
realm_status_t realm_event_wait(realm_runtime_t runtime, realm_event_t event, int64_t max_ns, int *poisoned);
realm_status_t realm_event_has_triggered(realm_runtime_t runtime, realm_event_t event, int *has_triggered,
                                         int *poisoned);
realm_status_t realm_user_event_create(realm_runtime_t runtime, realm_user_event_t *event);
realm_status_t realm_user_event_trigger(realm_runtime_t runtime, realm_user_event_t event, realm_event_t wait_on,
                                        int ignore_faults);

/* ---- Instances and copies. Bounds are inclusive. ---- */

typedef enum { REALM_COORD_TYPE_LONG_LONG = 0, REALM_COORD_TYPE_INT = 1 } realm_coord_type_t;

typedef enum {
    REALM_EXTERNAL_RESOURCE_TYPE_CUDA_MEMORY = 0,
    REALM_EXTERNAL_RESOURCE_TYPE_SYSTEM_MEMORY = 1
} realm_external_resource_type_t;

typedef struct {
    realm_external_resource_type_t type;
    union {
        struct {
            int cuda_device_id;
            const void *base;
            size_t size;
            int read_only;
        } cuda_memory;
        struct {
            const void *base;
            size_t size;
            int read_only;
        } system_memory;
    } resource;
} realm_external_resource_t;

typedef struct {
    realm_memory_t memory;
    realm_coord_t lower_bound;
    realm_coord_t upper_bound;
    size_t num_dims;
    realm_coord_type_t coord_type;
    realm_sparsity_handle_t sparsity_map; /* Ignored. */
    realm_field_id_t *field_ids;
    size_t *field_sizes;
    size_t num_fields;
    size_t block_size;                                  /* 1 interleaves the fields. */
    const realm_external_resource_t *external_resource; /* The caller's own storage, or NULL. */
} realm_region_instance_create_params_t;

typedef struct {
    realm_region_instance_t inst;
    realm_field_id_t field_id;
    size_t size;
} realm_copy_src_dst_field_t;

typedef struct {
    realm_copy_src_dst_field_t *srcs;
    realm_copy_src_dst_field_t *dsts;
    size_t num_fields;
    realm_coord_t lower_bound;
    realm_coord_t upper_bound;
    size_t num_dims;
    realm_coord_type_t coord_type;
    realm_sparsity_handle_t sparsity_map; /* Ignored. */
} realm_region_instance_copy_params_t;

/* An instance that does not fit still gets a handle; its event is poisoned. */
realm_status_t realm_region_instance_create(realm_runtime_t runtime,
                                            const realm_region_instance_create_params_t *params,
                                            const realm_profiling_request_t *requests, size_t num_requests,
                                            realm_event_t wait_on, realm_region_instance_t *instance,
                                            realm_event_t *event);
realm_status_t realm_region_instance_copy(realm_runtime_t runtime, const realm_region_instance_copy_params_t *params,
                                          const realm_profiling_request_t *requests, size_t num_requests,
                                          realm_event_t wait_on, int priority, realm_event_t *event);
realm_status_t realm_region_instance_destroy(realm_runtime_t runtime, realm_region_instance_t instance,
                                             realm_event_t wait_on);

#ifdef __cplusplus
}
#endif

#endif
