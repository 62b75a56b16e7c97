/* Building kernels on first use, and launching them. */
#include "device/opencl.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

/* PoCL's compiler takes about half of this. */
enum { COMPILER_MEGABYTES = 256 };

struct ambi_program {
    ambi_program *next;
    const char *source;
    char defines[sizeof((ambi_launch *)NULL)->defines];
    /* Held during the build, and from setting the first argument until the launch. Each program has
     * its own, so that building one kernel does not delay another. */
    ambi_mutex lock;
    cl_kernel kernel;
};

static ambi_program *find_or_add(ambi_compute *compute, const ambi_launch *launch) {
    ambi_mutex_lock(&compute->lock);
    ambi_program *program = compute->programs;
    while (program != NULL &&
           (program->source != launch->source || strcmp(program->defines, launch->defines) != 0)) {
        program = program->next;
    }
    if (program == NULL) {
        program = ambi_allocate(&compute->allocator, 1, sizeof *program);
        if (program != NULL) {
            program->source = launch->source;
            memcpy(program->defines, launch->defines, sizeof program->defines);
            ambi_mutex_init(&program->lock);
            program->next = compute->programs;
            compute->programs = program;
        }
    }
    ambi_mutex_unlock(&compute->lock);
    return program;
}

static amb_status report_build_failure(ambi_compute *compute, cl_program built, const char *kernel,
                                       cl_int code) {
    size_t size = 0;
    char *log = NULL;
    if (AMBI_CL_CODE(clGetProgramBuildInfo, built, compute->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                     &size) == CL_SUCCESS) {
        log = ambi_allocate(&compute->allocator, size + 1, 1);
    }
    const bool has_log =
        log != NULL && AMBI_CL_CODE(clGetProgramBuildInfo, built, compute->id, CL_PROGRAM_BUILD_LOG,
                                    size, log, NULL) == CL_SUCCESS;
    ambi_set_error("the %s kernel did not build on %s (%s): %s", kernel, compute->info.name,
                   ambi_opencl_status_name(code), has_log ? log : "the compiler left no log");
    ambi_release(&compute->allocator, log);
    return AMB_DEVICE_FAILED;
}

static amb_status build(ambi_compute *compute, ambi_program *program, const char *kernel) {
    AMBI_TRY(ambi_opencl_check_room(COMPILER_MEGABYTES, "compiler"));
    char options[sizeof program->defines + 32];
    (void)snprintf(options, sizeof options, "-cl-std=CL1.2 -w %s", program->defines);
    cl_int code = CL_SUCCESS;
    cl_program built = AMBI_CL_CREATE(code, clCreateProgramWithSource, compute->context, 1,
                                      &program->source, NULL);
    AMBI_TRY(ambi_opencl_check(code, "clCreateProgramWithSource"));
    amb_status status = AMB_OK;
    code = AMBI_CL_CODE(clBuildProgram, built, 1, &compute->id, options, NULL, NULL);
    if (code == CL_SUCCESS) {
        program->kernel = AMBI_CL_CREATE(code, clCreateKernel, built, kernel);
        status = ambi_opencl_check(code, "clCreateKernel");
    } else {
        status = report_build_failure(compute, built, kernel, code);
    }
    AMBI_CL_RELEASE(clReleaseProgram, built); /* the kernel keeps it alive */
    return status;
}

static amb_status enqueue(cl_kernel kernel, ambi_queue *queue, const ambi_launch *launch,
                          ambi_marker **marker) {
    for (uint32_t i = 0; i < launch->argument_count; i++) {
        AMBI_TRY(AMBI_CL(clSetKernelArg, kernel, i, launch->arguments[i].size,
                         launch->arguments[i].value));
    }
    const size_t items = launch->groups * launch->group_size;
    cl_event event = NULL;
    AMBI_TRY(AMBI_CL(clEnqueueNDRangeKernel, queue->id, kernel, 1, NULL, &items,
                     &launch->group_size, 0, NULL, &event));
    *marker = (ambi_marker *)event;
    return AMB_OK;
}

amb_status ambi_compute_launch(ambi_compute *compute, ambi_queue *queue, const ambi_launch *launch,
                               ambi_marker **kernel) {
    ambi_program *program = find_or_add(compute, launch);
    if (program == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    ambi_mutex_lock(&program->lock);
    const bool is_new = program->kernel == NULL;
    const double start = is_new ? ambi_os_seconds() : 0;
    amb_status status = is_new ? build(compute, program, launch->kernel) : AMB_OK;
    const double build_seconds = is_new ? ambi_os_seconds() - start : 0;
    status = status == AMB_OK ? enqueue(program->kernel, queue, launch, kernel) : status;
    ambi_mutex_unlock(&program->lock);

    if (status == AMB_OK) {
        ambi_compute_count(compute, (amb_device_stats){.kernel_builds = is_new,
                                                       .kernel_launches = 1,
                                                       .build_seconds = build_seconds});
    }
    return status;
}

void ambi_programs_release(ambi_compute *compute) {
    while (compute->programs != NULL) {
        ambi_program *program = compute->programs;
        compute->programs = program->next;
        AMBI_CL_RELEASE(clReleaseKernel, program->kernel);
        ambi_mutex_destroy(&program->lock);
        ambi_release(&compute->allocator, program);
    }
}
