/* One copy of hundreds of fields, from one instance into one other or into many. */
#include <realm/realm_c.h>

#include "shared/operation.h"

enum { FIELDS = 300, POINTS = 3, FIELD_SIZE = 4, FIRST_ID = 70000 };

/* The source, then the destinations. Field i goes to destination i % destinations. */
static realm_region_instance_t instances[1 + FIELDS];
static size_t destinations;
static long long lower = 0, upper = POINTS - 1;

/* Returns the bytes that the first instance reports. */
static uint64_t create_instances(void)
{
    static realm_field_id_t ids[FIELDS];
    static size_t sizes[FIELDS];
    measurement_id usage = PMID_INST_MEM_USAGE;
    realm_profiling_request_t request = request_for(&usage, 1);
    for (size_t i = 0; i <= destinations; i++) {
        size_t fields = 0;
        for (size_t field = i == 0 ? 0 : i - 1; field < FIELDS; field += i == 0 ? 1 : destinations) {
            ids[fields] = (realm_field_id_t)(FIRST_ID + field + (i == 0 ? 0 : FIELDS));
            sizes[fields++] = FIELD_SIZE;
        }
        const realm_region_instance_create_params_t shape = {
            .memory = session.memories[0], .lower_bound = &lower, .upper_bound = &upper, .num_dims = 1,
            .coord_type = REALM_COORD_TYPE_LONG_LONG, .field_ids = ids, .field_sizes = sizes, .num_fields = fields};
        realm_event_t allocated = REALM_NO_EVENT;
        REQUIRE(realm_region_instance_create(session.runtime, &shape, &request, i == 0, REALM_NO_EVENT, &instances[i],
                                             &allocated));
        await_event(allocated);
    }
    return wire_word(&delivery_with(usage, 1)->bytes, usage, 2);
}

static const response_bytes *copy_every_field(void)
{
    static realm_copy_src_dst_field_t sources[FIELDS], targets[FIELDS];
    for (size_t i = 0; i < FIELDS; i++) {
        sources[i] = (realm_copy_src_dst_field_t){
            .inst = instances[0], .field_id = (realm_field_id_t)(FIRST_ID + i), .size = FIELD_SIZE};
        targets[i] = sources[i];
        targets[i].inst = instances[1 + i % destinations];
        targets[i].field_id += FIELDS;
    }
    const realm_region_instance_copy_params_t copy = {
        .srcs = sources, .dsts = targets, .num_fields = FIELDS, .lower_bound = &lower, .upper_bound = &upper,
        .num_dims = 1, .coord_type = REALM_COORD_TYPE_LONG_LONG};
    measurement_id ids[] = {PMID_OP_MEM_USAGE, PMID_OP_COPY_INFO};
    realm_profiling_request_t request = request_for(ids, COUNT_OF(ids));
    realm_event_t copied = REALM_NO_EVENT;
    REQUIRE(realm_region_instance_copy(session.runtime, &copy, &request, 1, REALM_NO_EVENT, 0, &copied));
    await_event(copied);
    return &delivery_with(PMID_OP_COPY_INFO, 2)->bytes;
}

static void observe_entries(wire_cursor body)
{
    size_t listings[FIELDS] = {0}, listed_once = 0, wrong_routes = 0;
    const uint64_t entries = wire_take(&body, 8);
    for (uint64_t i = 0; i < entries && !body.failed; i++) {
        wire_copy_entry entry = wire_take_copy_entry(&body);
        const uint64_t from = wire_take(&entry.parts[SOURCE_INSTANCES], 8);
        const uint64_t to = wire_take(&entry.parts[DESTINATION_INSTANCES], 8);
        while (entry.parts[SOURCE_FIELDS].left >= 4) {
            const uint64_t field = wire_take(&entry.parts[SOURCE_FIELDS], 4) - FIRST_ID;
            const uint64_t target = wire_take(&entry.parts[DESTINATION_FIELDS], 4) - FIRST_ID - FIELDS;
            if (field < FIELDS && target == field && from == instances[0] && to == instances[1 + field % destinations]) {
                listings[field]++;
            } else {
                wrong_routes++;
            }
        }
    }
    for (size_t i = 0; i < FIELDS; i++) {
        listed_once += listings[i] == 1;
    }
    FX_UINT("entries", entries);
    FX_UINT("fields_listed_once", listed_once);
    FX_UINT("wrong_routes", wrong_routes);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    destinations = (size_t)fx_param("destinations");
    if (destinations < 1 || destinations > FIELDS) {
        fx_broken("too many or too few destinations", fx_param_text("destinations"));
    }
    session_start();
    session_find_memories();
    FX_UINT("source_bytes", create_instances());
    const response_bytes *response = copy_every_field();
    FX_STRING("format_flaw", wire_flaw(response));
    FX_UINT("copied_bytes", wire_word(response, PMID_OP_MEM_USAGE, 2));
    observe_entries(wire_body(response, PMID_OP_COPY_INFO));
    session_stop();
    return fx_end();
}
