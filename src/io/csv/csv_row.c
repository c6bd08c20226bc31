#include "io/csv/csv_row.h"

#include "base/text/number.h"

#include <math.h>

static bool ends_cell(char c, char separator)
{
    return c == separator || c == '\n' || (separator == ' ' && c == '\t');
}

static Span skip_padding(Span text, char separator)
{
    while (text.size > 0 && char_is_blank(text.bytes[0]) && text.bytes[0] != (separator == '\t' ? '\t' : '\0'))
        text = span_from(text, 1);
    return text;
}

// False, with nothing taken, unless the quotes enclose the whole cell.
static bool take_quoted_cell(Span *rest, char separator, CsvRow *row, Span *cell)
{
    Span after = *rest;
    do { // A doubled quote stands for one.
        after = span_from(after, 1);
        if (!span_has(after, '"')) {
            row->unclosed = true;
            return false;
        }
        span_take_until(&after, '"');
    } while (span_starts_with(after, "\""));
    Span inside = {rest->bytes + 1, rest->size - after.size - 2};
    after = separator == ' ' ? after : skip_padding(after, separator);
    if (after.size > 0 && !ends_cell(after.bytes[0], separator))
        return false;
    for (size_t i = 0; i < inside.size; i++)
        row->line_count += inside.bytes[i] == '\n';
    *cell = inside;
    *rest = after;
    return true;
}

// Leaves `rest` at the separator or the end of the line.
static Span take_cell(Span *rest, char separator, CsvRow *row)
{
    *rest = skip_padding(*rest, separator);
    Span cell = {rest->bytes, 0};
    if (span_starts_with(*rest, "\"") && take_quoted_cell(rest, separator, row, &cell))
        return span_trim(cell);
    if (separator != ' ')
        cell = span_before_either(*rest, separator, '\n');
    while (cell.size < rest->size && !ends_cell(cell.bytes[cell.size], separator))
        cell.size++;
    *rest = span_from(*rest, cell.size);
    return span_trim(cell);
}

void csv_take_row(Span *rest, char separator, CsvRow *row)
{
    row->starts_with_hash = span_starts_with(skip_padding(*rest, separator), "#");
    row->line_count = 1;
    row->count = row->width = 0;
    row->unclosed = false;
    Span cells =
        row->starts_with_hash ? span_before(*rest, '\n') : *rest; // A quote in a comment must not reach the next line.
    for (;; cells = span_from(cells, 1)) {
        Span cell = take_cell(&cells, separator, row);
        if (row->width < CSV_MAX_COLUMNS)
            row->cells[row->width] = cell;
        row->width++;
        row->count = cell.size > 0 ? row->width : row->count;
        if (cells.size == 0 || cells.bytes[0] == '\n')
            break;
    }
    row->text = (Span){rest->bytes, (size_t)(cells.bytes - rest->bytes)};
    *rest = span_from(*rest, row->text.size + (row->text.size < rest->size));
}

Span csv_cell(const CsvRow *row, size_t column)
{
    return column < row->count && column < CSV_MAX_COLUMNS ? row->cells[column] : (Span){"", 0};
}

static size_t count_digits(Span text)
{
    size_t count = 0;
    while (count < text.size && char_is_digit(text.bytes[count]))
        count++;
    return count;
}

static size_t sign_length(Span text)
{
    return span_starts_with(text, "-") || span_starts_with(text, "+");
}

// Whether the text starts as a number with thousands marks does: with one to three digits, the first not 0.
static bool starts_like_a_group(Span digits, size_t count)
{
    return count >= 1 && count <= 3 && digits.bytes[0] != '0';
}

static bool parse_ungrouped(Span cell, CsvNumber *number)
{
    *number = (CsvNumber){0};
    if (!number_parse(cell, &number->value))
        return false;
    Span digits = span_from(cell, sign_length(cell));
    size_t whole = count_digits(digits);
    if (whole == digits.size || char_is_letter(digits.bytes[whole]))
        return true;
    number->mark = digits.bytes[whole];
    number->ambiguous = digits.size == whole + 4 && starts_like_a_group(digits, whole) &&
                        count_digits(span_from(digits, whole + 1)) == 3;
    return true;
}

typedef struct {
    char bytes[80];
    size_t size;
} ShortText;

// Replaces the minus, the no-break spaces and the apostrophe that typesetting uses.
static bool make_ascii(Span cell, ShortText *ascii)
{
    static const char *const swaps[] = {"-\xe2\x88\x92", " \xc2\xa0", " \xe2\x80\xaf", " \xe2\x80\x89",
                                        "'\xe2\x80\x99"};
    for (ascii->size = 0; cell.size > 0 && ascii->size < sizeof ascii->bytes; ascii->size++) {
        size_t length = 1;
        ascii->bytes[ascii->size] = cell.bytes[0];
        for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++) {
            if (span_starts_with(cell, swaps[i] + 1)) {
                ascii->bytes[ascii->size] = swaps[i][0];
                length = strlen(swaps[i] + 1);
            }
        }
        cell = span_from(cell, length);
    }
    return cell.size == 0;
}

static bool parse_grouped(Span cell, CsvNumber *number)
{
    Span digits = span_from(cell, sign_length(cell));
    size_t lead = count_digits(digits);
    if (!starts_like_a_group(digits, lead) || lead == digits.size || !strchr(".,' ", digits.bytes[lead]))
        return false;
    char group_mark = digits.bytes[lead];
    ShortText plain = {.size = sign_length(cell) + lead};
    memcpy(plain.bytes, cell.bytes, plain.size);
    Span rest = span_from(digits, lead);
    for (; rest.size > 0 && rest.bytes[0] == group_mark; rest = span_from(rest, 4), plain.size += 3) {
        if (count_digits(span_from(rest, 1)) != 3)
            return false;
        memcpy(plain.bytes + plain.size, rest.bytes + 1, 3);
    }
    memcpy(plain.bytes + plain.size, rest.bytes, rest.size);
    if (!parse_ungrouped((Span){plain.bytes, plain.size + rest.size}, number))
        return false;
    if (group_mark == '.' || group_mark == ',')
        number->mark = group_mark == '.' ? ',' : '.';
    return true;
}

bool csv_parse_number(Span cell, CsvNumber *number)
{
    if (parse_ungrouped(cell, number))
        return true;
    ShortText ascii = {0};
    if (!make_ascii(cell, &ascii))
        return false;
    cell = span_trim((Span){ascii.bytes, ascii.size});
    return parse_ungrouped(cell, number) || parse_grouped(cell, number);
}

bool csv_parse_whole(Span cell, int64_t *value)
{
    CsvNumber number;
    if (!csv_parse_number(cell, &number) || number.ambiguous)
        return false;
    if (fabs(number.value) >= 1e15) // The double may not be exact.
        return number_parse_integer(cell, value);
    *value = (int64_t)number.value;
    return number.value == floor(number.value);
}
