find_package(PNG REQUIRED)
segmarch_layer(io USES segmarch_scene $<TARGET_NAME_IF_EXISTS:segmarch_mesh> HIDES PNG::PNG)
