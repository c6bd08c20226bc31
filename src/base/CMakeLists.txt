segmarch_layer(base HIDES Threads::Threads)
