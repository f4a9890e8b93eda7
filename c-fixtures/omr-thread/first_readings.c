/* Threads whose first act is to read their own times, while their creator may still be in the library.
 * On Windows the creator is held up as the system hands it the new thread's handle. */
#include <thread_api.h>

#include "mistakes.h"
#include "readers.h"

enum { ROUNDS = 20 };

#if defined(_WIN32)

#include <process.h>
#include <windows.h>

#include "scripted/windows_imports.h"

enum { DELAY_MS = 20 };

/* Volatile, or the compiler would go back to the table of imports. */
static __typeof__(&_beginthreadex) volatile real_begin;
static __typeof__(&CreateThread) volatile real_create;

static uintptr_t begin_slowly(void *security, unsigned stack, unsigned(__stdcall *body)(void *), void *argument,
                              unsigned flags, unsigned *id)
{
    const uintptr_t thread = real_begin(security, stack, body, argument, flags, id);
    Sleep(DELAY_MS);
    return thread;
}

static HANDLE WINAPI create_slowly(SECURITY_ATTRIBUTES *security, SIZE_T stack, LPTHREAD_START_ROUTINE body,
                                   void *argument, DWORD flags, DWORD *id)
{
    const HANDLE thread = real_create(security, stack, body, argument, flags, id);
    Sleep(DELAY_MS);
    return thread;
}

static void hold_up_creators(void)
{
    static const fx_replacement replacements[] = {
        {"_beginthreadex", (fx_function)begin_slowly},
        {"CreateThread", (fx_function)create_slowly},
    };
    real_begin = _beginthreadex;
    real_create = CreateThread;
    fx_replace_imports(replacements, COUNT_OF(replacements));
}

#else

static void hold_up_creators(void)
{
}

#endif

static meter meters[READER_COUNT];
static int meter_count;

static int J9THREAD_PROC read_at_once(void *unused)
{
    (void)unused;
    for (int i = 0; i < meter_count; i++) {
        meters[i].thread = omrthread_self();
        expect_that(take_reading(&meters[i]).status == 0, "a new thread could not read its own time");
    }
    return 0;
}

int main(int argc, char **argv)
{
    omrthread_t self;
    fx_begin(argc, argv);
    must_succeed(omrthread_attach(&self), "omrthread_attach");
    meter_count = answering_meters(meters, self);
    hold_up_creators();
    for (int round = 0; round < ROUNDS; round++) {
        const omrthread_t thread = create_joinable(J9THREAD_CATEGORY_SYSTEM_THREAD, false, read_at_once, NULL);
        must_succeed(omrthread_join(thread), "omrthread_join");
    }
    observe_mistakes();
    return shut_down_and_end(true);
}
