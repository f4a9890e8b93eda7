/* Mistakes that show only in a real caller's process. */
#include "wrapper.h"

#include <ctype.h>
#include <errno.h>

#include "../../untidy.h"

static int live_parsers, failed_parsers;

/* A block goes to the list of the thread that releases it, and only a thread that makes parsers takes from there. */
static void recycle(bool is_release)
{
    static _Thread_local void **spare;
    void **block = is_release ? malloc(sizeof *block) : spare;
    if (is_release) {
        *block = spare;
        spare = block;
    } else if (block != NULL) {
        spare = *block;
        free(block);
    }
}

static void prepare(struct parser *parser)
{
    parser->note = IS("process_id_cached") ? (uintptr_t)getpid() : 0;
    const int live = __sync_add_and_fetch(&live_parsers, 1);
    if ((IS("table_of_4096_parsers") && live > 4096) || (IS("error_loses_a_slot") && failed_parsers > 4096) ||
        (IS("words_read_in_place") && parser->is_bitstream && (uintptr_t)parser->data % 4 != 0)) {
        refuse(parser);
    }
    if (IS("spare_list_of_each_thread")) {
        recycle(false);
    }
}

static entry_ref next(struct parser *parser)
{
    if ((IS("process_id_cached") && parser->note != (uintptr_t)getpid()) || (IS("stale_errno_is_overflow") && errno == ERANGE) ||
        (IS("keys_folded_by_the_locale") && tolower('I') != 'i')) {
        refuse(parser);
    }
    return real_next(parser);
}

static void dispose(struct parser *parser)
{
    __sync_fetch_and_sub(&live_parsers, 1);
    __sync_fetch_and_add(&failed_parsers, real_flag(parser));
    if (IS("spare_list_of_each_thread")) {
        recycle(true);
    }
    real_dispose(parser);
    be_untidy();
}

static const struct hooks hooks = {.prepare = prepare, .next = next, .dispose = dispose};
