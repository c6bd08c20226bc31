segmarch_layer(contact USES segmarch_scene)
