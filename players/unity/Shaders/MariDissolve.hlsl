// The dissolve, from the top down, in object space. Lengths are in heights of the character.
// Nothing here is Unity's.
#ifndef MARI_DISSOLVE_INCLUDED
#define MARI_DISSOLVE_INCLUDED

#include "MariDecode.hlsl"

float4 _MariBody; // the level of the character's base, and its height

// Three numbers from 0 to 1.
float3 MariRandom(uint3 seed)
{
    uint mixed = (seed.x * 0x9e3779b1u) ^ (seed.y * 0x85ebca77u) ^ (seed.z * 0xc2b2ae3du);
    uint3 bits = (mixed ^ (mixed >> 15)) * uint3(0x2c1b3c6du, 0x297a2d39u, 0x7feb352du);
    bits = (bits ^ (bits >> 13)) * 0x846ca68bu;
    return (float3)(bits >> 8) / 16777216;
}

// Of one piece: 0 until the dissolve reaches it, and 1 when it is gone.
float MariDissolveAge(float level, float random, float progress)
{
    const float life = 0.35; // as a share of the whole effect
    float start = lerp(1 - saturate((level - _MariBody.x) / _MariBody.y), random, 0.12) * (1 - life);
    return progress >= 1 ? 1 : saturate((progress - start) / life);
}

// Without a geometry stage the surface burns away in specks where it stands. This is their glow,
// and they are gone at 1.
float MariBurn(float2 uv, float level, float progress)
{
    float3 random = MariRandom((uint3)(int3)floor(float3(96 * uv, 0)));
    return MariDissolveAge(level, random.x, progress) / (0.1 + 0.2 * random.y);
}

// What becomes of a triangle that is loose.
struct MariFlight
{
    float3 from, to;
    float4 spin;
    float size, age, glow;
};

MariFlight MariFlightOf(float3 a, float3 b, float3 c, float3 numbers, float progress)
{
    MariFlight flight;
    float height = _MariBody.y;
    float3 random = MariRandom((uint3)numbers);
    flight.from = (a + b + c) / 3;
    float age = flight.age = MariDissolveAge(flight.from.y, random.x, progress);

    float swirl = 6.2831853 * random.y + 3 * age;
    float3 drift = float3(-0.25 * age - 0.12 * cos(swirl), 0.15 + 0.35 * random.z * age, 0.12 * sin(swirl));
    flight.to = flight.from + drift * (age * height);
    flight.spin = float4(MariMirror(MariUnit(0.5 - random.zxy)) * sin(4.5 * age), cos(4.5 * age));

    // Each becomes a fleck of one size. Of tiny ones only a few do, or a finely modelled face would
    // turn into a solid cloud.
    float reach = max(distance(a, flight.from), distance(b, flight.from)) + 1e-9;
    bool survives = frac(random.x * 61) <= 2500 * length(cross(b - a, c - a)) / (height * height);
    float fleck = survives ? min(0.012 * height / reach, 3) : 0;
    flight.size = lerp(1, fleck, smoothstep(0, 0.25, age)) * (1 - age * age);
    flight.glow = smoothstep(0, 0.1 + 0.6 * frac(random.y * 61), age);
    return flight;
}

void MariFly(inout float3 position, inout float3 normal, MariFlight flight)
{
    position = flight.to + flight.size * MariRotate(flight.spin, position - flight.from);
    normal = MariRotate(flight.spin, normal);
}

#endif
