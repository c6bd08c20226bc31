// Presents the live picture over a reference picture. Moving that draws nothing of the shape again.
#include "render/gl/frame/live_state.h"
#include "render/gl/frame/live_view.h"

static void upload(LiveView *view, const Underlay *underlay)
{
    const Image *image = underlay->image;
    glDeleteTextures(1, &view->underlay_texture);
    view->underlay_texture = texture_create(GL_RGBA8, image->width, image->height);
    view->underlay_serial = underlay->serial;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->rgba);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 16);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

void live_view_present_over(LiveView *view, Tile place, const Underlay *underlay)
{
    GLuint program = view->has_picture ? screen_use_program(&view->painter.device, PROGRAM_UNDERLAY, 0, NULL) : 0;
    if (!program) {
        live_view_present(view, place);
        return;
    }
    if (view->underlay_serial != underlay->serial)
        upload(view, underlay);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(place.x, place.y, place.width, place.height);
    double across = underlay->right_px - underlay->left_px, down = underlay->bottom_px - underlay->top_px;
    uniform_vec4(program, "reference_from_place", place.width / across, -place.height / down,
                 -underlay->left_px / across, (place.height - underlay->top_px) / down);
    uniform_vec2(program, "opacities", underlay->shape_opacity, underlay->opacity);
    uniform_texture("reference", view->underlay_texture);
    live_stretch(view, live_picture(view));
}
