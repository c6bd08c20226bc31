segmarch_layer(field USES segmarch_scene)
