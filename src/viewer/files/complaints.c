#include "viewer/files/complaints.h"

static void add(void *context, const char *line)
{
    Complaints *complaints = context;
    if (complaints->count++ == 0)
        complaints->first = message_format("%s", line);
}

Warnings complaints_collect(Complaints *complaints)
{
    return (Warnings){add, complaints};
}

Message complaints_summary(const Complaints *complaints)
{
    return complaints->count > 1 ? message_format("%s (and %d more)", complaints->first.text, complaints->count - 1)
                                 : complaints->first;
}
