/* Makes clang write the remarks that LLVM's own YAML reader gets wrong. It includes nothing, so any target will do. */
int opaque(int);

static int twice(int value)
{
    return opaque(value) * 2;
}

/* Inlining gives doubled quotes, and quirks.prof a hotness above 32 bits. */
int hot(int value)
{
    return twice(value) + opaque(value);
}

/* A pragma that cannot be obeyed gives an empty pass name. */
void stubborn(int *values, int count)
{
#ifdef __clang__
#pragma clang loop vectorize(enable)
#endif
    for (int index = 0; index < count; index++)
        values[index] = opaque(values[index]);
}

#line 1 "café.c"
int crème(int value)
{
    return twice(value);
}
