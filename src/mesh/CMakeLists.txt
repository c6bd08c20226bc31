segmarch_layer(mesh USES segmarch_scene)
