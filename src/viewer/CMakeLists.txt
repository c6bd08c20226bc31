pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
segmarch_layer(viewer USES segmarch_edit segmarch_io segmarch_render HIDES PkgConfig::GLFW PkgConfig::IMGUI ${CMAKE_DL_LIBS})

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*.seg)
segmarch_embed(segmarch_viewer example_files ${PROJECT_SOURCE_DIR}/assets ${examples})

# Without Roboto, the panel uses the small font that Dear ImGui has built in.
find_path(SEGMARCH_FONT_FOLDER Roboto-Regular.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
          PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF
          DOC "The folder that has Roboto-Regular.ttf and Roboto-Medium.ttf")
file(GLOB fonts ${SEGMARCH_FONT_FOLDER}/Roboto-Regular.ttf ${SEGMARCH_FONT_FOLDER}/Roboto-Medium.ttf)
segmarch_embed(segmarch_viewer font_files ${SEGMARCH_FONT_FOLDER} ${fonts})
