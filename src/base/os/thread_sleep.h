// Waiting for a time.
#pragma once

// A signal may end it early. In a web page the other threads and the browser go on meanwhile.
void thread_sleep(double seconds);
