pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3)
pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
if(IMGUI_FOUND)
    set(imgui PkgConfig::IMGUI)
else()
    # Dear ImGui has no build system of its own, so only some of its packages come with imgui.pc.
    find_path(SEGMARCH_IMGUI_FOLDER imgui.h PATH_SUFFIXES imgui REQUIRED)
    find_library(SEGMARCH_IMGUI_LIBRARY imgui REQUIRED)
    set(imgui ${SEGMARCH_IMGUI_LIBRARY})
    include_directories(SYSTEM ${SEGMARCH_IMGUI_FOLDER})
endif()
segmarch_layer(viewer USES segmarch_edit segmarch_io segmarch_render HIDES PkgConfig::GLFW ${imgui} ${CMAKE_DL_LIBS})

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*.seg)
segmarch_embed(segmarch_viewer example_files ${PROJECT_SOURCE_DIR}/assets ${examples})

# Without Roboto, the panel uses the small font that Dear ImGui has built in.
find_path(SEGMARCH_FONT_FOLDER Roboto-Regular.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
          PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF
          DOC "The folder that has Roboto-Regular.ttf and Roboto-Medium.ttf")
file(GLOB fonts ${SEGMARCH_FONT_FOLDER}/Roboto-Regular.ttf ${SEGMARCH_FONT_FOLDER}/Roboto-Medium.ttf)
segmarch_embed(segmarch_viewer font_files ${SEGMARCH_FONT_FOLDER} ${fonts})
