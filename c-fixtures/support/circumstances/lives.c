#include "circumstances.h"
#include "ledger/leaks.h"
#include "living.h"

static void one_life_of_each(void *unused)
{
    (void)unused;
    fx_live_each();
}

static void one_life_of_each_here(void *unused)
{
    const struct fx_living usual = fx_living;
    fx_living.changes_threads = fx_living.has_own_thread = false;
    one_life_of_each(unused);
    fx_living = usual;
}

static void run_lives(void)
{
    if (fx_has_param("rounds")) {
        fx_cheaper_round = fx_living.changes_threads || fx_living.has_own_thread ? one_life_of_each_here : NULL;
        fx_observe_leaks(one_life_of_each, NULL, fx_param("rounds"), fx_param_or("allowed_bytes", 0));
        return;
    }
    for (int64_t left = fx_param("lives"); left > 0; left--) {
        fx_live_each();
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    fx_living.observes_wrong_answers = true;
    fx_prepare_routines();
    fx_under_circumstances(run_lives);
    fx_leave_thread();
    if (fx_api_routines->conclude != NULL) {
        fx_api_routines->conclude();
    }
    FX_STRING("wrong_answer", "");
    return fx_end();
}
