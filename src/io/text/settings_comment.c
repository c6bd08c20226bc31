#include "io/text/settings_comment.h"

Message settings_comment_of(const Scene *scene)
{
    const SceneSettings *settings = &scene->settings;
    if (settings->unit == UNIT_UNKNOWN && settings->z_up)
        return message_format("segmarch: up z");
    if (settings->unit == UNIT_UNKNOWN) { // A note must not be taken for the settings.
        bool misleads = scene->note_count > 0 && strstr(scene_text(scene, scene->notes[0]), "segmarch:");
        return message_format("%s", misleads ? "segmarch: up y" : "");
    }
    return message_format("segmarch: %sunit %s", settings->z_up ? "up z, " : "", unit_name(settings->unit));
}

bool settings_comment_read(Scene *scene, Span text)
{
    if (!span_is(span_take_word(&text), "segmarch:") || text.size == 0)
        return false;
    bool z_up = scene->settings.z_up;
    Unit unit = scene->settings.unit;
    while (text.size > 0) {
        Span setting = span_take_until(&text, ','), name = span_take_word(&setting), value = span_trim(setting);
        if (span_is(name, "up") && (span_is(value, "y") || span_is(value, "z")))
            z_up = span_is(value, "z");
        else if (span_is(name, "unit") && unit_parse(value) != UNIT_UNKNOWN)
            unit = unit_parse(value);
        else
            return false;
    }
    scene->settings.z_up = z_up;
    scene->settings.unit = unit;
    return true;
}
