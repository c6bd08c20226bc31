segmarch_layer(mesh USES segmarch_field)
