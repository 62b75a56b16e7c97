/* The vector words that every processor of the target has, and so need no check at run time. */
#ifndef AMBIENCE_KERNELS_LANES_BASELINE_H
#define AMBIENCE_KERNELS_LANES_BASELINE_H

#if defined(__SSE2__)
#include "kernels/lanes/sse2.h"
#elif defined(__aarch64__)
#include "kernels/lanes/neon.h"
#else
#include "kernels/lanes/generic.h"
#endif

#endif
