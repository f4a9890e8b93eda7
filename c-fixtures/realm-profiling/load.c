/* Many operations: each request is answered once, about its own operation, and leaves nothing behind. */
#include <realm/realm_c.h>

#include "ledger/leaks.h"
#include "shared/rounds.h"

enum { MOST_THREADS = 4, REQUESTS_PER_ROUND = 100, BULKY_PAYLOAD = 4096 };

static size_t rounds, threads;
static round_answers totals;

static void submit_share(void *first)
{
    for (size_t round = *(size_t *)first; round < rounds; round += threads) {
        round_describe(round);
        round_submit(round, true, REALM_NO_EVENT);
        if (round_prototype.kind == INSTANCE) {
            operation_finish(&round_operations[round]);
        }
    }
}

static void flood(void)
{
    fx_thread submitters[MOST_THREADS];
    size_t firsts[MOST_THREADS];
    for (size_t i = 0; i < threads; i++) {
        firsts[i] = i;
        fx_thread_start(&submitters[i], submit_share, &firsts[i]);
    }
    for (size_t i = 0; i < threads; i++) {
        fx_thread_join(&submitters[i]);
    }
    await_count(&session.responses, rounds);
    for (size_t round = 0; round < rounds; round++) {
        await_event(round_operations[round].event);
    }
}

/* Nothing can finish until all are submitted: they wait for one event, or each for the one before.
 * Their responses then find both processors busy, and instances are all alive at once. */
static void build_backlog(bool is_chain)
{
    static blocker busy[2] = {BLOCKER_INIT, BLOCKER_INIT};
    const realm_user_event_t gate = new_user_event();
    for (size_t round = 0; round < rounds; round++) {
        round_describe(round);
        round_submit(round, true, is_chain && round > 0 ? round_operations[round - 1].event : gate);
    }
    const size_t processors = session.cpus[0] == session.cpus[1] ? 1 : 2;
    for (size_t i = 0; i < processors; i++) {
        occupy(session.cpus[i], &busy[i]);
    }
    trigger(gate);
    fx_sleep_ms(5);
    for (size_t i = 0; i < processors; i++) {
        fx_gate_open(&busy[i].release);
    }
    for (size_t round = 0; round_prototype.kind == INSTANCE && round < rounds; round++) {
        await_event(round_operations[round].event);
    }
    for (size_t round = 0; round_prototype.kind == INSTANCE && round < rounds; round++) {
        operation_finish(&round_operations[round]);
    }
    await_count(&session.responses, rounds);
}

/* From inside a task of the one processor that does all the work, which saves waking threads. */
static void submit_batch(void *unused)
{
    (void)unused;
    for (size_t round = 0; round < rounds; round++) {
        round_describe(round);
        round_submit(round, true, REALM_NO_EVENT);
    }
}

static void run_batches(int64_t batches)
{
    session.cpus[1] = session.cpus[0];
    for (; batches > 0; batches--) {
        await_event(spawn_call(session.cpus[0], (call){submit_batch, NULL}, NULL, REALM_NO_EVENT));
        await_count(&session.responses, rounds);
        round_collect(&totals);
    }
}

/* One instance after another, every third unprofiled, so that a handle is free to be used again. */
static void reuse(void)
{
    size_t due = 0, stale_times = 0;
    uint64_t deleted = 0;
    for (size_t round = 0; round < rounds; round++) {
        const bool is_profiled = round % 3 != 2;
        round_describe(round);
        round_submit(round, is_profiled, REALM_NO_EVENT);
        operation_finish(&round_operations[round]);
        if (is_profiled) {
            await_count(&session.responses, ++due);
            const response_bytes *response = &delivery_at(due - 1)->bytes;
            stale_times += wire_word(response, PMID_INST_TIMELINE, 1) < deleted;
            stale_times += wire_word(response, PMID_INST_TIMELINE, 2) < deleted;
            deleted = wire_word(response, PMID_INST_TIMELINE, 3);
        }
    }
    FX_UINT("stale_times", stale_times);
}

/* One request has a bulky payload and is answered, and many are not. Either dwarfs what a runtime
 * may keep for an event. */
static void run_bulky_round(void *unused)
{
    (void)unused;
    static char payload[BULKY_PAYLOAD];
    static size_t due;
    measurement_id answered[] = {PMID_OP_TIMELINE, PMID_INST_TIMELINE}, unanswered = PMID_OP_SUBGRAPH_INFO;
    realm_profiling_request_t requests[REQUESTS_PER_ROUND];
    for (size_t i = 0; i < REQUESTS_PER_ROUND; i++) {
        requests[i] = i == 0 ? request_for(answered, COUNT_OF(answered)) : request_for(&unanswered, 1);
        requests[i].payload = payload;
        requests[i].payload_size = i == 0 ? sizeof payload : 1;
    }
    REQUIRE(operation_submit(&round_prototype, requests, COUNT_OF(requests), REALM_NO_EVENT));
    operation_finish(&round_prototype);
    drain_cpus();
    if (!await_count(&session.responses, ++due)) {
        give_up("a response never arrived");
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    rounds = (size_t)fx_param("rounds");
    threads = (size_t)fx_param_or("threads", 1);
    if (rounds > MOST_ROUNDS || threads > MOST_THREADS) {
        fx_broken("too many rounds or threads", fx_param_text("rounds"));
    }
    session_start();
    operation_prepare(&round_prototype, fx_param_text("operation"));
    if (fx_param_is("scenario", "flood")) {
        flood();
    } else if (fx_param_is("scenario", "batches")) {
        run_batches(fx_param("batches"));
    } else if (fx_param_is("scenario", "backlog")) {
        build_backlog(fx_param_or("chained", 0));
    } else if (fx_param_is("scenario", "reuse")) {
        reuse();
    } else if (fx_param_is("scenario", "heap")) {
        session.forgets_responses = true;
        /* A runtime may keep a little for each event, but not a block for each request. */
        const int64_t allowed_bytes = fx_param_or("allowed_bytes", 15 * REQUESTS_PER_ROUND);
        FX_INT("growth_bytes", fx_observe_leaks(run_bulky_round, NULL, (int64_t)rounds, allowed_bytes).heap_bytes);
        FX_INT("requests_made", rounds * REQUESTS_PER_ROUND);
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    session_stop();
    if (!session.forgets_responses) {
        round_collect(&totals);
        round_observe(totals);
    }
    return fx_end();
}
