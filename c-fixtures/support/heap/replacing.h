/* For the sources that take the place of malloc. */
#ifndef TICKPROOF_HEAP_REPLACING_H
#define TICKPROOF_HEAP_REPLACING_H

/* A sanitizer needs the heap for itself. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FX_HEAP_IS_TAKEN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define FX_HEAP_IS_TAKEN
#endif
#endif

#define FX_REPLACES_LIBC __attribute__((visibility("default")))

#endif
