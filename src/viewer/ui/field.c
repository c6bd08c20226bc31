#include "viewer/ui/field.h"

#include "base/text/typed_number.h"
#include "scene/scene.h"
#include "viewer/ui/imgui/ui.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char bytes[4096];
} FieldText;

typedef enum {
    EDIT_NONE,
    EDIT_TYPING,
    EDIT_ENDED,     // in this frame, so it can still be refused
    EDIT_RETURNING, // refused, and waiting for the keyboard to come back
} EditState;

enum { MAX_RETURNING_FRAMES = 4 };

// There is one keyboard, so there is one edit. It begins at the first keystroke that changes a field's text.
static struct {
    EditState state;
    int returning_frames;
    bool was_refused;
    UiField widget;
    uint64_t subject;
    unsigned scene;
    Message label;
    FieldText shown, typed;
    bool seen; // in this frame
} edit;

static Message refusal;
static bool cancelling, corrected;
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
    if (edit.state == EDIT_ENDED) {
        edit.state = EDIT_RETURNING;
        edit.returning_frames = 0;
        edit.was_refused = true;
    }
}

const char *field_refusal(void)
{
    return refusal.text[0] ? refusal.text : NULL;
}

// A field without its label.
static const char *edit_text(Form form, TextField field, const char *shown)
{
    Message id = message_format("##%s", field.id ? field.id : field.label);
    bool is_edited = field_is_edited() && edit.widget.id == ui_id(id.text);
    FieldText text = field_text(is_edited ? edit.typed.bytes : shown);
    bool returns = is_edited && edit.state == EDIT_RETURNING && !cancelling;
    ui_next_width(0);
    UiField widget = ui_text_field(id.text, text.bytes, sizeof text.bytes, returns && edit.returning_frames++ == 0);
    if (field.tip)
        ui_tooltip(field.tip);
    if (cancelling || (is_edited ? edit.subject != form.subject || edit.scene != current_scene : !widget.changed))
        return NULL;
    if (!is_edited) {
        edit.was_refused = false;
        edit.subject = form.subject;
        edit.scene = current_scene;
        edit.label = message_format("%s", field.label);
        edit.shown = field_text(shown);
    }
    edit.widget = widget;
    edit.typed = text;
    edit.seen = true;
    if (ui_has_keyboard(widget.id)) {
        edit.state = EDIT_TYPING;
        return NULL;
    }
    if (returns) {
        edit.seen = edit.returning_frames <= MAX_RETURNING_FRAMES;
        return NULL;
    }

    edit.state = EDIT_ENDED;
    if (strcmp(edit.typed.bytes, edit.shown.bytes) == 0)
        return NULL;
    // A text that fills the buffer, but for a part of a character, may have been cut short.
    size_t limit = field.max_bytes ? field.max_bytes : sizeof text.bytes - 8;
    if (strlen(edit.typed.bytes) <= limit && strlen(shown) < sizeof text.bytes)
        return edit.typed.bytes;
    field_refuse("%s is too long: the limit is %zu bytes", field.label, limit);
    return NULL;
}

const char *text_field(Form form, TextField field, const char *shown)
{
    ui_label(field.label, form.label_width);
    return edit_text(form, field, shown);
}

// As in CSS: six hexadecimal digits, or three that are each doubled. The # may be left out.
static bool parse_color(Span text, uint32_t *color)
{
    Span digits = text.size > 0 && text.bytes[0] == '#' ? span_from(text, 1) : text;
    if ((digits.size != 3 && digits.size != 6) || strspn(digits.bytes, "0123456789abcdefABCDEF") != digits.size)
        return false;
    uint32_t value = (uint32_t)strtoul(digits.bytes, NULL, 16);
    *color = digits.size == 6 ? value : 0x11 * ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf));
    return true;
}

bool color_field(Form form, const char *id, bool mixed, uint32_t *color)
{
    Message shown = mixed ? message_format("mixed") : message_format("#%06x", *color);
    ui_label("Colour", form.label_width);
    bool picked = ui_color_picker(message_format("##%s picker", id).text, color);
    ui_same_line(0);
    const char *typed = edit_text(form, (TextField){"Colour", .id = id}, shown.text);
    if (!typed)
        return picked;
    if (parse_color(span_trim(span_of(typed)), color))
        return true;
    field_refuse("Colour \"%s\" is not like #e0605a or #fff", typed);
    return false;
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
    bool ends = edit.state == EDIT_ENDED || (cancelling && field_is_edited());
    corrected = ends && edit.was_refused;
    if (ends)
        edit.state = EDIT_NONE;
    if (!field_is_edited() || edit.seen)
        return;
    if (edit.state == EDIT_TYPING)
        field_refuse("%s was not set to \"%s\": the scene changed while you typed", edit.label.text, edit.typed.bytes);
    edit.state = EDIT_NONE;
    ui_leave_field();
}

bool field_was_corrected(void)
{
    return corrected;
}

bool field_is_edited(void)
{
    return edit.state == EDIT_TYPING || edit.state == EDIT_RETURNING;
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
