segmarch_layer(scene USES segmarch_base segmarch_geom)
