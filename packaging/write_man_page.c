// Run by the build: writes segmarch.1 from the same tables as --help.
#include "base/os/platform.h"
#include "cli/usage/help.h"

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

// Appends a piece of the help, in a font such as "B" or "R", and releases it.
static void append_piece(Text *page, const char *font, Text *piece)
{
    page->failed = page->failed || piece->failed;
    text_printf(page, "\\f%s", font);
    append_line(page, piece->failed ? "" : piece->bytes);
    text_append(page, ".ft R\n");
    text_release(piece);
}

static void append_command(Text *page, const Command *command)
{
    Text piece = {0};
    text_printf(page, ".SS %s\n", command->name);
    text_printf(&piece, "%s. %s", command->summary, command->details ? command->details : "");
    append_piece(page, "R", &piece);
    for (size_t i = 0; command_flag(command, i); i++) {
        text_append(page, ".TP\n");
        help_flag_label(&piece, command_flag(command, i));
        append_piece(page, "B", &piece);
        help_flag_meaning(&piece, command_flag(command, i));
        text_append(&piece, ".");
        append_piece(page, "R", &piece);
    }
    text_append(page, ".PP\nExample:\n.RS\n.EX\n");
    append_line(page, command->example);
    text_append(page, ".EE\n.RE\n");
}

static void append_page(Text *page)
{
    text_append(page, ".TH SEGMARCH 1 \"\" \"segmarch " SEGMARCH_VERSION "\" \"User Commands\"\n"
                      ".nh\n.ad l\n"
                      ".SH NAME\n"
                      "segmarch \\- a live editor for shapes made of line segments\n"
                      ".SH SYNOPSIS\n");
    for (const Command *const *command = commands; *command; command++) {
        Text usage = {0};
        help_usage(&usage, *command);
        append_piece(page, "B", &usage);
        text_append(page, ".br\n");
    }
    text_append(page, ".B segmarch \\-\\-help | \\-\\-version\n.SH DESCRIPTION\n");
    append_line(page, "A scene is a graph of nodes joined by segments. Each segment is drawn as a capsule, and the "
                      "joints blend. With no command, segmarch opens the viewer.\n"
                      "Scenes are .seg, .swc, .obj, .csv, .3mf, .vtk or .dxf files, "
                      "or - for standard input. A flag's value follows it "
                      "after a blank or an equals sign, and -- ends the flags. Results go to standard output; "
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

int main(int count, char **words)
{
    Text page = {0};
    append_page(&page);
    Error error = {"usage: write_man_page OUT"};
    AtomicFile file;
    bool ok = count == 2 && (!page.failed || error_out_of_memory(&error)) && atomic_file_open(&file, words[1], &error);
    if (ok) {
        (void)fwrite(page.bytes, 1, page.size, file.stream); // The commit checks this.
        ok = atomic_file_commit(&file, &error);
    }
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    text_release(&page);
    return ok ? STATUS_OK : STATUS_ERROR;
}
