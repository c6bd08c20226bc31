// Lets a front end rewrite every message of report.h, as the page does to hide its inner folders.
#pragma once

// NULL for none. Set it before any thread starts. It may shorten the text, in place.
extern void (*message_filter)(char *text);
