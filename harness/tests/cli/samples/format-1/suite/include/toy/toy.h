/* An API small enough to break in one line, for the harness's own tests. */
#ifndef TOY_H
#define TOY_H

#ifdef __cplusplus
extern "C" {
#endif

int toy_add(int left, int right);
int toy_negate(int value);
const char *toy_name(void);

#ifdef __cplusplus
}
#endif

#endif
