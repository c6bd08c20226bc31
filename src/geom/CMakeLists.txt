segmarch_layer(geom)
