// What a benchmark ran on.
#pragma once

// Prints the processor and the number of threads, with no newline.
void machine_print(void);
