// An area of fixed height that scrolls, so that text which changes inside it moves nothing outside it.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// It takes the rest of the line. Every begin needs its end.
void ui_box_begin(const char *id, int lines);
void ui_box_end(void);

#ifdef __cplusplus
}
#endif
