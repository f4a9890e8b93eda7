/* Tasks under many ids, with arguments and user data of many sizes. */
#include "routines.h"

#include <string.h>

enum { FIRST_OWN_TASK = 0x1000, TASK_ID_STRIDE = 0x100, LARGEST_ARGUMENT = 70000 };

/* Each task's bytes begin with its life, and the rest follow from that. */
FX_HOT static size_t size_for(const fx_life *life, size_t salt)
{
    static const size_t extra[] = {0, 1, 56, 57, 120, 248, 249, 1017, 4089, LARGEST_ARGUMENT};
    return sizeof life + extra[(life->number + salt) % COUNT_OF(extra)];
}

FX_HOT static unsigned char byte_for(const fx_life *life, size_t salt, size_t index)
{
    return (unsigned char)(index % 251 * (life->number + salt + 1));
}

static void *new_bytes(const fx_life *life, size_t salt)
{
    unsigned char *bytes = fx_buffer(life, size_for(life, salt), 1);
    memcpy(bytes, &life, sizeof life);
    for (size_t i = sizeof life; i < size_for(life, salt); i++) {
        bytes[i] = byte_for(life, salt, i);
    }
    return bytes;
}

static void spoil_and_free(const fx_life *life, size_t salt, void *bytes)
{
    fx_poison(bytes, size_for(life, salt));
    fx_buffer_free(bytes);
}

FX_HOT static void demand_bytes(const fx_life *life, size_t salt, const unsigned char *bytes, size_t size, const char *what)
{
    bool is_right = size == size_for(life, salt) && memcmp(bytes, &life, sizeof life) == 0;
    for (size_t i = sizeof life; is_right && i < size; i++) {
        is_right = bytes[i] == byte_for(life, salt, i);
    }
    fx_demand(life, is_right, "a task did not get its %lu bytes of %s", (unsigned long)size_for(life, salt), what);
}

enum { ARGUMENT_SALT, USER_DATA_SALT = 3 };

static void REALM_FNPTR check_bytes(const void *args, size_t arglen, const void *data, size_t size, realm_processor_t on)
{
    const fx_life *life;
    fx_demand(NULL, arglen >= sizeof life && !fx_is_poison(args, sizeof life), "a task lost its arguments");
    memcpy(&life, args, sizeof life);
    demand_bytes(life, ARGUMENT_SALT, args, arglen, "arguments");
    demand_bytes(life, USER_DATA_SALT, data, size, "user data");
    fx_demand(life, on == session.cpus[life->number % 2], "a task was told another processor");
    fx_atomic_add(life->state, 1);
}

static realm_task_func_id_t task_for(const fx_life *life)
{
    return (realm_task_func_id_t)(FIRST_OWN_TASK + life->number * TASK_ID_STRIDE + 0x40);
}

void register_own_task(fx_life *life)
{
    realm_event_t registered = REALM_NO_EVENT;
    need_runtime();
    void *data = new_bytes(life, USER_DATA_SALT);
    REQUIRE(realm_processor_register_task_by_kind(session.runtime, LOC_PROC, REALM_REGISTER_TASK_DEFAULT, task_for(life),
                                                  check_bytes, data, size_for(life, USER_DATA_SALT), &registered));
    await_event(registered);
    spoil_and_free(life, USER_DATA_SALT, data);
}

bool run_own_task(fx_life *life)
{
    const realm_user_event_t may_start = new_user_event();
    realm_event_t finished;
    void *bytes = new_bytes(life, ARGUMENT_SALT);
    REQUIRE(realm_processor_spawn(session.runtime, session.cpus[life->number % 2], task_for(life), bytes,
                                  size_for(life, ARGUMENT_SALT), NULL, 0, may_start, 0, &finished));
    spoil_and_free(life, ARGUMENT_SALT, bytes);
    trigger(may_start);
    await_event(finished);
    fx_demand(life, fx_atomic_get(life->state) == (size_t)life->uses + 1, "the task did not run once");
    return life->uses == 0;
}
