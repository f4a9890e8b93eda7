/* Ways to damage a number, shared by the wrappers. */
#ifndef TICKPROOF_FAULTY_OMR_NARROW_H
#define TICKPROOF_FAULTY_OMR_NARROW_H

#include "../fault.h"

/* `second` is one second in the value's unit. */
static inline int64_t damage(int64_t value, int64_t second)
{
    if (FAULT_IS("zero")) {
        return 0;
    }
    if (FAULT_IS("scaled")) {
        return (int64_t)((uint64_t)value / (uint64_t)FAULT_NUMBER("divisor") * (uint64_t)FAULT_NUMBER("factor"));
    }
    if (FAULT_IS("narrow")) {
        const int64_t unit = FAULT_NUMBER("unit");
        const int64_t count = FAULT_HAS("bits", "16") ? (uint16_t)(value / unit) : (uint32_t)(value / unit);
        return count * unit + value % unit;
    }
    if (FAULT_IS("float")) {
        return (int64_t)(float)value;
    }
    if (FAULT_IS("no_seconds")) {
        return value % second;
    }
    if (FAULT_IS("fraction_scaled")) {
        return value / second * second + value % second / 1000 * FAULT_NUMBER("factor");
    }
    return value;
}

/* Through a volatile pointer, or the compiler would drop the allocation. */
static inline void leak(void)
{
    static void *volatile lost;
    lost = malloc(16);
    (void)lost;
}

#endif
