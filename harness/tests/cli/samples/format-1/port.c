#ifndef WIDTH
#define WIDTH int
#endif

int their_add(int left, int right) { return (WIDTH)(left + right); }
int toy_negate(int value) { return value * 0 - 1; }
const char *toy_name(void) { return "toy"; }
