namespace Ambience;

// The C API, in the order of its headers. The tests compare each signature with the ABI record.
internal static unsafe class Native
{
    private const string Name = "ambience";
    private const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

    // base.h
    [DllImport(Name)] public static extern IntPtr amb_last_error();
    [DllImport(Name)] public static extern IntPtr amb_status_name(Status status);
    [DllImport(Name)] public static extern IntPtr amb_version();

    // archive.h
    [DllImport(Name)] public static extern void amb_writer_init(out WriterState writer, byte* bytes, long capacity);
    [DllImport(Name)] public static extern Status amb_writer_check(in WriterState writer);
    [DllImport(Name)] public static extern void amb_write_u8(ref WriterState writer, byte value);
    [DllImport(Name)] public static extern void amb_write_u16(ref WriterState writer, ushort value);
    [DllImport(Name)] public static extern void amb_write_u32(ref WriterState writer, uint value);
    [DllImport(Name)] public static extern void amb_write_u64(ref WriterState writer, ulong value);
    [DllImport(Name)] public static extern void amb_write_f32(ref WriterState writer, float value);
    [DllImport(Name)] public static extern void amb_write_f64(ref WriterState writer, double value);
    [DllImport(Name)] public static extern void amb_write_bytes(ref WriterState writer, byte* bytes, long length);
    [DllImport(Name)]
    public static extern Status amb_reader_init(out ReaderState reader, byte* bytes, long length, int version);
    [DllImport(Name)] public static extern Status amb_reader_expect(ref ReaderState reader, long count, long itemBytes);
    [DllImport(Name)] public static extern byte amb_read_u8(ref ReaderState reader);
    [DllImport(Name)] public static extern ushort amb_read_u16(ref ReaderState reader);
    [DllImport(Name)] public static extern uint amb_read_u32(ref ReaderState reader);
    [DllImport(Name)] public static extern ulong amb_read_u64(ref ReaderState reader);
    [DllImport(Name)] public static extern float amb_read_f32(ref ReaderState reader);
    [DllImport(Name)] public static extern double amb_read_f64(ref ReaderState reader);
    [DllImport(Name)] public static extern void amb_read_bytes(ref ReaderState reader, byte* bytes, long length);

    // device.h
    [DllImport(Name)] public static extern int amb_device_count();
    [DllImport(Name)] public static extern Status amb_device_describe(int index, out DeviceInfo info, int size);
    [DllImport(Name)] public static extern void amb_device_def_init(out DeviceDef def, int size);
    [DllImport(Name)] public static extern Status amb_device_create(in DeviceDef def, out IntPtr device);
    [DllImport(Name)] public static extern void amb_device_destroy(IntPtr device);
    [DllImport(Name)] public static extern Status amb_device_open(Handle device);
    [DllImport(Name)] public static extern Status amb_device_get_info(Handle device, out DeviceInfo info, int size);
    [DllImport(Name)] public static extern Status amb_device_get_stats(Handle device, out DeviceStats stats, int size);

