/* Copies of seeded random shapes, from arrays of our own through an instance of the runtime's and back. */
#include "routines.h"

#include <limits.h>
#include <string.h>

enum { FIELDS = 2, ARRAY_ALIGNMENT = 256 };

typedef struct {
    size_t dimensions;
    bool is_narrow;
    long long lower[MOST_DIMENSIONS], upper[MOST_DIMENSIONS];
} box;

typedef union {
    long long wide[MOST_DIMENSIONS];
    int narrow[MOST_DIMENSIONS];
} corner;

static realm_coord_t as_corner(corner *out, const box *shaped, const long long *coordinates)
{
    for (size_t i = 0; i < shaped->dimensions; i++) {
        if (shaped->is_narrow) {
            out->narrow[i] = (int)coordinates[i];
        } else {
            out->wide[i] = coordinates[i];
        }
    }
    return out;
}

static realm_coord_type_t type_in(const box *shaped)
{
    return shaped->is_narrow ? REALM_COORD_TYPE_INT : REALM_COORD_TYPE_LONG_LONG;
}

/* Each dimension lies across a place where a narrower number wraps. */
static box random_box(uint64_t *seed)
{
    static const long long edges[] = {0, 1 << 15, -(1 << 16), 1 << 24, 1LL << 31, -(1LL << 31), 1LL << 32, (1LL << 53) + 1};
    box drawn = {.dimensions = 1 + fx_random(seed) % MOST_DIMENSIONS, .is_narrow = fx_random(seed) % 3 == 0};
    for (size_t i = 0; i < drawn.dimensions; i++) {
        drawn.lower[i] = edges[fx_random(seed) % (drawn.is_narrow ? 4 : COUNT_OF(edges))] - 2;
        drawn.upper[i] = drawn.lower[i] + 3 + (long long)(fx_random(seed) % 3);
    }
    return drawn;
}

static box part_of(box whole, uint64_t *seed)
{
    for (size_t i = 0; i < whole.dimensions; i++) {
        whole.lower[i] += (long long)(fx_random(seed) % 2);
        whole.upper[i] -= (long long)(fx_random(seed) % 3);
    }
    return whole;
}

static size_t points_of(const box *shaped)
{
    size_t points = 1;
    for (size_t i = 0; i < shaped->dimensions; i++) {
        points *= (size_t)(shaped->upper[i] - shaped->lower[i] + 1);
    }
    return points;
}

/* The first dimension varies fastest. */
static bool holds_point(const box *part, const box *whole, size_t point)
{
    bool is_inside = true;
    for (size_t i = 0; i < whole->dimensions; i++) {
        const size_t extent = (size_t)(whole->upper[i] - whole->lower[i] + 1);
        const long long coordinate = whole->lower[i] + (long long)(point % extent);
        is_inside &= part->lower[i] <= coordinate && coordinate <= part->upper[i];
        point /= extent;
    }
    return is_inside;
}

static realm_region_instance_t new_instance(const box *shaped, realm_region_instance_create_params_t params)
{
    corner lower, upper;
    realm_region_instance_t instance;
    realm_event_t allocated;
    params.memory = session.memories[0];
    params.lower_bound = as_corner(&lower, shaped, shaped->lower);
    params.upper_bound = as_corner(&upper, shaped, shaped->upper);
    params.num_dims = shaped->dimensions;
    params.coord_type = type_in(shaped);
    REQUIRE(realm_region_instance_create(session.runtime, &params, NULL, 0, REALM_NO_EVENT, &instance, &allocated));
    fx_demand(NULL, !await_event(allocated), "an instance of %lu points, whose first field has %lu bytes, did not fit%s",
              (unsigned long)points_of(shaped), (unsigned long)params.field_sizes[0],
              params.external_resource == NULL ? "" : " its array");
    return instance;
}

typedef struct {
    void *block;
    unsigned char *bytes;
    realm_copy_src_dst_field_t field;
} own_array;

static own_array new_array(const fx_life *life, const box *shaped, realm_field_id_t id, size_t size, bool is_read_only)
{
    const size_t total = points_of(shaped) * size;
    own_array made = {.block = fx_buffer(life, total + ARRAY_ALIGNMENT, 1)};
    made.bytes = (unsigned char *)made.block + -(uintptr_t)made.block % ARRAY_ALIGNMENT;
    realm_external_resource_t resource = {.type = REALM_EXTERNAL_RESOURCE_TYPE_SYSTEM_MEMORY};
    resource.resource.system_memory.base = made.bytes;
    resource.resource.system_memory.size = total;
    resource.resource.system_memory.read_only = is_read_only;
    const realm_region_instance_create_params_t params = {
        .field_ids = &id, .field_sizes = &size, .num_fields = 1, .external_resource = &resource};
    made.field = (realm_copy_src_dst_field_t){.inst = new_instance(shaped, params), .field_id = id, .size = size};
    return made;
}

