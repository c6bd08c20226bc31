#include "viewer/ui/field.h"

#include "base/text/typed_number.h"
#include "scene/scene.h"
#include "viewer/ui/imgui/ui.h"

#include <stdio.h>

typedef struct {
    char bytes[4096];
} FieldText;

// There is one keyboard, so there is one edit. It begins at the first keystroke that changes a field's text.
static struct {
    UiField widget; // its id is 0 when there is no edit
    uint64_t subject;
    unsigned scene;
    Message label;
    FieldText shown, typed;
    bool seen; // in this frame
} edit;

static Message refusal;
static bool cancelling;
static unsigned current_scene;

static FieldText field_text(const char *text)
{
    FieldText copy;
    (void)snprintf(copy.bytes, sizeof copy.bytes, "%s", text);
    return copy;
}

void field_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refusal = message_format_list(format, arguments);
    va_end(arguments);
}

const char *field_refusal(void)
{
    return refusal.text[0] ? refusal.text : NULL;
}

const char *text_field(Form form, TextField field, const char *shown)
{
    Message id = message_format("##%s", field.id ? field.id : field.label);
    bool is_edited = edit.widget.id == ui_id(id.text);
    FieldText text = field_text(is_edited ? edit.typed.bytes : shown);
    ui_label(field.label, form.label_width);
    ui_next_width(0);
    UiField widget = ui_text_field(id.text, text.bytes, sizeof text.bytes, false);
    if (field.tip)
        ui_tooltip(field.tip);
    if (cancelling || (is_edited ? edit.subject != form.subject || edit.scene != current_scene : !widget.changed))
        return NULL;
    if (!is_edited) {
        edit.subject = form.subject;
        edit.scene = current_scene;
        edit.label = message_format("%s", field.label);
        edit.shown = field_text(shown);
    }
    edit.widget = widget;
    edit.typed = text;
    edit.seen = true;
    if (ui_has_keyboard(widget.id))
        return NULL;

    edit.widget.id = 0;
    if (strcmp(edit.typed.bytes, edit.shown.bytes) == 0)
        return NULL;
    // A text that fills the buffer, but for a part of a character, may have been cut short.
    size_t limit = field.max_bytes ? field.max_bytes : sizeof text.bytes - 8;
    if (strlen(edit.typed.bytes) <= limit && strlen(shown) < sizeof text.bytes)
        return edit.typed.bytes;
    field_refuse("%s is too long: the limit is %zu bytes", field.label, limit);
    return NULL;
}

bool number_field(Form form, NumberField field, double *value)
{
    Message shown = isnan(*value)                       ? message_format("mixed")
                    : field.zero_is_auto && *value == 0 ? message_format("auto")
                                                        : message_format("%.*g", fabs(*value) < 1000 ? 6 : 10, *value);
    const char *typed = text_field(form, (TextField){field.label, field.tip, field.id, 0}, shown.text);
    if (!typed)
        return false;
    Span text = span_trim(span_of(typed));
    if (span_is(text, shown.text))
        return false;
    NumberRule rule = {field.label, field.least, field.most != 0 ? field.most : SCENE_MAX_VALUE, field.whole};
    bool is_auto = field.zero_is_auto && (text.size == 0 || span_is_in_any_case(text, "auto"));
    double number = 0;
    Error error;
    if (!is_auto && !typed_number_parse(text, rule, &number, &error)) {
        field_refuse("%s", error.text);
        return false;
    }
    bool differs = number != *value;
    *value = number;
    return differs;
}

void field_begin_frame(int key, unsigned scene)
{
    refusal.text[0] = '\0';
    edit.seen = false;
    cancelling = key == KEY_ESCAPE;
    current_scene = scene;
}

// Only work in the background can take an edit's subject away, as when a file finishes opening.
void field_end_frame(void)
{
    if (cancelling)
        edit.widget.id = 0;
    if (!field_is_edited() || edit.seen)
        return;
    field_refuse("%s was not set to \"%s\": the scene changed while you typed", edit.label.text, edit.typed.bytes);
    edit.widget.id = 0;
    ui_leave_field();
}

bool field_is_edited(void)
{
    return edit.widget.id != 0;
}

bool field_is_edited_at(Pixel pixel)
{
    return field_is_edited() && pixel.x >= edit.widget.low.x && pixel.x < edit.widget.high.x &&
           pixel.y >= edit.widget.low.y && pixel.y < edit.widget.high.y;
}

bool field_is_ending(void)
{
    return field_is_edited() && !ui_has_keyboard(edit.widget.id);
}
