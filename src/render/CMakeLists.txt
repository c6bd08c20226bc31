segmarch_layer(render USES segmarch_field segmarch_contact
    HIDES dependency::glad dependency::egl dependency::cglm dependency::stb)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
list(FILTER shaders EXCLUDE REGEX "\\.md$")
segmarch_embed(segmarch_render shader_files ${PROJECT_SOURCE_DIR}/shaders ${shaders})
segmarch_embed(segmarch_render font_files ${font_folder} ${font_folder}/Roboto-Medium.ttf ${font_folder}/Roboto-Regular.ttf)
set_property(SOURCE selftest/report.c PROPERTY COMPILE_DEFINITIONS SEGMARCH_VERSION="${PROJECT_VERSION}")
