/* What the calls around profiling refuse. */
#include <realm/realm_c.h>

#include "shared/operation.h"

/* A processor's handle has the wrong tag for an event, a memory or an instance. */
#define WRONG_HANDLE session.cpus[0]
#define NO_COORDINATE_TYPE ((realm_coord_type_t)7)

static realm_runtime_t runtime;
static realm_event_t event;

static void REALM_FNPTR idle(const void *args, size_t arglen, const void *data, size_t size, realm_processor_t on)
{
    (void)args, (void)arglen, (void)data, (void)size, (void)on;
}

static const char *spawn(realm_runtime_t in, realm_processor_t on, realm_event_t wait_on)
{
    return status_name(realm_processor_spawn(in, on, TASK_CALL, NULL, 0, NULL, 0, wait_on, 0, &event));
}

static const char *register_task(realm_processor_kind_t kind, realm_task_pointer_t body)
{
    return status_name(realm_processor_register_task_by_kind(runtime, kind, REALM_REGISTER_TASK_DEFAULT,
                                                             TASK_RESPONSE + 1, body, NULL, 0, &event));
}

static void refuse_tasks(void)
{
    FX_STRING("no_runtime", spawn(NULL, session.cpus[0], REALM_NO_EVENT));
    FX_STRING("no_processor", spawn(runtime, REALM_NO_PROC, REALM_NO_EVENT));
    FX_STRING("bad_event", spawn(runtime, session.cpus[0], WRONG_HANDLE));
    FX_STRING("no_function", register_task(LOC_PROC, NULL));
    FX_STRING("no_kind", register_task(NO_KIND, idle));
}

static void refuse_events(void)
{
    int has_triggered;
    FX_STRING("bad_wait", status_name(realm_event_wait(runtime, WRONG_HANDLE, REALM_WAIT_INFINITE, NULL)));
    FX_STRING("bad_poll", status_name(realm_event_has_triggered(runtime, WRONG_HANDLE, &has_triggered, NULL)));
    FX_STRING("bad_trigger", status_name(realm_user_event_trigger(runtime, WRONG_HANDLE, REALM_NO_EVENT, 0)));
    FX_STRING("bad_shutdown", status_name(realm_runtime_signal_shutdown(runtime, WRONG_HANDLE, 0)));
    FX_STRING("no_event_output", status_name(realm_user_event_create(runtime, NULL)));
    FX_STRING("no_poll_output", status_name(realm_event_has_triggered(runtime, REALM_NO_EVENT, NULL, NULL)));
}

static void refuse_queries(void)
{
    realm_processor_query_t processors;
    REQUIRE(realm_processor_query_create(runtime, &processors));
    FX_RECORD("processors");
    FX_STRING("no_output", status_name(realm_processor_query_create(runtime, NULL)));
    FX_STRING("no_query", status_name(realm_processor_query_destroy(NULL)));
    FX_STRING("no_kind", status_name(realm_processor_query_restrict_to_kind(processors, NO_KIND)));
    FX_STRING("no_callback", status_name(realm_processor_query_iter(processors, NULL, NULL, SIZE_MAX)));
    fx_close_record();
    REQUIRE(realm_processor_query_destroy(processors));

    realm_memory_query_t memories;
    REQUIRE(realm_memory_query_create(runtime, &memories));
    FX_RECORD("memories");
    FX_STRING("no_output", status_name(realm_memory_query_create(runtime, NULL)));
    FX_STRING("no_query", status_name(realm_memory_query_destroy(NULL)));
    FX_STRING("no_kind", status_name(realm_memory_query_restrict_to_kind(memories, NO_MEMKIND)));
    FX_STRING("no_callback", status_name(realm_memory_query_iter(memories, NULL, NULL, SIZE_MAX)));
    fx_close_record();
    REQUIRE(realm_memory_query_destroy(memories));
}

static operation subject;
static arguments given;

/* Makes the call with the arguments as they are, and then puts them right again. */
static const char *submit(bool has_parameters, realm_event_t wait_on, realm_event_t *finished)
{
    realm_region_instance_t instance;
    const realm_status_t status =
        subject.kind == COPY
            ? realm_region_instance_copy(runtime, has_parameters ? &given.copy : NULL, NULL, 0, wait_on, 0, finished)
            : realm_region_instance_create(runtime, has_parameters ? &given.create : NULL, NULL, 0, wait_on, &instance,
                                           finished);
    subject.kind == COPY ? describe_copy(&given, &subject) : describe_instance(&given, &subject, 0, 0);
    return status_name(status);
}

static const char *submit_spoilt(void)
{
    return submit(true, REALM_NO_EVENT, &event);
}

static void refuse_instances_or_copies(void)
{
    operation_prepare(&subject, fx_param_text("scenario"));
    FX_STRING("no_parameters", submit(false, REALM_NO_EVENT, &event));
    FX_STRING("bad_event", submit(true, WRONG_HANDLE, &event));
    FX_STRING("no_event_output", submit(true, REALM_NO_EVENT, NULL));
    given.create.num_dims = given.copy.num_dims = 0;
    FX_STRING("no_dimensions", submit_spoilt());
    given.create.upper_bound = given.copy.lower_bound = NULL;
    FX_STRING("no_bound", submit_spoilt());
    given.create.num_fields = given.copy.num_fields = 0;
    FX_STRING("no_fields", submit_spoilt());
    given.create.coord_type = given.copy.coord_type = NO_COORDINATE_TYPE;
    FX_STRING("bad_coordinate_type", submit_spoilt());
    if (subject.kind == COPY) {
        given.destinations[0].inst = REALM_NO_INST;
        FX_STRING("no_instance", submit_spoilt());
        given.sources[0].size = given.destinations[0].size = 0;
        FX_STRING("no_size", submit_spoilt());
    } else {
        given.create.memory = REALM_NO_MEM;
        FX_STRING("no_memory", submit_spoilt());
        FX_STRING("no_instance", status_name(realm_region_instance_destroy(runtime, REALM_NO_INST, REALM_NO_EVENT)));
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    session_start();
    runtime = session.runtime;
    if (fx_param_is("scenario", "task")) {
        refuse_tasks();
    } else if (fx_param_is("scenario", "event")) {
        refuse_events();
    } else if (fx_param_is("scenario", "query")) {
        refuse_queries();
    } else {
        refuse_instances_or_copies();
    }
    session_stop();
    return fx_end();
}
