// Timer queries for the pacer. page/graphics.js does the timing.
#include "web/page.h"

#include <glad/gl.h>
#include <math.h>

static const double POLL_SECONDS = 0.002;

// A thread may give way with its timer running, so each context has its own: the window's, and the spare one.
static GLuint running[2];

static GLuint *running_timer(void)
{
    return &running[page_context_is_on_screen()];
}

void webgl_timer_begin(GLenum target, GLuint query)
{
    (void)target;
    *running_timer() = query;
}

void webgl_timer_end(GLenum target)
{
    (void)target;
    page_timer_stop(*running_timer());
}

void webgl_timer_read(GLuint query, GLenum question, GLuint *answer)
{
    while (question == GL_QUERY_RESULT && page_timer_seconds(query) < 0)
        page_give_way(POLL_SECONDS);
    double seconds = page_timer_seconds(query);
    *answer = question == GL_QUERY_RESULT ? (GLuint)fmin(1e9 * seconds, UINT32_MAX) : seconds >= 0;
}
