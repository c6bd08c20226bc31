// The calls of OpenGL that wait for the driver, made so that the browser goes on meanwhile.
#include "web/page.h"

#include <glad/gl.h>
#include <math.h>

static const double POLL_SECONDS = 0.002;

void webgl_timer_begin(GLenum target, GLuint query)
{
    (void)target;
    page_timer_start(query);
}

void webgl_timer_end(GLenum target)
{
    (void)target;
    page_timer_stop();
}

void webgl_timer_read(GLuint query, GLenum question, GLuint *answer)
{
    while (question == GL_QUERY_RESULT && page_timer_seconds(query) < 0)
        page_give_way(POLL_SECONDS);
    double seconds = page_timer_seconds(query);
    *answer = question == GL_QUERY_RESULT ? (GLuint)fmin(1e9 * seconds, UINT32_MAX) : seconds >= 0;
}

#undef glGetProgramiv

void webgl_program_read(GLuint program, GLenum question, GLint *answer)
{
    while (page_program_is_compiling(program))
        page_give_way(POLL_SECONDS);
    glGetProgramiv(program, question, answer);
}
