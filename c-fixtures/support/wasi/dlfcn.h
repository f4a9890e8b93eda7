/* Takes the place of <dlfcn.h> on WASI. There is no loader to ask, which the absence of RTLD_NEXT says. */
