#include "viewer/files/paths/path_prompt.h"

static const char *const extensions_for[] = {[PURPOSE_OPEN] = ".seg.swc.obj.csv.tsv.3mf.vtk.dxf",
                                             [PURPOSE_SAVE] = ".seg.swc.obj.csv.tsv.3mf.vtk.dxf",
                                             [PURPOSE_SEGMENTS] = ".3mf.vtk.dxf.csv.tsv.swc.obj",
                                             [PURPOSE_SHARE] = ".html",
                                             [PURPOSE_SCREENSHOT] = ".png",
                                             [PURPOSE_MESH] = ".stl.3mf.ply.obj",
                                             [PURPOSE_SHADER] = ".glsl"};

const char *workspace_extensions(Purpose purpose)
{
    return extensions_for[purpose];
}

// A group is named after itself, in the format that it came in.
static Path group_file_name(const Workspace *workspace, const char *extension)
{
    const EditSession *session = &workspace->editor.session;
    const Source *source = sources_of_group(&workspace->sources, session->group);
    bool writable = source && path_has_extension(source->path.text, extensions_for[PURPOSE_SAVE]);
    Path name = path_append(scene_group_name(session->scene, session->group),
                            writable ? path_extension(source->path.text) : extension);
    for (char *slash = name.text; (slash = strpbrk(slash, "/\\"));)
        *slash = '-';
    text_make_printable(name.text);
    return name;
}

void workspace_ask_path(Workspace *workspace, Purpose purpose, const char *extension)
{
    const Document *document = &workspace->document;
    Browser *browser = &workspace->browser;
    browser->extensions = extensions_for[purpose == PURPOSE_ADD     ? PURPOSE_OPEN
                                         : purpose == PURPOSE_GROUP ? PURPOSE_SAVE
                                                                    : purpose];
    browser->typed = purpose == PURPOSE_OPEN || purpose == PURPOSE_ADD ? path_of("")
                     : purpose == PURPOSE_GROUP                        ? group_file_name(workspace, extension)
                                                : path_with_extension(document->name.text, extension);
    workspace->extension = extension;
    Path last = browser->folder.text[0] ? browser->folder : path_of(".");
    browser_show(browser, document->path.text[0] ? path_folder(document->path.text).text : last.text);
    workspace->purpose = purpose;
    workspace->prompt = PROMPT_PATH;
}

// Whether writing there would put one file's nodes in another's place. A .seg that is open may take any.
static bool would_displace(const Workspace *workspace, const char *path)
{
    const EditSession *session = &workspace->editor.session;
    const Source *source = sources_find(&workspace->sources, path);
    bool is_document = platform_same_file(path, workspace->document.path.text);
    if (workspace->purpose == PURPOSE_GROUP)
        return source ? source->group != session->group : is_document && session->scene->settings.group_count > 1;
    return workspace->purpose == PURPOSE_SAVE && source && !(is_document && workspace->document.format == FORMAT_SEG) &&
           sources_are_mixed(&workspace->sources, session->scene);
}

bool path_prompt_propose(Workspace *workspace, Path path)
{
    Browser *browser = &workspace->browser;
    bool any_will_do = workspace->purpose == PURPOSE_SHADER && path_extension(path.text)[0];
    if (!any_will_do && !path_has_extension(path.text, browser->extensions))
        path = path_append(path.text, workspace->extension);
    if (workspace->purpose == PURPOSE_SEGMENTS && (sources_find(&workspace->sources, path.text) ||
                                                   platform_same_file(path.text, workspace->document.path.text))) {
        error_write(&browser->problem, "%s is open in this scene: choose another name", path_name(path.text));
        return false;
    }
    if (would_displace(workspace, path.text)) {
        error_write(&browser->problem,
                    workspace->purpose == PURPOSE_GROUP
                        ? "%s has other nodes than this group's: choose another name"
                        : "%s is only part of this scene: choose another name, or export its group",
                    path_name(path.text));
        return false;
    }
    workspace->proposed = path;
    workspace->reason.text[0] = '\0';
    const Document *document = &workspace->document;
    if (strcmp(path.text, document->path.text) == 0 && document->left_behind)
        error_write(&workspace->reason, "That would lose %s.", document->left_behind);
    else if (strcmp(path.text, document->path.text) == 0 && document_changed_on_disk(document))
        error_write(&workspace->reason, "It has changed on disk since it was opened.");
    else if (workspace->purpose == PURPOSE_GROUP && sources_find(&workspace->sources, path.text))
        error_write(&workspace->reason, "The group came from it. Whatever else the file holds would be lost.");
    return true;
}
