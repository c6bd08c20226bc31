#include "viewer/ui/number_field.h"

#include "base/text/arithmetic.h"
#include "viewer/ui/imgui/ui.h"

static bool show(App *app, NumberField field, bool zero_is_auto, double *value)
{
    char id[32], shown[sizeof app->panel.typed] = "mixed", text[sizeof shown];
    (void)snprintf(id, sizeof id, "##%s", field.label);
    if (zero_is_auto && *value == 0)
        memcpy(shown, "auto", sizeof "auto");
    else if (!isnan(*value))
        (void)snprintf(shown, sizeof shown, "%.*g", fabs(*value) < 1000 ? 6 : 10, *value);
    memcpy(text, shown, sizeof text);
    ui_label(field.label, field.label_width);
    ui_next_width(0);
    UiField state = ui_text_field(id, text, sizeof text, false);
    if (field.tip)
        ui_tooltip(field.tip);
    if (state.changed)
        memcpy(app->panel.typed, text, sizeof text);
    if (!state.finished || app->key == KEY_ESCAPE || strcmp(app->panel.typed, shown) == 0)
        return false;
    double typed = 0;
    bool is_auto = zero_is_auto && (!app->panel.typed[0] || span_is_in_any_case(span_of(app->panel.typed), "auto"));
    if ((is_auto || arithmetic_evaluate(span_of(app->panel.typed), &typed)) && typed >= field.least &&
        typed <= SCENE_MAX_VALUE) {
        *value = typed;
        return true;
    }
    editor_complain(&app->workspace.editor, "%s must be a number from %s to 1e15, got \"%s\"", field.label,
                    field.least < 0 ? "-1e15" : "0", app->panel.typed);
    return false;
}

bool number_field(App *app, NumberField field, double *value)
{
    return show(app, field, false, value);
}

bool number_or_auto_field(App *app, NumberField field, double *value)
{
    return show(app, field, true, value);
}

CountText count_text(size_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%zu", count);
    CountText result = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            result.text[at++] = ',';
        result.text[at++] = digits[i];
    }
    return result;
}

CountText length_text(double length)
{
    if (length >= 1e4 && length < 1e9)
        return count_text((size_t)round(length));
    CountText result;
    (void)snprintf(result.text, sizeof result.text, "%.4g", length);
    return result;
}
