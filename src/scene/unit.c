#include "scene/unit.h"

#define SURVEY_FOOT_NM (1200e9 / 3937)

// Sizes are in nanometres, which makes the usual ones whole numbers and their ratios correctly rounded.
static const struct {
    const char *name, *plural;
    double size_nm;
    const char *words;  // other spellings, in lower case; each may take an s
    const char *symbol; // if it is not the name
} units[UNIT_END] = {
    [UNIT_UNKNOWN] = {"", "", 0, "", NULL},
    [UNIT_INCH] = {"in", "inches", 254e5, "inch", NULL},
    [UNIT_FOOT] = {"ft", "feet", 3048e5, "foot", NULL},
    [UNIT_MILE] = {"mi", "miles", 1609344e6, "mile", NULL},
    [UNIT_MILLIMETRE] = {"mm", "millimetres", 1e6, "millimetre millimeter", NULL},
    [UNIT_CENTIMETRE] = {"cm", "centimetres", 1e7, "centimetre centimeter", NULL},
    [UNIT_METRE] = {"m", "metres", 1e9, "metre meter", NULL},
    [UNIT_KILOMETRE] = {"km", "kilometres", 1e12, "kilometre kilometer", NULL},
    [UNIT_MICROINCH] = {"uin", "microinches", 25.4, "microinch", "µin"},
    [UNIT_MIL] = {"mil", "mils", 25400, "thou", NULL},
    [UNIT_YARD] = {"yd", "yards", 9144e5, "yard", NULL},
    [UNIT_ANGSTROM] = {"angstrom", "angstroms", 0.1, "", "Å"},
    [UNIT_NANOMETRE] = {"nm", "nanometres", 1, "nanometre nanometer", NULL},
    [UNIT_MICROMETRE] = {"um", "micrometres", 1e3, "micrometre micrometer micron \u03bcm", "µm"}, // Greek mu too
    [UNIT_DECIMETRE] = {"dm", "decimetres", 1e8, "decimetre decimeter", NULL},
    [UNIT_DECAMETRE] = {"dam", "decametres", 1e10, "decametre decameter", NULL},
    [UNIT_HECTOMETRE] = {"hm", "hectometres", 1e11, "hectometre hectometer", NULL},
    [UNIT_GIGAMETRE] = {"Gm", "gigametres", 1e18, "gigametre gigameter gm", NULL},
    [UNIT_ASTRONOMICAL] = {"au", "astronomical units", 149597870700e9, "", NULL},
    [UNIT_LIGHT_YEAR] = {"ly", "light years", 9460730472580800e9, "", NULL},
    [UNIT_PARSEC] = {"pc", "parsecs", 3.0856775814913673e25, "parsec", NULL},
    [UNIT_SURVEY_FOOT] = {"us-ft", "US survey feet", SURVEY_FOOT_NM, "", NULL},
    [UNIT_SURVEY_INCH] = {"us-in", "US survey inches", SURVEY_FOOT_NM / 12, "", NULL},
    [UNIT_SURVEY_YARD] = {"us-yd", "US survey yards", SURVEY_FOOT_NM * 3, "", NULL},
    [UNIT_SURVEY_MILE] = {"us-mi", "US survey miles", SURVEY_FOOT_NM * 5280, "", NULL},
};

const char *unit_name(Unit unit)
{
    return units[unit].name;
}

const char *unit_symbol(Unit unit)
{
    return units[unit].symbol ? units[unit].symbol : units[unit].name;
}

const char *unit_plural(Unit unit)
{
    return units[unit].plural;
}

static bool is_spelled(Span word, Span spelling)
{
    size_t same = 0;
    while (same < word.size && same < spelling.size && char_to_lower(word.bytes[same]) == spelling.bytes[same])
        same++;
    Span ending = span_from(word, same);
    return same == spelling.size && (ending.size == 0 || span_is_in_any_case(ending, "s"));
}

Unit unit_parse(Span word)
{
    for (Unit unit = UNIT_UNKNOWN + 1; unit < UNIT_END; unit++) {
        if (span_is(word, unit_symbol(unit)) || span_is_in_any_case(word, units[unit].name) ||
            span_is_in_any_case(word, units[unit].plural))
            return unit;
        for (Span rest = span_of(units[unit].words); rest.size > 0;)
            if (is_spelled(word, span_take_word(&rest)))
                return unit;
    }
    return UNIT_UNKNOWN;
}

double unit_factor(Unit from, Unit to)
{
    return from == UNIT_UNKNOWN || to == UNIT_UNKNOWN ? 1 : units[from].size_nm / units[to].size_nm;
}
