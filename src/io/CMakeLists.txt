find_package(PNG REQUIRED)
segmarch_layer(io USES segmarch_scene segmarch_mesh HIDES PNG::PNG)
