# Every library that segmarch uses, each as a target dependency::NAME. It is the system's where the system has it, and is
# otherwise fetched at the version pinned here and compiled in. A cross build takes nothing from the system.
#
# With no network, -DFETCHCONTENT_SOURCE_DIR_<NAME>=FOLDER names sources that are already unpacked. Those may be of
# another version, so no list of files below is longer than it must be.
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()
set(CMAKE_TLS_VERIFY ON)
set(BUILD_SHARED_LIBS OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # so that a plain variable sets an option of a fetched project

# The folder `none` is in no archive, which keeps FetchContent from running a library's own CMake files.
function(pin name url)
    FetchContent_Declare(${name} URL ${url} ${ARGN} SOURCE_SUBDIR none)
endfunction()

pin(cglm https://github.com/recp/cglm/archive/refs/tags/v0.9.6.tar.gz)
pin(double_conversion https://github.com/google/double-conversion/archive/refs/tags/v3.3.1.tar.gz)
pin(exif https://github.com/libexif/libexif/archive/refs/tags/v0.6.24.tar.gz)
pin(expat https://github.com/libexpat/libexpat/archive/refs/tags/R_2_7_3.tar.gz)
pin(fast_float https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.0.tar.gz)
pin(gif https://downloads.sourceforge.net/giflib/giflib-5.2.2.tar.gz)
pin(glfw https://github.com/glfw/glfw/archive/refs/tags/3.4.tar.gz)
pin(gmp https://ftp.gnu.org/gnu/gmp/gmp-6.3.0.tar.xz
    URL_HASH SHA256=a3c2b80201b89e68616f4ad30bc66aee4927c3ce50e33929ca819d5c43538898)
pin(iconv https://github.com/win-iconv/win-iconv/archive/refs/tags/v0.0.10.tar.gz)
pin(imgui https://github.com/ocornut/imgui/archive/refs/tags/v1.90.1.tar.gz)
pin(jpeg https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/2.1.5.1.tar.gz)
pin(png https://github.com/pnggroup/libpng/archive/refs/tags/v1.6.48.tar.gz)
pin(roboto https://github.com/googlefonts/roboto/releases/download/v2.138/roboto-unhinted.zip
    URL_HASH SHA256=70f64c718510a601fbcf752aafe644314dacaeb85474dc689c89787c4a72a728)
pin(stb https://github.com/nothings/stb/archive/5c205738c191bcb0abc65c4febfa9bd25ff35234.tar.gz)
pin(uchardet https://www.freedesktop.org/software/uchardet/releases/uchardet-0.0.8.tar.xz
    URL_HASH SHA256=e97a60cfc00a1c147a674b097bb1422abd9fa78a2d9ce3f3fdcc2e78a34ac5f0)
pin(zlib https://github.com/madler/zlib/archive/refs/tags/v1.3.1.tar.gz)

option(SEGMARCH_SYSTEM_LIBRARIES "Use the system's libraries where it has them" ON)
option(SEGMARCH_EGL "Use EGL, where it is found, to render with no display" ON)

# ---- What the system has

if(NOT CMAKE_CROSSCOMPILING)
    find_package(PkgConfig QUIET)
    find_package(Iconv QUIET)
    if(PKG_CONFIG_FOUND AND SEGMARCH_EGL AND NOT APPLE AND NOT WIN32)
        pkg_check_modules(EGL QUIET IMPORTED_TARGET egl)
    endif()
endif()
if(SEGMARCH_SYSTEM_LIBRARIES AND NOT CMAKE_CROSSCOMPILING)
    find_package(double-conversion QUIET)
    find_package(EXPAT QUIET)
    find_package(FastFloat QUIET)
    find_package(GIF 5.1 QUIET)
    find_package(JPEG QUIET)
    find_package(PNG QUIET)
    find_package(ZLIB QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(EXIF QUIET IMPORTED_TARGET libexif)
        pkg_check_modules(GLFW QUIET IMPORTED_TARGET glfw3>=3.3)
        pkg_check_modules(GMP QUIET IMPORTED_TARGET gmp)
        pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
        pkg_check_modules(MINIZIP QUIET IMPORTED_TARGET minizip zlib)
        pkg_check_modules(UCHARDET QUIET IMPORTED_TARGET uchardet)
    endif()
    find_program(GLAD glad)
    find_path(SEGMARCH_GLAD_FOLDER glad/glad.h)
    find_library(SEGMARCH_GLAD_LIBRARY glad)
    find_path(SEGMARCH_CGLM_FOLDER cglm/struct.h)
    find_path(SEGMARCH_STB_FOLDER stb_truetype.h PATH_SUFFIXES stb)
    # Dear ImGui has no build system of its own, so only some of its packages come with imgui.pc.
    find_path(SEGMARCH_IMGUI_FOLDER imgui.h PATH_SUFFIXES imgui)
    find_library(SEGMARCH_IMGUI_LIBRARY imgui)
    find_path(SEGMARCH_FONT_FOLDER Roboto-Medium.ttf
              PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
              PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF
              DOC "The folder that has Roboto-Regular.ttf and Roboto-Medium.ttf")
endif()

# ---- Ways to make a target

# dependency(NAME [LINKS item...] [HEADERS folder...] [SOURCES pattern...] [DEFINES definition...])
function(dependency name)
    cmake_parse_arguments(its "" "" "LINKS;HEADERS;SOURCES;DEFINES" ${ARGN})
    set(scope INTERFACE)
    if(its_SOURCES)
        set(scope PUBLIC)
        file(GLOB sources ${its_SOURCES})
        add_library(dependency_${name} STATIC EXCLUDE_FROM_ALL ${sources})
        set_target_properties(dependency_${name} PROPERTIES C_EXTENSIONS ON)
        target_compile_options(dependency_${name} PRIVATE -w)
        target_compile_definitions(dependency_${name} PRIVATE ${its_DEFINES})
    else()
        add_library(dependency_${name} INTERFACE)
    endif()
    target_include_directories(dependency_${name} SYSTEM ${scope} ${its_HEADERS})
    target_link_libraries(dependency_${name} ${scope} ${its_LINKS})
    add_library(dependency::${name} ALIAS dependency_${name})
endfunction()

# notice(NAME FILE...): what is compiled in has its notices gathered in notices/NAME/, which packaging/ ships.
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/notices)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/notices)
function(notice name)
    file(GLOB files LIST_DIRECTORIES false ${ARGN})
    foreach(path IN LISTS files)
        get_filename_component(file ${path} NAME)
        configure_file(${path} ${PROJECT_BINARY_DIR}/notices/${name}/${file} COPYONLY)
    endforeach()
endfunction()

# fetch(NAME [NOTICE_FILE...]) sets `source` to the folder of its sources.
function(fetch name)
    message(STATUS "Taking ${name} from its sources")
    FetchContent_MakeAvailable(${name})
    FetchContent_GetProperties(${name} SOURCE_DIR folder)
    set(notices LICENSE* COPYING ${ARGN})
    list(TRANSFORM notices PREPEND ${folder}/)
    notice(${name} ${notices})
    set(source ${folder} PARENT_SCOPE)
endfunction()

# Writes a small file that adapts a library, under `adapters`. Unlike file(WRITE), it leaves an unchanged one alone.
set(adapters ${PROJECT_BINARY_DIR}/adapters)
function(adapter path text)
    file(CONFIGURE OUTPUT ${adapters}/${path} CONTENT "${text}\n" @ONLY)
endfunction()

# ---- Threads

if(EMSCRIPTEN)
    dependency(threads)
else()
    find_package(Threads REQUIRED)
    dependency(threads LINKS Threads::Threads)
endif()

# ---- Numbers

if(TARGET FastFloat::fast_float)
    dependency(fast_float LINKS FastFloat::fast_float)
    notice(fast_float /usr/share/doc/libfast-float-dev/copyright)
else()
    fetch(fast_float)
    dependency(fast_float HEADERS ${source}/include)
endif()

if(TARGET double-conversion::double-conversion)
    dependency(double_conversion LINKS double-conversion::double-conversion)
else()
    fetch(double_conversion)
    dependency(double_conversion HEADERS ${source} SOURCES ${source}/double-conversion/*.cc)
endif()

if(TARGET PkgConfig::GMP)
    dependency(gmp LINKS PkgConfig::GMP)
else()
    # mini-gmp is GMP's own subset in portable C. It is taken under the LGPL 3, which is written as changes to the GPL 3.
    fetch(gmp COPYING.LESSERv3 mini-gmp/README)
    adapter(gmp/gmp.h "#include <mini-gmp.h>\n#include <mini-mpq.h>")
    dependency(gmp HEADERS ${adapters}/gmp ${source}/mini-gmp SOURCES ${source}/mini-gmp/mini-*.c
               DEFINES "GMP_LIMB_MAX=((mp_limb_t)-1)") # which the mini-mpq.c of Debian 12 uses but lacks
endif()

if(SEGMARCH_CGLM_FOLDER)
    dependency(cglm HEADERS ${SEGMARCH_CGLM_FOLDER}) # Only its inline functions are used.
    notice(cglm /usr/share/doc/libcglm-dev/copyright)
else()
    fetch(cglm share/doc/libcglm-dev/copyright)
    dependency(cglm HEADERS ${source}/include)
endif()

# ---- Files

if(TARGET ZLIB::ZLIB)
    dependency(zlib LINKS ZLIB::ZLIB)
else()
    fetch(zlib)
    dependency(zlib HEADERS ${source} SOURCES ${source}/*.c DEFINES HAVE_UNISTD_H)
endif()

if(TARGET PkgConfig::MINIZIP)
    dependency(minizip LINKS PkgConfig::MINIZIP)
else()
    fetch(zlib contrib/minizip/MiniZip64_info.txt)
    set(source ${source}/contrib/minizip)
    # segmarch gives minizip its own file functions, so the 64-bit ones that not every system has can be left out.
    dependency(minizip HEADERS ${source} SOURCES ${source}/zip.c ${source}/unzip.c ${source}/ioapi.c
               DEFINES USE_FILE32API NOCRYPT NOUNCRYPT LINKS dependency::zlib)
endif()

if(TARGET PNG::PNG)
    dependency(png LINKS PNG::PNG)
else()
    fetch(png)
    configure_file(${source}/scripts/pnglibconf.h.prebuilt ${adapters}/png/pnglibconf.h COPYONLY)
    # The pattern leaves out pngtest.c. The vector code, in other folders, is left out too.
    dependency(png HEADERS ${source} ${adapters}/png SOURCES ${source}/png.c ${source}/png[egmprsw]*.c ${source}/pngtrans.c
               DEFINES PNG_ARM_NEON_OPT=0 PNG_POWERPC_VSX_OPT=0 PNG_MIPS_MSA_OPT=0 LINKS dependency::zlib m)
endif()

if(TARGET GIF::GIF)
    dependency(gif LINKS GIF::GIF)
else()
    fetch(gif)
    dependency(gif HEADERS ${source} SOURCES ${source}/egif_lib.c ${source}/gifalloc.c ${source}/gif_hash.c
                                             ${source}/openbsd-reallocarray.c)
endif()

if(TARGET JPEG::JPEG)
    dependency(jpeg LINKS JPEG::JPEG)
else()
    # Only the decoder, with no vector code. Version 3 is built in another way.
    fetch(jpeg README.ijg)
    adapter(jpeg/jconfig.h "#define JPEG_LIB_VERSION 62\n#define BITS_IN_JSAMPLE 8\n#define MEM_SRCDST_SUPPORTED 1")
    adapter(jpeg/jconfigint.h "#define INLINE inline\n#define FALLTHROUGH\n#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__")
    adapter(jpeg/jversion.h "#define JVERSION \"6b\"\n#define JCOPYRIGHT_SHORT \"See README.ijg\"")
    set(files jcomapi jdapi* jdatasrc jdcoefct jdcolor jddctmgr jdhuff jdinput jdma* jdmerge jdphuff jdpostct jdsample
              jerror jidct* jmemmgr jmemnobs jquant* jsimd_none jutils)
    list(TRANSFORM files REPLACE "(.+)" "${source}/\\1.c")
    dependency(jpeg HEADERS ${source} ${adapters}/jpeg SOURCES ${files} DEFINES NO_GETENV NO_PUTENV)
endif()

if(TARGET PkgConfig::EXIF)
    dependency(exif LINKS PkgConfig::EXIF)
else()
    fetch(exif)
    adapter(exif/config.h "#define GETTEXT_PACKAGE \"libexif\"")
    adapter(exif_types/libexif/_stdint.h "#include <stdint.h>")
    dependency(exif HEADERS ${source} ${adapters}/exif_types SOURCES ${source}/libexif/*.c ${source}/libexif/*/*.c
               DEFINES NO_VERBOSE_TAG_STRINGS NO_VERBOSE_TAG_DATA LINKS m)
    target_include_directories(dependency_exif PRIVATE ${adapters}/exif)
endif()

if(TARGET EXPAT::EXPAT)
    dependency(expat LINKS EXPAT::EXPAT)
else()
    fetch(expat)
    foreach(part TOOLS EXAMPLES TESTS DOCS PKGCONFIG)
        set(EXPAT_BUILD_${part} OFF)
    endforeach()
    set(EXPAT_SHARED_LIBS OFF)
    set(EXPAT_ENABLE_INSTALL OFF)
    add_subdirectory(${source}/expat ${PROJECT_BINARY_DIR}/expat EXCLUDE_FROM_ALL)
    dependency(expat HEADERS ${source}/expat/lib LINKS expat)
    target_compile_definitions(dependency_expat INTERFACE XML_STATIC)
endif()

if(TARGET PkgConfig::UCHARDET)
    dependency(uchardet LINKS PkgConfig::UCHARDET)
else()
    fetch(uchardet)
    dependency(uchardet HEADERS ${source}/src SOURCES ${source}/src/*.cpp ${source}/src/LangModels/*.cpp)
endif()

if(TARGET Iconv::Iconv)
    dependency(iconv LINKS Iconv::Iconv)
elseif(WIN32)
    # win-iconv is one file, in the public domain, over Windows's own converters. Its header is not in every copy.
    fetch(iconv)
    adapter(iconv/iconv.h "#include <stddef.h>
typedef void *iconv_t;
iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);")
    dependency(iconv HEADERS ${adapters}/iconv SOURCES ${source}/win_iconv.c DEFINES ICONV_CONST= WINICONV_CONST=)
else()
    dependency(iconv) # It is in the C library.
endif()

# ---- The window and what is drawn in it

if(TARGET PkgConfig::GLFW)
    dependency(glfw LINKS PkgConfig::GLFW)
elseif(EMSCRIPTEN)
    dependency(glfw) # The page is its own window.
else()
    fetch(glfw)
    foreach(part BUILD_EXAMPLES BUILD_TESTS BUILD_DOCS INSTALL)
        set(GLFW_${part} OFF)
    endforeach()
    # GLFW 3.4 stops at a window system whose headers are missing, so ask only for those that are here.
    if(UNIX AND NOT APPLE)
        find_program(SEGMARCH_WAYLAND_SCANNER wayland-scanner)
        if(PKG_CONFIG_FOUND)
            pkg_check_modules(WAYLAND QUIET wayland-client wayland-cursor wayland-egl xkbcommon)
        endif()
        if(NOT WAYLAND_FOUND OR NOT SEGMARCH_WAYLAND_SCANNER)
            set(GLFW_BUILD_WAYLAND OFF)
        endif()
    endif()
    add_subdirectory(${source} ${PROJECT_BINARY_DIR}/glfw EXCLUDE_FROM_ALL)
    dependency(glfw HEADERS ${source}/include LINKS glfw)
endif()

# The OpenGL loader is <glad/gl.h>, as glad 2 writes it. glad 1 is made to look the same. It may come as a library, as
# conda-forge has it, and either version as a program, which generates the loader with no network.
adapter(glad/glad/gl.h "#include <glad/glad.h>
#define GLAD_API_PTR APIENTRY
#define gladLoadGL(find) gladLoadGLLoader((GLADloadproc)(void (*)(void))(find))")
if(GLAD)
    set(glad_folder ${PROJECT_BINARY_DIR}/glad)
    execute_process(COMMAND ${GLAD} --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
endif()
if(EMSCRIPTEN)
    add_library(glad INTERFACE)
    target_include_directories(glad INTERFACE ${PROJECT_SOURCE_DIR}/src/web/webgl)
elseif(SEGMARCH_GLAD_FOLDER AND SEGMARCH_GLAD_LIBRARY)
    add_library(glad INTERFACE)
    target_include_directories(glad SYSTEM INTERFACE ${adapters}/glad ${SEGMARCH_GLAD_FOLDER})
    target_link_libraries(glad INTERFACE ${SEGMARCH_GLAD_LIBRARY})
elseif(glad_help MATCHES "--reproducible")
    if(glad_help MATCHES "--generator")
        set(glad_name glad)
        set(glad_options --api gl=3.3 --profile core --generator c --no-loader)
    else()
        set(glad_name gl)
        set(glad_options --api gl:core=3.3 c)
    endif()
    add_custom_command(
        OUTPUT ${glad_folder}/src/${glad_name}.c ${glad_folder}/include/glad/${glad_name}.h
        COMMAND ${GLAD} --quiet --reproducible --extensions= --out-path ${glad_folder} ${glad_options}
        VERBATIM)
    add_library(glad STATIC ${glad_folder}/src/${glad_name}.c)
    target_include_directories(glad SYSTEM PUBLIC ${glad_folder}/include $<$<STREQUAL:${glad_name},glad>:${adapters}/glad>)
else()
    # glad itself would need Python and Jinja. GLFW's sources have its output for OpenGL 3.3: from 3.4, as a header alone.
    fetch(glfw)
    adapter(glad.c "#define GLAD_GL_IMPLEMENTATION\n#include <glad/gl.h>")
    set(glad_source ${adapters}/glad.c)
    if(EXISTS ${source}/deps/glad_gl.c)
        set(glad_source ${source}/deps/glad_gl.c)
    endif()
    add_library(glad STATIC ${glad_source})
    target_include_directories(glad SYSTEM PUBLIC ${source}/deps)
endif()
add_library(dependency::glad ALIAS glad)

if(TARGET PkgConfig::EGL)
    dependency(egl LINKS PkgConfig::EGL)
    target_compile_definitions(dependency_egl INTERFACE HAVE_EGL)
else()
    dependency(egl)
endif()

# A Dear ImGui under CMAKE_PREFIX_PATH, such as conda-forge's, goes before the one that imgui.pc describes.
if(TARGET PkgConfig::IMGUI AND (NOT SEGMARCH_IMGUI_FOLDER OR NOT SEGMARCH_IMGUI_LIBRARY OR
                                SEGMARCH_IMGUI_FOLDER IN_LIST IMGUI_INCLUDE_DIRS))
    dependency(imgui LINKS PkgConfig::IMGUI ${CMAKE_DL_LIBS})
    notice(imgui /usr/share/doc/libimgui-dev/copyright)
elseif(SEGMARCH_IMGUI_FOLDER AND SEGMARCH_IMGUI_LIBRARY)
    dependency(imgui HEADERS ${SEGMARCH_IMGUI_FOLDER} LINKS ${SEGMARCH_IMGUI_LIBRARY} ${CMAKE_DL_LIBS})
else()
    fetch(imgui)
    dependency(imgui HEADERS ${source} SOURCES ${source}/imgui*.cpp ${source}/backends/imgui_impl_opengl3.cpp
               DEFINES IMGUI_DISABLE_DEMO_WINDOWS $<$<BOOL:${EMSCRIPTEN}>:IMGUI_IMPL_OPENGL_ES3> LINKS ${CMAKE_DL_LIBS})
    # 16-bit indices reach past 65,536 vertices only with glDrawElementsBaseVertex, which WebGL lacks. A system's copy
    # keeps the type that it was built with, and runs on OpenGL 3.3, which has that call.
    target_compile_definitions(dependency_imgui PUBLIC ImDrawIdx=unsigned)
endif()

if(SEGMARCH_STB_FOLDER)
    dependency(stb HEADERS ${SEGMARCH_STB_FOLDER})
    notice(stb /usr/share/doc/libstb-dev/copyright)
else()
    fetch(stb)
    dependency(stb HEADERS ${source})
endif()

# The font is no target: `font_folder` has Roboto-Regular.ttf and Roboto-Medium.ttf.
if(SEGMARCH_FONT_FOLDER)
    set(font_folder ${SEGMARCH_FONT_FOLDER})
    notice(roboto /usr/share/doc/fonts-roboto-unhinted/copyright)
else()
    fetch(roboto)
    set(font_folder ${source})
    if(EXISTS ${source}/out/RobotoTTF) # as in its source tree
        set(font_folder ${source}/out/RobotoTTF)
    endif()
endif()
