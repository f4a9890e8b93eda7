#include "step.h"

actor main_actor;
int step_category;
char step_word[16];
answer_history past_answers;

void note_status(intptr_t status)
{
    /* Where there is no thread clock, changing a category may fail too. */
    if (status != 0 && !past_answers.refused) {
        FX_INT("failed_steps", status);
    }
}
