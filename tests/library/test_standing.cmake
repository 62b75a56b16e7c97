set_property(TEST standing APPEND PROPERTY LABELS kernels)
