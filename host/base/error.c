#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

/* Long enough for the useful part of a compiler's log. */
static _Thread_local char error_text[4096];

void ambi_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error_text, sizeof error_text, format, arguments);
    va_end(arguments);
}

const char *amb_last_error(void) {
    return error_text;
}

const char *amb_status_name(amb_status status) {
    static const char *const names[] = {
        [AMB_OK] = "ok",
        [AMB_INVALID_ARGUMENT] = "invalid argument",
        [AMB_OUT_OF_MEMORY] = "out of memory",
        [AMB_NO_DEVICE] = "no device",
        [AMB_DEVICE_FAILED] = "device failed",
        [AMB_BUSY] = "busy",
        [AMB_FULL] = "full",
        [AMB_WRONG_STATE] = "wrong state",
        [AMB_STALE_HANDLE] = "stale handle",
        [AMB_BAD_DATA] = "bad data",
        [AMB_NEWER_VERSION] = "newer version",
        [AMB_UNAVAILABLE] = "unavailable",
    };
    return (uint32_t)status < sizeof names / sizeof names[0] ? names[status] : "unknown status";
}
