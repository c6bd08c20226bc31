# The OpenGL loader is generated here, in the build folder. That needs no network.
find_program(GLAD glad REQUIRED)
set(glad_folder ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
    COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad_folder} c
    VERBATIM)
add_library(glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_folder}/include)

pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
segmarch_layer(render USES segmarch_field segmarch_contact HIDES glad)
# cglm is used through its inline functions alone, so there is nothing to link.
target_include_directories(segmarch_render SYSTEM PRIVATE ${CGLM_INCLUDE_DIRS})

# Without EGL there is no OpenGL outside a window, and `render` uses the cpu renderer.
option(SEGMARCH_EGL "Use EGL, where it is found, to render with no display" ON)
pkg_check_modules(EGL IMPORTED_TARGET egl)
if(SEGMARCH_EGL AND EGL_FOUND)
    target_link_libraries(segmarch_render PRIVATE PkgConfig::EGL)
    target_compile_definitions(segmarch_render PRIVATE HAVE_EGL)
endif()

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
segmarch_embed(segmarch_render shader_files ${PROJECT_SOURCE_DIR}/shaders ${shaders})

# Without Roboto, the panel uses the small font that Dear ImGui has built in, and pictures can have no captions.
find_path(SEGMARCH_FONT_FOLDER Roboto-Regular.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
          PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF
          DOC "The folder that has Roboto-Regular.ttf and Roboto-Medium.ttf")
file(GLOB fonts ${SEGMARCH_FONT_FOLDER}/Roboto-Regular.ttf ${SEGMARCH_FONT_FOLDER}/Roboto-Medium.ttf)
segmarch_embed(segmarch_render font_files ${SEGMARCH_FONT_FOLDER} ${fonts})

# stb_truetype is a header alone.
find_path(SEGMARCH_STB_FOLDER stb_truetype.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(segmarch_render SYSTEM PRIVATE ${SEGMARCH_STB_FOLDER})
