// Run by the build: writes the man page and the desktop entry from the tables of commands and formats.
#include "base/os/platform.h"
#include "cli/usage/help.h"
#include "io/scene_format.h"

// Appends plain words as roff, and ends the line. A '\n' in them starts a paragraph.
static void append_line(Text *page, const char *words)
{
    text_append(page, "\\&"); // so that a leading dot or quote is no request
    for (; *words; words++) {
        if (*words == '\n')
            text_append(page, "\n.PP\n\\&");
        else if (*words == '-')
            text_append(page, "\\-");
        else if (*words == '\\')
            text_append(page, "\\e");
        else
            text_append_bytes(page, words, 1);
    }
    text_append(page, "\n");
}

// Appends a part of the help, in a font such as "B" or "R", and releases it.
static void append_part(Text *page, const char *font, Text *part)
{
    page->failed = page->failed || part->failed;
    text_printf(page, "\\f%s", font);
    append_line(page, part->failed ? "" : part->bytes);
    text_append(page, ".ft R\n");
    text_release(part);
}

static void append_command(Text *page, const Command *command)
{
    Text part = {0};
    text_printf(page, ".SS %s\n", command->name);
    text_printf(&part, "%s. %s", command->summary, command->details ? command->details : "");
    append_part(page, "R", &part);
    for (size_t i = 0; command_flag(command, i); i++) {
        text_append(page, ".TP\n");
        help_flag_label(&part, command_flag(command, i));
        append_part(page, "B", &part);
        help_flag_meaning(&part, command_flag(command, i));
        text_append(&part, ".");
        append_part(page, "R", &part);
    }
    text_append(page, ".PP\nExample:\n.RS\n.EX\n");
    append_line(page, command->example);
    text_append(page, ".EE\n.RE\n");
}

static void append_man_page(Text *page)
{
    text_append(page, ".TH SEGMARCH 1 \"\" \"segmarch " SEGMARCH_VERSION "\" \"User Commands\"\n"
                      ".nh\n.ad l\n"
                      ".SH NAME\n"
                      "segmarch \\- a live editor for shapes made of line segments\n"
                      ".SH SYNOPSIS\n");
    for (const Command *const *command = commands; *command; command++) {
        Text usage = {0};
        help_usage(&usage, *command);
        append_part(page, "B", &usage);
        text_append(page, ".br\n");
    }
    text_append(page, ".B segmarch \\-\\-help | \\-\\-version\n.SH DESCRIPTION\n");
    append_line(page, "A scene is a graph of nodes joined by segments. Each segment is drawn as a capsule, and the "
                      "joints blend. With no command, segmarch opens the viewer.\n");
    append_line(page, help_scene_formats().text);
    append_line(page, "A flag's value follows it after a blank or an equals sign, and -- ends the flags. Results go to "
                      "standard output; "
                      "warnings, errors and progress go to standard error.");
    text_append(page, ".SH COMMANDS\n");
    for (const Command *const *command = commands; *command; command++)
        append_command(page, *command);
    text_append(page, ".SH EXIT STATUS\n"
                      "0 for success, 1 when\n.B check\nfinds contacts, and 2 for any error.\n"
                      ".SH FILES\n"
                      "These lie under the installation's prefix, such as /usr.\n"
                      ".TP\n.I share/segmarch/examples\nExample scenes.\n"
                      ".TP\n.I share/doc/segmarch\nThe manual: controls, file formats and the mathematics.\n");
}

static void append_desktop_entry(Text *entry)
{
    text_append(entry, "[Desktop Entry]\nType=Application\nName=segmarch\nGenericName=Capsule editor\n"
                       "Comment=Edit shapes made of line segments\nExec=segmarch %f\nTryExec=segmarch\n"
                       "Icon=segmarch\nTerminal=false\nCategories=Graphics;3DGraphics;\n"
                       "Keywords=capsule;raymarching;SDF;neuron;wireframe;lattice;");
    for (size_t i = 0; scene_export_file_type(i); i++)
        text_printf(entry, "%s;", scene_export_file_type(i)->title);
    text_append(entry, "\nMimeType=");
    for (size_t i = 0; scene_file_type(i); i++)
        if (scene_file_type(i)->media_type)
            text_printf(entry, "%s;", scene_file_type(i)->media_type);
    text_append(entry, "\n");
}

static bool save(void (*append)(Text *text), const char *path, Error *error)
{
    Text text = {0};
    append(&text);
    AtomicFile file;
    bool ok = (!text.failed || error_out_of_memory(error)) && atomic_file_open(&file, path, error);
    if (ok) {
        (void)fwrite(text.bytes, 1, text.size, file.stream); // The commit checks this.
        ok = atomic_file_commit(&file, error);
    }
    text_release(&text);
    return ok;
}

int main(int count, char **words)
{
    Error error = {"usage: write_system_files MAN_PAGE DESKTOP_ENTRY"};
    if (count == 3 && save(append_man_page, words[1], &error) && save(append_desktop_entry, words[2], &error))
        return STATUS_OK;
    (void)fprintf(stderr, "%s\n", error.text);
    return STATUS_ERROR;
}
