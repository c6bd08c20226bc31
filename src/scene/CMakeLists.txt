segmarch_layer(scene USES segmarch_geom)
