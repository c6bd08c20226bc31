segmarch_layer(render USES segmarch_scene)
