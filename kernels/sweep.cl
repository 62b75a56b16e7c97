/* Each work-item sweeps `run` cells of a row: one on a GPU, SWEEP_RUN on a CPU. */
__kernel void sweep(ambi_grid grid, const __global long *restrict totals,
                    const __global int *restrict carries, int may_saturate, int run,
                    __global float *restrict planes, __global float *restrict cells) {
    const int runs_in_row = (grid.side + run - 1) / run;
    const int row = (int)get_global_id(0) / runs_in_row;
    const int column = (int)get_global_id(0) % runs_in_row * run;
    if (row < grid.side) {
        const int length = grid.side - column < run ? grid.side - column : run;
        sweep_run(&grid, totals, carries, may_saturate != 0, column, row, length, planes, cells);
    }
}
