#include "render/gl/device/gl_context.h"

#include "base/allocate.h"
#include "render/gl/device/device_order.h"

#include <glad/gl.h>
#include <string.h>

bool gl_load(GlFunction (*find)(const char *name), Error *error)
{
    if (!gladLoadGL(find))
        return error_set(error, "OpenGL 3.3 is needed, but the driver's functions cannot be loaded");
    return GLAD_GL_VERSION_3_3 ||
           error_set(error, "OpenGL 3.3 is needed, but the driver offers %s", (const char *)glGetString(GL_VERSION));
}

bool gl_is_es(void)
{
    const char *version = (const char *)glGetString(GL_VERSION);
    return version && strstr(version, "OpenGL ES") == version;
}

bool gl_has_extension(const char *name)
{
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *offered = (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i);
        if (offered && strcmp(offered, name) == 0)
            return true;
    }
    return false;
}

const char *gl_shader_version(void)
{
    return gl_is_es() ? "#version 300 es" : "#version 330 core";
}

void gl_forget_errors(void)
{
    while (glGetError() != GL_NO_ERROR)
        continue;
}

// Each read waits for the device and crosses the bus, so there is one, and the rows are turned over afterwards.
void gl_read_pixels(int width, int height, void *top_left, int row_pixels)
{
    glPixelStorei(GL_PACK_ROW_LENGTH, row_pixels);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, top_left);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    size_t stride = 4 * (size_t)row_pixels;
    for (int row = 0; row < height / 2; row++) {
        uint8_t *upper = (uint8_t *)top_left + (size_t)row * stride;
        uint8_t *lower = (uint8_t *)top_left + (size_t)(height - 1 - row) * stride;
        for (int i = 0; i < 4 * width; i++) {
            uint8_t byte = upper[i];
            upper[i] = lower[i];
            lower[i] = byte;
        }
    }
}

bool gl_read_image(Image *image, Error *error)
{
    image->rgba = allocate_zeroed((size_t)image->height, 4 * (size_t)image->width);
    if (!image->rgba)
        return error_out_of_memory(error);
    gl_read_pixels(image->width, image->height, image->rgba, image->width);
    return true;
}

#ifdef HAVE_EGL

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

struct HeadlessContext {
    EGLDisplay display;
    EGLContext context;
};

static bool open_on(HeadlessContext *headless, EGLDisplay display)
{
    // clang-format off
    static const EGLint wanted_config[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint wanted_context[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    // clang-format on
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    EGLConfig config;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, wanted_config, &config, 1, &count) || count == 0)
        return false;
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, wanted_context);
    if (context == EGL_NO_CONTEXT)
        return false;
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglDestroyContext(display, context);
        return false;
    }
    *headless = (HeadlessContext){display, context};
    return true;
}

// NVIDIA offers only the device platform, so that comes first. Mesa's surfaceless one also finds llvmpipe.
static bool open_anywhere(HeadlessContext *headless)
{
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    enum { MOST_DEVICES = 64 }; // Mesa leaves out its software device when there is no room for all.
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!query_devices || !query_string || !query_devices(MOST_DEVICES, devices, &count))
        count = 0;
    const char *extensions[MOST_DEVICES] = {0};
    for (EGLint i = 0; i < count; i++)
        extensions[i] = query_string(devices[i], EGL_EXTENSIONS);
    int order[MOST_DEVICES];
    count = device_order(extensions, count, getenv("LIBGL_ALWAYS_SOFTWARE"), order);
    for (EGLint i = 0; i < count; i++)
        if (open_on(headless, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[order[i]], NULL)))
            return true;
    return open_on(headless, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL));
}

HeadlessContext *headless_context_create(Error *error)
{
    HeadlessContext *headless = allocate_zeroed(1, sizeof *headless);
    if (!headless || !open_anywhere(headless)) {
        error_write(error, "no OpenGL 3.3 context can be had through EGL");
        free(headless);
        return NULL;
    }
    if (!gl_load(eglGetProcAddress, error)) {
        headless_context_destroy(headless);
        return NULL;
    }
    return headless;
}

// The display stays initialised: EGL shares it across the process, and does not count its users.
void headless_context_destroy(HeadlessContext *context)
{
    if (!context)
        return;
    eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(context->display, context->context);
    free(context);
}

#else

HeadlessContext *headless_context_create(Error *error)
{
    error_write(error, "this build has no EGL");
    return NULL;
}

void headless_context_destroy(HeadlessContext *context)
{
    (void)context;
}

#endif
