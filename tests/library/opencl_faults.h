/* Stands between the library and the OpenCL loader, through the linker's --wrap, to fail calls. */
#ifndef AMBIENCE_TESTS_OPENCL_FAULTS_H
#define AMBIENCE_TESTS_OPENCL_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct opencl_faults {
    uint64_t calls;
    uint64_t failing_call;   /* counted from 1; 0 for none */
    const char *failed_name; /* of the call that was failed, once it has been */
    bool breaks_source;      /* programs get text that does not compile */
    bool kernels_die;        /* they write nothing, and only their events say so */
    int live_objects;        /* made and not yet released */
} opencl_faults;

extern opencl_faults faults;

#endif
