#include "import/gdal/setup.h"

#include "base/memory.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

/* gdal_start turns off the network uses that are known. In case there are others, this makes the
 * kernel refuse the process any new socket. */
static void forbid_sockets(void) {
#if defined(__linux__) && defined(SYS_socket)
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog program = {COUNT_OF(steps), steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) {
        (void)prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    }
#endif
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc on_step,
                                   void *step_context, CPLHTTPFetchWriteFunc on_data,
                                   void *data_context, void *context) {
    (void)on_step, (void)step_context, (void)on_data, (void)data_context, (void)context;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    if (CSLFetchNameValue(options, "CLOSE_PERSISTENT") == NULL) {
        result->nStatus = 1;
        CPLError(CE_Failure, CPLE_NotSupported,
                 "it refers to %.200s, and the importer does not use the network", url);
    }
    return result;
}

/* GDAL drops a malformed ring or line from GeoJSON, and says so only in a debugging message. */
static bool tells_of_lost_geometry(const char *message) {
    static const char *const beginnings[] = {
        "GeoJSON: LinearRing:", "GeoJSON: LineString:", "GeoJSON: Unsupported geometry"};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++) {
        if (strncmp(message, beginnings[i], strlen(beginnings[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void CPL_STDCALL keep_message(CPLErr level, CPLErrorNum number, const char *message) {
    (void)number;
    level = level == CE_Debug && tells_of_lost_geometry(message) ? CE_Failure : level;
    gdal_log *log = CPLGetErrorHandlerUserData();
    char *kept = level >= CE_Failure ? log->failure : log->warning;
    if (level >= CE_Warning && kept[0] == '\0') {
        (void)snprintf(kept, sizeof log->failure, "%.*s", (int)strcspn(message, "\n"), message);
    }
}

static void keep_named_drivers(void) {
    char *wanted[] = {"GeoJSON", "GPKG", "ESRI Shapefile", "GTiff", "SRTMHGT", "AAIGrid",
                      "MEM",     NULL};
    CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
    CPLSetConfigOption("GDAL_PYTHON_DRIVER_PATH", "disable");
    GDALAllRegister();
    for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
        GDALDriverH driver = GDALGetDriver(i);
        if (CSLFindString(wanted, GDALGetDriverShortName(driver)) < 0) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
}

void gdal_start(gdal_log *log) {
    forbid_sockets();
    *log = (gdal_log){0};
    CPLSetErrorHandlerEx(keep_message, log);
    CPLSetConfigOption("CPL_DEBUG", "GeoJSON");
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    /* /vsicurl/ and the cloud file systems open no file but the one named here. */
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    OSRSetPROJEnableNetwork(FALSE);

    /* Leave no files beside the user's, or in the working folder. */
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
    CPLSetConfigOption("SHAPE_RESTORE_SHX", "NO");
    CPLSetConfigOption("CPL_TMPDIR",
                       CPLGetConfigOption("CPL_TMPDIR", CPLGetConfigOption("TMPDIR", P_tmpdir)));

    /* The readers close such rings themselves. */
    CPLSetConfigOption("OGR_GEOMETRY_ACCEPT_UNCLOSED_RING", "YES");
    keep_named_drivers();
}

void gdal_stop(void) {
    GDALDestroyDriverManager();
    CPLSetErrorHandlerEx(CPLQuietErrorHandler, NULL);
}
