#include "support/base64.h"

static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+' || c == '-') return 62;
    return c == '/' || c == '_' ? 63 : MARI_NONE;
}

bool mari_base64_decode(char *text, size_t *length)
{
    uint32_t bits = 0;
    int bit_count = 0;
    size_t size = 0;
    for (size_t i = 0; i < *length && text[i] != '='; i++) {
        int digit = base64_digit(text[i]);
        if (digit < 0 && (uint8_t)text[i] > ' ') return false;
        if (digit < 0) continue;
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        text[size++] = (char)(bits >> bit_count & 0xff);
    }
    *length = size;
    return true;
}
