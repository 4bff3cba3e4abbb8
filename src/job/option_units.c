#include "job/option_units.h"

#include "math/geometry.h"

const mari_unit_facts mari_option_units[] = {
    [MARI_UNIT_NONE] = {NULL, NULL, "N", 1.0f},
    [MARI_UNIT_FACTOR] = {NULL, NULL, "FACTOR", 1.0f},
    [MARI_UNIT_SHARE] = {NULL, NULL, "FRACTION", 1.0f},
    [MARI_UNIT_METRES] = {"m", "metres", "METRES", 1.0f},
    [MARI_UNIT_MILLIMETRES] = {"mm", "millimetres", "MM", 0.001f},
    [MARI_UNIT_SECONDS] = {"s", "seconds", "SECONDS", 1.0f},
    [MARI_UNIT_DEGREES] = {"°", "degrees", "DEGREES", MARI_RADIANS_PER_DEGREE},
    [MARI_UNIT_METRES_A_SECOND] = {"m/s", "metres per second", "M/S", 1.0f},
    [MARI_UNIT_CENTIMETRES_A_SECOND] = {"cm/s", "centimetres per second", "CM/S", 0.01f},
    [MARI_UNIT_PER_SECOND] = {"1/s", "per second", "RATE", 1.0f},
    [MARI_UNIT_HERTZ] = {"Hz", "hertz", "HERTZ", 1.0f},
    [MARI_UNIT_PIXELS] = {"px", "pixels", "PIXELS", 1.0f},
    [MARI_UNIT_MEGABYTES] = {"MB", "megabytes", "MB", 1.0f},
};

const char *mari_unit_symbol(mari_unit unit)
{
    return mari_option_units[unit].symbol;
}

const char *mari_unit_name(mari_unit unit)
{
    return mari_option_units[unit].name;
}