/* The arguments are spoilt before the copy can start. */
static realm_event_t copy_after(realm_event_t wait_on, const box *part, const realm_copy_src_dst_field_t *from,
                                const realm_copy_src_dst_field_t *to)
{
    struct {
        realm_region_instance_copy_params_t params;
        realm_copy_src_dst_field_t sources[FIELDS], destinations[FIELDS];
        corner lower, upper;
    } given = {.sources = {from[0], from[1]}, .destinations = {to[0], to[1]}};
    realm_event_t copied;
    given.params = (realm_region_instance_copy_params_t){
        given.sources, given.destinations, FIELDS, as_corner(&given.lower, part, part->lower),
        as_corner(&given.upper, part, part->upper), part->dimensions, type_in(part), NULL};
    REQUIRE(realm_region_instance_copy(session.runtime, &given.params, NULL, 0, wait_on, 0, &copied));
    FX_POISON(given);
    return copied;
}

static void demand_copied(const fx_life *life, const own_array *from, const own_array *to, const box *part, const box *whole)
{
    const size_t size = from->field.size;
    for (size_t point = 0; point < points_of(whole); point++) {
        const unsigned char *found = to->bytes + point * size;
        const bool is_due = holds_point(part, whole, point);
        fx_demand(life, is_due ? memcmp(found, from->bytes + point * size, size) == 0 : fx_is_poison(found, size),
                  "point %lu of %lu dimensions from %.0f, in a field of %lu bytes, was %s", (unsigned long)point,
                  (unsigned long)whole->dimensions, (double)whole->lower[0], (unsigned long)size,
                  is_due ? "not copied" : "overwritten");
    }
}

bool copy_a_random_box(fx_life *life)
{
    /* Realm wants an array aligned to the size of its field. */
    static const size_t likely_sizes[] = {1, 2, 4, 8, 16, 32, 256};
    uint64_t seed = life->number;
    const box whole = random_box(&seed), part = part_of(whole, &seed);
    realm_field_id_t ids[FIELDS] = {(realm_field_id_t)(life->number % 2 * 65536), life->number % 3 ? 1 << 17 : INT_MAX};
    size_t sizes[FIELDS];
    own_array sources[FIELDS], destinations[FIELDS];
    realm_copy_src_dst_field_t first[FIELDS], middle[FIELDS], last[FIELDS];
    need_runtime();
    for (size_t i = 0; i < FIELDS; i++) {
        sizes[i] = likely_sizes[fx_random(&seed) % COUNT_OF(likely_sizes)];
        sources[i] = new_array(life, &whole, ids[i], sizes[i], life->number % 4 == 3);
        destinations[i] = new_array(life, &whole, ids[FIELDS - 1 - i], sizes[i], false);
    }
    const realm_region_instance_t between = new_instance(
        &whole, (realm_region_instance_create_params_t){
                    .field_ids = ids, .field_sizes = sizes, .num_fields = FIELDS, .block_size = fx_random(&seed) % 2});
    for (size_t i = 0; i < FIELDS; i++) {
        first[i] = sources[i].field;
        middle[i] = (realm_copy_src_dst_field_t){.inst = between, .field_id = ids[i], .size = sizes[i]};
        last[i] = destinations[i].field;
    }
    const realm_user_event_t filled = new_user_event();
    const realm_event_t copied = copy_after(copy_after(filled, &whole, first, middle), &part, middle, last);
    REQUIRE(realm_region_instance_destroy(session.runtime, between, copied));
    for (size_t i = 0; i < FIELDS; i++) {
        for (size_t at = 0; at < points_of(&whole) * sizes[i]; at++) {
            sources[i].bytes[at] = (unsigned char)fx_random(&seed);
        }
    }
    trigger(filled);
    fx_demand(life, !await_event(copied), "a copy's event is poisoned");
    for (size_t i = 0; i < FIELDS; i++) {
        demand_copied(life, &sources[i], &destinations[i], &part, &whole);
        REQUIRE(realm_region_instance_destroy(session.runtime, sources[i].field.inst, REALM_NO_EVENT));
        REQUIRE(realm_region_instance_destroy(session.runtime, destinations[i].field.inst, REALM_NO_EVENT));
        fx_buffer_free(sources[i].block);
        fx_buffer_free(destinations[i].block);
    }
    return false;
}
