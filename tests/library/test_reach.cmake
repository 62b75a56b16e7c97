set_property(TEST reach APPEND PROPERTY LABELS kernels)