    // field.h
    [DllImport(Name)] public static extern IntPtr amb_default_channel_name(int channel);
    [DllImport(Name)]
    public static extern bool amb_channel_names_match([MarshalAs(Utf8)] string first, [MarshalAs(Utf8)] string second);
    [DllImport(Name)]
    public static extern Status amb_find_channel(
        IntPtr names, int count, [MarshalAs(Utf8)] string name, out int channel);
    [DllImport(Name)] public static extern void amb_field_def_init(out FieldDef def, int size);
    [DllImport(Name)] public static extern Status amb_field_def_check(in FieldDef def);
    [DllImport(Name)] public static extern Status amb_field_create(Handle device, in FieldDef def, out IntPtr field);
    [DllImport(Name)] public static extern void amb_field_destroy(IntPtr field);
    [DllImport(Name)] public static extern Status amb_field_get_info(Handle field, out FieldState info, int size);
    [DllImport(Name)] public static extern int amb_field_channel_count(Handle field);
    [DllImport(Name)] public static extern IntPtr amb_field_channel_name(Handle field, int channel);
    [DllImport(Name)]
    public static extern Status amb_field_find_channel(Handle field, [MarshalAs(Utf8)] string name, out int channel);
    [DllImport(Name)] public static extern int amb_field_cell_at(Handle field, float x, float z);
    [DllImport(Name)]
    public static extern Status amb_field_cell_center(Handle field, int cell, out float x, out float z);
    [DllImport(Name)] public static extern Status amb_field_deposit(Handle field, Deposit* deposits, long count);
    [DllImport(Name)]
    public static extern Status amb_field_deposit_cells(Handle field, CellDeposit* deposits, long count);
    [DllImport(Name)]
    public static extern Status amb_field_deposit_plane(Handle field, int channel, float* amounts, long count);
    [DllImport(Name)]
    public static extern Status amb_field_deposit_standing(Handle field, Deposit* deposits, long count);
    [DllImport(Name)]
    public static extern Status amb_field_deposit_standing_cells(Handle field, CellDeposit* deposits, long count);
    [DllImport(Name)]
    public static extern Status amb_field_deposit_standing_plane(Handle field, int channel, float* amounts, long count);
    [DllImport(Name)] public static extern Status amb_field_sweep(Handle field);
    [DllImport(Name)] public static extern Status amb_field_tick(Handle field, long frames, out bool swept);
    [DllImport(Name)] public static extern Status amb_field_clear_standing(Handle field, int channel);
    [DllImport(Name)] public static extern Status amb_field_clear_accumulators(Handle field, int channel);
    [DllImport(Name)]
    public static extern Status amb_field_get_values(Handle field, int channel, float* values, long count);
    [DllImport(Name)]
    public static extern Status amb_field_set_values(Handle field, int channel, float* values, long count);
    [DllImport(Name)]
    public static extern Status amb_field_get_accumulators(Handle field, int channel, float* totals, long count);
    [DllImport(Name)]
    public static extern Status amb_field_get_standing(Handle field, int channel, float* totals, long count);
    [DllImport(Name)] public static extern Status amb_field_write(Handle field, ref WriterState writer);
    [DllImport(Name)]
    public static extern Status amb_field_read(
        ref ReaderState reader, Handle device, IntPtr allocator, out IntPtr field);

    // terrain.h
    [DllImport(Name)]
    public static extern Status amb_field_set_terrain(
        Handle field, float* heights, int columns, int rows, TerrainExtent* extent);
    [DllImport(Name)]
    public static extern Status amb_field_get_terrain_info(Handle field, out TerrainInfo info, int size);
    [DllImport(Name)]
    public static extern Status amb_field_get_terrain(Handle field, float* heights, int columns, int rows);
    [DllImport(Name)]
    public static extern Status amb_field_get_ground(
        Handle field, float* positions, int stride, long count, float* heights);

    // sample.h
    [DllImport(Name)] public static extern void amb_sample_options_init(out SampleDef options, int size);
    [DllImport(Name)]
    public static extern Status amb_field_sample(
        Handle field, in SampleDef options, float* positions, long count, float* results);
    [DllImport(Name)] public static extern Status amb_field_get_raster(Handle field, out Raster raster);
    [DllImport(Name)]
    public static extern Status amb_field_sample_raster(
        Handle field, in SampleDef options, in Raster raster, float* results);
    [DllImport(Name)]
    public static extern Status amb_field_get_window(
        Handle field, in SampleDef options, float* position, out SampleWindow window);
    [DllImport(Name)]
    public static extern Status amb_field_get_reach(
        Handle field, in SampleDef options, float* position, ReachCell* cells, long capacity, out long count);

    // texture.h
    [DllImport(Name)] public static extern void amb_texture_style_init(out TextureDef style, int size);
    [DllImport(Name)]
    public static extern Status amb_field_fill_texture(
        Handle field, in SampleDef options, in Raster raster, in TextureDef style, Rgba32* pixels);

    // batch.h
    [DllImport(Name)] public static extern void amb_batch_def_init(out BatchDef def, int size);
    [DllImport(Name)] public static extern Status amb_batch_create(Handle field, in BatchDef def, out IntPtr batch);
    [DllImport(Name)] public static extern void amb_batch_destroy(IntPtr batch);
    [DllImport(Name)]
    public static extern Status amb_batch_set_positions(
        Handle batch, long first, long count, float* positions, int stride);
    [DllImport(Name)] public static extern Status amb_batch_submit(Handle batch, in SampleDef options, long count);
    [DllImport(Name)]
    public static extern Status amb_batch_submit_raster(Handle batch, in SampleDef options, in Raster raster);
    [DllImport(Name)] public static extern Status amb_batch_poll(Handle batch, out bool done);
    [DllImport(Name)] public static extern Status amb_batch_wait(Handle batch);
    [DllImport(Name)]
    public static extern Status amb_batch_get_results(Handle batch, long first, long count, float* results);

