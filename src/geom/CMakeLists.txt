segmarch_layer(geom USES segmarch_base HIDES dependency::gmp)
