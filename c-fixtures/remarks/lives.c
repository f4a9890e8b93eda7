/* Runs the routines. The parameters and main are those of lives.h. */
#include "circumstances/lives.h"

FX_SOURCE("routines.c")