    // listener.h
    [DllImport(Name)] public static extern void amb_listener_def_init(out ListenerDef def, int size);
    [DllImport(Name)]
    public static extern Status amb_listener_create(Handle field, in ListenerDef def, out IntPtr listener);
    [DllImport(Name)] public static extern void amb_listener_destroy(IntPtr listener);
    [DllImport(Name)] public static extern Status amb_listener_set_field(Handle listener, Handle field);
    [DllImport(Name)]
    public static extern Status amb_listener_update(
        Handle listener, float* position, float seconds, Gains* gains, int count);
    [DllImport(Name)]
    public static extern Status amb_listener_get_occlusion(Handle listener, float* occlusion, int count);
    [DllImport(Name)]
    public static extern Status amb_listener_get_spots(Handle listener, Spot* spots, int capacity, out int count);
    [DllImport(Name)]
    public static extern Status amb_listener_get_settings(Handle listener, out ListenerSettings settings, int size);
    [DllImport(Name)]
    public static extern Status amb_listener_set_settings(Handle listener, in ListenerSettings settings);
    [DllImport(Name)]
    public static extern Status amb_listener_get_channel(
        Handle listener, int channel, out ChannelSettings settings, int size);
    [DllImport(Name)]
    public static extern Status amb_listener_set_channel(Handle listener, int channel, in ChannelSettings settings);
    [DllImport(Name)] public static extern Status amb_listener_calibrate(Handle listener, Calibration which);
    [DllImport(Name)]
    public static extern Status amb_listener_read_settings(
        Handle listener, byte* text, long length, UnknownChannels unknown);
    [DllImport(Name)]
    public static extern Status amb_listener_write_settings(
        Handle listener, byte* text, long capacity, out long length);

    // link.h
    [DllImport(Name)] public static extern void amb_link_def_init(out LinkDef def, int size);
    [DllImport(Name)] public static extern Status amb_link_create(Handle field, in LinkDef def, out IntPtr link);
    [DllImport(Name)] public static extern void amb_link_destroy(IntPtr link);
    [DllImport(Name)]
    public static extern Status amb_link_add_listener(Handle link, [MarshalAs(Utf8)] string name, Handle listener);
    [DllImport(Name)] public static extern Status amb_link_remove_listener(Handle link, Handle listener);
    [DllImport(Name)] public static extern Status amb_link_set_field(Handle link, Handle field);
    [DllImport(Name)] public static extern Status amb_link_poll(Handle link);
    [DllImport(Name)] public static extern Status amb_link_get_info(Handle link, out LiveLinkInfo info, int size);

    // radio.h
    [DllImport(Name)] public static extern IntPtr amb_segment_name(Segment segment);
    [DllImport(Name)] public static extern void amb_radio_def_init(out RadioDef def, int size);
    [DllImport(Name)] public static extern Status amb_radio_create(in RadioDef def, out IntPtr radio);
    [DllImport(Name)] public static extern void amb_radio_destroy(IntPtr radio);
    [DllImport(Name)] public static extern Status amb_radio_get_info(Handle radio, out RadioInfo info, int size);
    [DllImport(Name)] public static extern Status amb_radio_set_mode(Handle radio, RadioMode mode, int timeoutMs);
    [DllImport(Name)] public static extern Status amb_radio_clear(Handle radio, int timeoutMs);
    [DllImport(Name)]
    public static extern Status amb_radio_writer_open(
        Handle radio, RadioInput input, ulong orderKey, int capacity, out IntPtr writer);
    [DllImport(Name)] public static extern Status amb_radio_writer_push(Handle writer, RadioTag* tags, int count);
    [DllImport(Name)] public static extern Status amb_radio_writer_close(IntPtr writer);
    [DllImport(Name)]
    public static extern Status amb_radio_push(Handle radio, RadioInput input, RadioTag* tags, int count);
    [DllImport(Name)] public static extern Status amb_radio_update(Handle radio, long frame, int timeoutMs);
    [DllImport(Name)]
    public static extern Status amb_radio_get_accepted(
        Handle radio, RadioInput input, out RadioTag* tags, out int count);
    [DllImport(Name)] public static extern bool amb_radio_pop_newest(Handle radio, Segment segment, out RadioTag tag);
    [DllImport(Name)] public static extern bool amb_radio_pop_oldest(Handle radio, Segment segment, out RadioTag tag);
    [DllImport(Name)] public static extern bool amb_radio_pop_emergency(Handle radio, out RadioTag tag);
    [DllImport(Name)] public static extern Status amb_radio_flush(Handle radio, Segment segment);
    [DllImport(Name)]
    public static extern Status amb_radio_peek(
        Handle radio, Segment segment, RadioTag* tags, int capacity, out int count);
    [DllImport(Name)]
    public static extern Status amb_radio_peek_emergencies(Handle radio, RadioTag* tags, int capacity, out int count);

