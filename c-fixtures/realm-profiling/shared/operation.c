#include "operation.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_COORDINATE = -3 };
static const size_t field_sizes[FIELD_COUNT] = {4, 8, 4, 1};
static const shape larger_than_any_memory = {.dimensions = 1, .extents = {1LL << 46}};

realm_field_id_t field_id(size_t instance, size_t field)
{
    return (realm_field_id_t)(100000 * (instance + 1) + field);
}

static void set_bounds(arguments *out, const shape *box, long long margin)
{
    for (size_t i = 0; i < box->dimensions; i++) {
        out->wide[0][i] = FIRST_COORDINATE - margin;
        out->wide[1][i] = FIRST_COORDINATE + box->extents[i] - 1 + margin;
        out->narrow[0][i] = (int)out->wide[0][i];
        out->narrow[1][i] = (int)out->wide[1][i];
    }
    const bool is_narrow = box->has_int_coordinates;
    out->create.lower_bound = out->copy.lower_bound = is_narrow ? (void *)out->narrow[0] : (void *)out->wide[0];
    out->create.upper_bound = out->copy.upper_bound = is_narrow ? (void *)out->narrow[1] : (void *)out->wide[1];
    out->create.num_dims = out->copy.num_dims = box->dimensions;
    out->create.coord_type = out->copy.coord_type = is_narrow ? REALM_COORD_TYPE_INT : REALM_COORD_TYPE_LONG_LONG;
}

void describe_instance(arguments *out, const operation *self, size_t instance, long long margin)
{
    memset(out, 0, sizeof *out);
    set_bounds(out, &self->shape, margin);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        out->ids[i] = field_id(instance, i);
        out->sizes[i] = field_sizes[i];
    }
    out->create.memory = self->memories[instance];
    out->create.field_ids = out->ids;
    out->create.field_sizes = out->sizes;
    out->create.num_fields = FIELD_COUNT;
    out->create.block_size = self->shape.is_interleaved;
}

/* Member by member, so that the padding stays cleared and the bytes can be compared. */
static void set_endpoint(realm_copy_src_dst_field_t *out, const operation *self, const char *text)
{
    const size_t instance = (size_t)(text[0] - 'a'), field = (size_t)(text[1] - '0');
    if (instance >= INSTANCE_COUNT || field >= FIELD_COUNT) {
        fx_broken("not a route", self->routes);
    }
    out->inst = self->instances[instance];
    out->field_id = field_id(instance, field);
    out->size = field_sizes[field];
}

void describe_copy(arguments *out, const operation *self)
{
    const size_t route_length = sizeof "a0>b0", routes = (strlen(self->routes) + 1) / route_length;
    if (routes > MOST_ROUTES) {
        fx_broken("too many routes", self->routes);
    }
    memset(out, 0, sizeof *out);
    set_bounds(out, &self->shape, 0);
    for (size_t i = 0; i < routes; i++) {
        set_endpoint(&out->sources[i], self, self->routes + i * route_length);
        set_endpoint(&out->destinations[i], self, self->routes + i * route_length + strlen("a0>"));
    }
    out->copy.srcs = out->sources;
    out->copy.dsts = out->destinations;
    out->copy.num_fields = routes;
}

static shape shape_from_parameters(void)
{
    shape box = {.has_int_coordinates = fx_param_or("int_coordinates", 0),
                 .is_interleaved = fx_param_or("interleaved", 0)};
    const char *text = fx_has_param("extents") ? fx_param_text("extents") : "10";
    for (char *end; box.dimensions < MOST_DIMENSIONS && *text != '\0'; text = end + (*end == ',')) {
        box.extents[box.dimensions++] = strtoll(text, &end, 10);
    }
    return box;
}

static void count_run(void *self)
{
    fx_atomic_add(&((operation *)self)->runs, 1);
}

void operation_prepare(operation *self, const char *kind)
{
    *self = (operation){
        .kind = strcmp(kind, "copy") == 0 ? COPY : strcmp(kind, "instance") == 0 ? INSTANCE : TASK,
        .processor = session.cpus[fx_param_or("cpu", 0)],
        .work = {count_run, self},
        .shape = shape_from_parameters(),
        .routes = fx_has_param("routes") ? fx_param_text("routes") : "a0>b0",
    };
    if (self->kind == TASK) {
        return;
    }
    session_find_memories();
    const char *placement = fx_has_param("placement") ? fx_param_text("placement") : "000";
    for (size_t i = 0; i < INSTANCE_COUNT && placement[i] != '\0'; i++) {
        self->memories[i] = session.memories[placement[i] == '1'];
    }
    for (size_t i = 0; self->kind == COPY && i < INSTANCE_COUNT; i++) {
        arguments given;
        realm_event_t allocated = REALM_NO_EVENT;
        describe_instance(&given, self, i, 1);
        REQUIRE(realm_region_instance_create(session.runtime, &given.create, NULL, 0, REALM_NO_EVENT,
                                             &self->instances[i], &allocated));
        await_event(allocated);
    }
}

/* A failed allocation is the only poison that the C API offers. Realm aborts on one unless its
 * result is requested. */
static realm_event_t poisoned_event(void)
{
    operation doomed;
    measurement_id id = PMID_INST_ALLOCRESULT;
    realm_profiling_request_t request = request_for(&id, 1);
    request.response_task_id = TASK_DISCARD;
    operation_prepare(&doomed, "instance");
    doomed.shape = larger_than_any_memory;
    REQUIRE(operation_submit(&doomed, &request, 1, REALM_NO_EVENT));
    if (!await_event(doomed.event)) {
        give_up("the event of an instance that cannot fit is not poisoned");
    }
    return doomed.event;
}

realm_event_t operation_doom(operation *self)
{
    const char *outcome = fx_has_param("outcome") ? fx_param_text("outcome") : "success";
    if (strcmp(outcome, "too_big") == 0) {
        self->shape = larger_than_any_memory;
    }
    return strcmp(outcome, "poisoned") == 0 ? poisoned_event() : REALM_NO_EVENT;
}

realm_status_t operation_submit(operation *self, realm_profiling_request_t *requests, size_t count,
                                realm_event_t wait_on)
{
    arguments given;
    switch (self->kind) {
    case COPY:
        describe_copy(&given, self);
        return realm_region_instance_copy(session.runtime, &given.copy, requests, count, wait_on, 0, &self->event);
    case INSTANCE:
        describe_instance(&given, self, 0, 0);
        return realm_region_instance_create(session.runtime, &given.create, requests, count, wait_on,
                                            &self->instances[0], &self->event);
    default:
        return realm_processor_spawn(session.runtime, self->processor, TASK_CALL, &self->work, sizeof self->work,
                                     requests, count, wait_on, 0, &self->event);
    }
}

bool operation_finish(operation *self)
{
    const bool is_poisoned = await_event(self->event);
    if (self->kind == INSTANCE && !is_poisoned) {
        REQUIRE(realm_region_instance_destroy(session.runtime, self->instances[0], REALM_NO_EVENT));
    }
    return is_poisoned;
}
