segmarch_layer(base HIDES dependency::threads dependency::fast_float dependency::double_conversion)
