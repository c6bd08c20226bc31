#include "viewer/analysis/live_figure.h"

void live_figure_update(LiveFigure *figure, Editor *editor)
{
    EditSession *session = &editor->session;
    uint64_t state = history_state(&session->history);
    bool is_current = figure->coloring.by == figure->options.color_by &&
                      figure->shape_serial == session->shape->serial &&
                      (figure->state == state || session->history.open_count > 0);
    if (is_current)
        return;
    figure->shape_serial = session->shape->serial;
    figure->state = state;
    if (coloring_apply(&figure->coloring, figure->options.color_by, session->scene, session->shape))
        return;
    figure->options.color_by = COLOR_BY_OWN;
    editor_complain(editor, "Back to the scene's own colours: out of memory");
}
