find_package(FastFloat REQUIRED)
find_package(double-conversion REQUIRED)
segmarch_layer(base HIDES Threads::Threads FastFloat::fast_float double-conversion::double-conversion)
