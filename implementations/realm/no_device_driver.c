/* A stand-in for libcuda.so.1 that reports "no device". The wheel's Realm does not load without a
 * driver, and runs on the CPU once it has this answer. */
#include <stdint.h>
#include <string.h>

enum { SUCCESS = 0, NO_DEVICE = 100 };

static int no_device(void)
{
    return NO_DEVICE;
}

int cuInit(unsigned flags)
{
    (void)flags;
    return NO_DEVICE;
}

int cuGetErrorName(int error, const char **name)
{
    (void)error;
    *name = "CUDA_ERROR_NO_DEVICE";
    return SUCCESS;
}

int cuGetErrorString(int error, const char **text)
{
    (void)error;
    *text = "this driver is a stand-in and has no device";
    return SUCCESS;
}

int cuGetProcAddress(const char *name, void **function, int version, uint64_t flags)
{
    (void)version;
    (void)flags;
    if (strcmp(name, "cuGetErrorName") == 0) {
        *function = (void *)cuGetErrorName;
    } else if (strcmp(name, "cuGetErrorString") == 0) {
        *function = (void *)cuGetErrorString;
    } else {
        *function = (void *)no_device;
    }
    return SUCCESS;
}

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *found)
{
    if (found != NULL) {
        *found = SUCCESS;
    }
    return cuGetProcAddress(name, function, version, flags);
}
