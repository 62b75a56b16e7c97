/* Where the work runs: an OpenCL device, or the host path in plain C on the calling thread.
 *
 * Threads: every call may run beside any other, except amb_device_destroy. */
#ifndef AMBIENCE_DEVICE_H
#define AMBIENCE_DEVICE_H

#include <ambience/base.h>

typedef struct amb_device amb_device;

typedef int32_t amb_device_choice;
enum {
    /* Small work runs on the host. OpenCL starts with the first large batch or amb_device_open.
     * If it is missing or fails, the host takes over and amb_device_info.notice says why. */
    AMB_DEVICE_AUTO = 0,
    AMB_DEVICE_HOST = 1,   /* never OpenCL */
    AMB_DEVICE_OPENCL = 2, /* the best OpenCL device, a GPU first, for work of any size */
    AMB_DEVICE_INDEX = 3   /* the same, on the device at amb_device_def.index */
};

typedef int32_t amb_device_kind;
enum {
    AMB_DEVICE_KIND_HOST = 0,
    AMB_DEVICE_KIND_CPU = 1,
    AMB_DEVICE_KIND_GPU = 2,
    AMB_DEVICE_KIND_OTHER = 3
};

typedef int32_t amb_kernel_shape;
enum {
    AMB_KERNEL_SHAPE_AUTO = 0,   /* vector on a CPU, scalar elsewhere */
    AMB_KERNEL_SHAPE_SCALAR = 1, /* a work-item for each position */
    AMB_KERNEL_SHAPE_VECTOR = 2  /* a work-item for many positions, in explicit vectors */
};

typedef int32_t amb_transfer;
enum {
    AMB_TRANSFER_AUTO = 0,     /* in place on PoCL's CPU device, else staged */
    AMB_TRANSFER_IN_PLACE = 1, /* kernels work on the caller's arrays */
    AMB_TRANSFER_STAGED = 2    /* parts go through pinned memory, overlapping the kernels */
};

typedef struct amb_device_def {
    uint32_t size;
    amb_device_choice choice;
    uint32_t index; /* for AMB_DEVICE_INDEX: below amb_device_count() */
    amb_kernel_shape shape;
    /* A limit, of 4096 or more, on a device buffer of positions, results or a field's values; 0 for
     * the device's own. Longer batches run in parts. */
    uint64_t max_buffer_bytes;
    /* A limit on the host path's vector width: 4, 8 or 16 floats; 0 for the widest there is. */
    uint32_t max_host_lanes;
    amb_transfer transfer;
    const amb_allocator *allocator;
    /* NULL. The game's threads, which then share the large samples, textures and sweeps of the host
     * path, and the copies to and from a GPU. The struct is copied. */
    const amb_task_system *tasks;
    amb_log_fn *log;   /* NULL; receives every notice, until the device is destroyed */
    void *log_context; /* NULL; passed to `log` */
    /* Off. On, AMB_DEVICE_AUTO sweeps with OpenCL once that has started, even where the host is
     * faster. */
    amb_bool sweep_on_device;
    uint32_t reserved; /* 0 */
} amb_device_def;

typedef struct amb_device_info {
    uint32_t size;
    amb_device_kind kind;
    int32_t index;          /* in the list of OpenCL devices; -1 for the host */
    amb_kernel_shape shape; /* never AMB_KERNEL_SHAPE_AUTO */
    uint32_t lanes;         /* positions in one vector */
    uint32_t compute_units; /* for the host, the task system's workers, or 1 */
    uint64_t memory_bytes;  /* 0 for the host */
    uint64_t max_buffer_bytes;
    char name[128];
    char platform[128];
    char version[128];
    char notice[512]; /* why AMB_DEVICE_AUTO is on the host though it wanted OpenCL; or empty */
} amb_device_info;

/* Running totals of the work given to OpenCL. The host path is not counted. */
typedef struct amb_device_stats {
    uint32_t size;
    uint32_t kernel_builds;
    uint64_t kernel_launches;
    double kernel_seconds; /* wall time of sweeps, samples and textures; not of amb_batch work */
    double build_seconds;
    /* Bytes copied to and from the device's own memory. Work in place copies none. */
    uint64_t bytes_uploaded;
    uint64_t bytes_downloaded;
} amb_device_stats;

/* The number of OpenCL devices on all platforms; 0 where there is no OpenCL. */
AMB_API uint32_t amb_device_count(void);

/* Describes the OpenCL device at `index`. `size` is sizeof *info. */
AMB_API amb_status amb_device_describe(uint32_t index, amb_device_info *info, uint32_t size);

/* Fills a definition with the defaults: AMB_DEVICE_AUTO. `size` is sizeof *def. */
AMB_API void amb_device_def_init(amb_device_def *def, uint32_t size);

/* Makes a device; a NULL `def` means the defaults. It must outlive its fields. Kernels are built
 * when first needed, which takes up to seconds if the driver has not cached them. */
AMB_API amb_status amb_device_create(const amb_device_def *def, amb_device **device);
AMB_API void amb_device_destroy(amb_device *device);

/* Makes AMB_DEVICE_AUTO start OpenCL now, and use it for sweeps, textures and medium batches too.
 * Worth it in a program that runs for long. If OpenCL does not start, the host goes on
 * working and amb_device_info.notice says why. For the other choices it does nothing. */
AMB_API amb_status amb_device_open(amb_device *device);

/* Describes where large work runs at present. `size` is sizeof *info. */
AMB_API amb_status amb_device_get_info(const amb_device *device, amb_device_info *info,
                                       uint32_t size);

/* `size` is sizeof *stats. */
AMB_API amb_status amb_device_get_stats(const amb_device *device, amb_device_stats *stats,
                                        uint32_t size);

#endif
