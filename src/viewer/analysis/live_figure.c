#include "viewer/analysis/live_figure.h"

void live_figure_update(LiveFigure *figure, Editor *editor)
{
    EditSession *session = &editor->session;
    figure_follow_unit(&figure->options, session->scene->settings.unit);
    JobVersion version = session_version(session);
    bool is_current = figure->coloring.by == figure->options.color_by && figure->version.document == version.document &&
                      (figure->version.state == version.state || session->history.open_count > 0);
    if (is_current)
        return;
    figure->version = version;
    if (coloring_apply(&figure->coloring, figure->options.color_by, session->scene, session->shape))
        return;
    figure->options.color_by = COLOR_BY_OWN;
    editor_complain(editor, "Back to the scene's own colours: out of memory");
}
