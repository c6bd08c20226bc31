segmarch_layer(viewer USES segmarch_edit segmarch_io segmarch_render HIDES dependency::glfw dependency::imgui)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*.seg)
segmarch_embed(segmarch_viewer example_files ${PROJECT_SOURCE_DIR}/assets ${examples})
segmarch_embed(segmarch_viewer lesson_sources ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/geom/gap.h)
