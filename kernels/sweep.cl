/* Turns `count` blocks of totals into `values`, which go back to the host. It also updates the
 * device's copy of each layout that it has. On a CPU a work-item takes `span` whole blocks. On a
 * GPU `span` is 0, and a work-item takes one total. */
__kernel void sweep(ambi_grid grid, const __global ambi_sweep_block *blocks, uint count, uint span,
                    __global float *values, int has_planes, __global float *planes,
                    int has_interleaved, __global float *interleaved) {
    const uint item = (uint)get_global_id(0);
    const uint first = span > 0 ? item * span : item / RUN_CELLS;
    const uint first_total = span > 0 ? 0 : item % RUN_CELLS;
    const uint end_total = span > 0 ? RUN_CELLS : first_total + 1;
    for (uint index = first; index < min(first + max(span, 1u), count); index++) {
        const __global ambi_sweep_block *block = &blocks[index];
        __global float *converted = values + index * RUN_CELLS;
        if (span > 0) { /* a constant length lets the compiler use vectors */
            float found[RUN_CELLS];
            for (uint i = 0; i < RUN_CELLS; i++) {
                found[i] = limited_value(block->totals[i]);
            }
            vstore16(vload16(0, found), 0, converted);
        } else {
            converted[first_total] = limited_value(block->totals[first_total]);
        }
        for (uint i = first_total; (has_planes || has_interleaved) && i < end_total; i++) {
            const int column = (int)(block->first_cell + i) % grid.side;
            const int row = (int)(block->first_cell + i) / grid.side;
            if (has_planes && row < grid.side) {
                planes[plane_index(&grid, block->channel, column, row)] = converted[i];
            }
            if (has_interleaved && row < grid.side) {
                interleaved[interleaved_index(&grid, block->channel, column, row)] = converted[i];
            }
        }
    }
}
