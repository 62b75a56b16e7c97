/* How many floats a vector has on this machine. kernels/lanes has the words for each width. */
#ifndef AMBIENCE_DEVICE_LANES_H
#define AMBIENCE_DEVICE_LANES_H

#include <stdint.h>

/* In the widest host path that the processor can run, with at most `limit` lanes; 0 is no limit. */
uint32_t ambi_host_lanes(uint32_t limit);

/* In OpenCL's vector shape, on a device whose own vectors hold `native_width` floats. */
uint32_t ambi_opencl_lanes(uint32_t native_width);

#endif
