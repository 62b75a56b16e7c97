/* Turns the `count` totals of `blocks` into `values`, which go back to the host. It also updates
 * the device's copy of each layout that it has. A work-item takes `span` totals: one on a GPU, and
 * many on a CPU. */
__kernel void sweep(ambi_grid grid, const __global ambi_sweep_block *blocks, uint count, uint span,
                    __global float *values, int has_planes, __global float *planes,
                    int has_interleaved, __global float *interleaved) {
    const uint first = (uint)get_global_id(0) * span;
    for (uint i = first; i < min(first + span, count); i++) {
        const __global ambi_sweep_block *block = &blocks[i / RUN_CELLS];
        const float value = limited_value(block->totals[i % RUN_CELLS]);
        values[i] = value;
        const int cell = (int)(block->first_cell + i % RUN_CELLS);
        if ((has_planes || has_interleaved) && cell < grid.side * grid.side) {
            const int column = cell % grid.side;
            const int row = cell / grid.side;
            if (has_planes) {
                planes[plane_index(&grid, block->channel, column, row)] = value;
            }
            if (has_interleaved) {
                interleaved[interleaved_index(&grid, block->channel, column, row)] = value;
            }
        }
    }
}