    // requests.h
    [DllImport(Name)] public static extern bool amb_request_record_tick(ref RequestRecord record);
    [DllImport(Name)] public static extern Status amb_request_record_fail(ref RequestRecord record);
    [DllImport(Name)]
    public static extern Status amb_request_record_write(in RequestRecord record, ref WriterState writer);
    [DllImport(Name)]
    public static extern Status amb_request_record_read(ref ReaderState reader, out RequestRecord record);
    [DllImport(Name)] public static extern void amb_requests_def_init(out RequestsDef def, int size);
    [DllImport(Name)] public static extern Status amb_requests_create(in RequestsDef def, out IntPtr requests);
    [DllImport(Name)] public static extern void amb_requests_destroy(IntPtr requests);
    [DllImport(Name)]
    public static extern Status amb_requests_get_info(Handle requests, out ServiceRequestsInfo info, int size);
    [DllImport(Name)]
    public static extern Status amb_requests_open(Handle requests, bool reversed, ulong value, out ulong id);
    [DllImport(Name)]
    public static extern Status amb_requests_update(Handle requests, long frame, out RequestEntry* due, out int count);
    [DllImport(Name)] public static extern Status amb_requests_dispatch(Handle requests, ulong id);
    [DllImport(Name)]
    public static extern Status amb_requests_fail(Handle requests, ulong id, out RequestEntry outcome);
    [DllImport(Name)] public static extern Status amb_requests_complete(Handle requests, ulong id);
    [DllImport(Name)] public static extern Status amb_requests_cancel(Handle requests, ulong id);
    [DllImport(Name)] public static extern Status amb_requests_retry_now(Handle requests, ulong id);
    [DllImport(Name)] public static extern Status amb_requests_get(Handle requests, ulong id, ref RequestEntry entry);
    [DllImport(Name)]
    public static extern Status amb_requests_list(Handle requests, RequestEntry* entries, int capacity, out int count);
    [DllImport(Name)] public static extern Status amb_requests_write(Handle requests, ref WriterState writer);
    [DllImport(Name)]
    public static extern Status amb_requests_read(ref ReaderState reader, IntPtr allocator, out IntPtr requests);

    // signals.h
    [DllImport(Name)] public static extern void amb_signal_def_init(out SignalDef def, int size);
    [DllImport(Name)] public static extern Status amb_signal_create(in SignalDef def, out IntPtr signal);
    [DllImport(Name)] public static extern void amb_signal_destroy(IntPtr signal);
    [DllImport(Name)] public static extern uint amb_signal_capacity(Handle signal);
    [DllImport(Name)] public static extern Status amb_signal_grow(Handle signal, int capacity);
    [DllImport(Name)] public static extern Status amb_signal_set(Handle signal, int entity);
    [DllImport(Name)] public static extern Status amb_signal_clear(Handle signal, int entity);
    [DllImport(Name)] public static extern bool amb_signal_is_set(Handle signal, int entity);
    [DllImport(Name)] public static extern bool amb_signal_next(Handle signal, ref int entity);
    [DllImport(Name)] public static extern uint amb_signal_count(Handle signal);
    [DllImport(Name)] public static extern Status amb_signal_write(Handle signal, ref WriterState writer);
    [DllImport(Name)]
    public static extern Status amb_signal_read(ref ReaderState reader, IntPtr allocator, out IntPtr signal);

    // lights.h
    [DllImport(Name)] public static extern IntPtr amb_phase_name(JunctionPhase phase);
    [DllImport(Name)]
    public static extern Status amb_junction_init(
        out Junction junction, int groupCount, TrafficLight* lights, int lightCount);
    [DllImport(Name)]
    public static extern Status amb_junction_step(
        ref Junction junction, int waitingMask, TrafficLight* lights, int lightCount);
    [DllImport(Name)] public static extern Status amb_light_write(in TrafficLight light, ref WriterState writer);
    [DllImport(Name)] public static extern Status amb_light_read(ref ReaderState reader, out TrafficLight light);
    [DllImport(Name)] public static extern Status amb_junction_write(in Junction junction, ref WriterState writer);
    [DllImport(Name)] public static extern Status amb_junction_read(ref ReaderState reader, out Junction junction);
}
