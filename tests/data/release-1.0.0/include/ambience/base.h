/* What every part of the API shares: status codes, error text, the version and allocator hooks.
 *
 * Conventions
 * - A call that can fail returns an amb_status, and changes nothing when it fails.
 * - An object is opaque. It is made from a definition that amb_*_def_init fills with defaults.
 * - A struct that begins with `size` may grow at its end in a later release. The call that fills
 *   it takes its sizeof and sets `size`; the library reads and writes only that many bytes. Every
 *   other struct never changes.
 * - The library keeps no pointer that it is given, unless the call says so.
 * - amb_*_destroy accepts NULL, and must not overlap any other call on its object.
 * - An argument named `frame` is a point on the game's clock; `frames` and `seconds` are time that
 *   has passed.
 * - Counts of bulk data (positions, deposits, bytes) have 64 bits, and counts of the things that a
 *   system holds (channels, tags, requests, entities) have 32.
 * - Lengths are metres: x runs east, y up and z north. */
#ifndef AMBIENCE_BASE_H
#define AMBIENCE_BASE_H

#include <stdint.h>

#define AMB_VERSION_MAJOR 1
#define AMB_VERSION_MINOR 0
#define AMB_VERSION_PATCH 0

#ifdef __cplusplus
#define AMB_LINKAGE extern "C"
#else
#define AMB_LINKAGE extern
#endif

#if defined(_WIN32) && defined(AMB_BUILDING_SHARED)
#define AMB_API AMB_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define AMB_API AMB_LINKAGE __attribute__((visibility("default")))
#else
#define AMB_API AMB_LINKAGE
#endif

/* 0 is false and anything else true. Four bytes, as C# and ctypes pass by default. */
typedef int32_t amb_bool;

typedef int32_t amb_status;
enum {
    AMB_OK = 0,
    AMB_INVALID_ARGUMENT = 1,
    AMB_OUT_OF_MEMORY = 2,
    AMB_NO_DEVICE = 3,     /* OpenCL was asked for, and no such device is there */
    AMB_DEVICE_FAILED = 4, /* an OpenCL call or a kernel build failed */
    AMB_BUSY = 5,          /* a wait timed out; try again */
    AMB_FULL = 6,          /* a queue or the caller's buffer has no room */
    AMB_WRONG_STATE = 7,   /* the call is valid, but not now */
    AMB_STALE_HANDLE = 8,
    AMB_BAD_DATA = 9,      /* stored data or text is cut short or malformed */
    AMB_NEWER_VERSION = 10 /* stored data or text comes from a later release */
};

/* Optional memory hooks, copied into the object that they serve. They may be called from any thread
 * that calls the library. `allocate` returns NULL on failure; `alignment` is a power of two. */
typedef struct amb_allocator {
    void *(*allocate)(void *context, uint64_t size, uint64_t alignment);
    void (*release)(void *context, void *memory);
    void *context;
} amb_allocator;

/* Why the calling thread's last failed call failed, in UTF-8. Valid until its next call. */
AMB_API const char *amb_last_error(void);

/* A status in a word or two, such as "out of memory". The text is static. */
AMB_API const char *amb_status_name(amb_status status);

/* The version of the library that is running, such as "1.0.0". The text is static. */
AMB_API const char *amb_version(void);

#endif
