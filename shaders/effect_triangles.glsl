// What each effect does to a triangle, in the instance's own space. Lengths are in heights of the
// character, so that an effect looks the same on a mouse and on a giant.
//
// apply_effect gives how strongly each corner glows, and is false for a triangle that is gone.

uniform vec2 effect_body; // the level of the character's base, and its height

// Three numbers from 0 to 1.
vec3 random3(uvec3 seed)
{
    uint mixed = seed.x * 0x9e3779b1u ^ seed.y * 0x85ebca77u ^ seed.z * 0xc2b2ae3du;
    uvec3 bits = (mixed ^ mixed >> 15) * uvec3(0x2c1b3c6du, 0x297a2d39u, 0x7feb352du);
    bits = (bits ^ bits >> 13) * 0x846ca68bu;
    return vec3(bits >> 8) / 16777216.0;
}

float height_share(vec3 position)
{
    return saturate((position.y - effect_body.x) / effect_body.y);
}

struct Flight {
    vec3 from;
    vec3 to;
    vec4 spin;
    float size;
};

vec4 random_spin(vec3 random, float angle)
{
    return vec4(mari_unit(random - 0.5) * sin(0.5 * angle), cos(0.5 * angle));
}

void fly(inout Vertex vertex, Flight flight)
{
    vertex.position = flight.to + rotate(flight.spin, vertex.position - flight.from) * flight.size;
    vertex.normal = rotate(flight.spin, vertex.normal);
}

// False for a loose triangle in the outline pass, where its back would be solid ink.
bool fly_triangle(inout Vertex a, inout Vertex b, inout Vertex c, Flight flight, float age)
{
    if (age <= 0.0) return true;
    fly(a, flight);
    fly(b, flight);
    fly(c, flight);
#ifdef PASS_OUTLINE
    return false;
#else
    return age < 1.0;
#endif
}

#if defined(EFFECT_DISSOLVE)

bool apply_effect(out vec3 strengths, inout Vertex a, inout Vertex b, inout Vertex c)
{
    const float life = 0.35; // of one triangle, as a share of the whole effect
    vec3 centre = (a.position + b.position + c.position) / 3.0;
    vec3 random = random3(uvec3(a.identity.y, b.identity.y, c.identity.y));
    float start = mix(1.0 - height_share(centre), random.x, 0.12) * (1.0 - life);
    float age = saturate((a.tint.w - start) / life);
    age = a.tint.w >= 1.0 ? 1.0 : age;

    float swirl = 6.2831853 * random.y + 3.0 * age;
    vec3 drift = vec3(0.25 * age + 0.12 * cos(swirl), 0.15 + 0.35 * random.z * age,
                      0.12 * sin(swirl));
    // Each becomes a fleck of one size. Of tiny ones only a few do, or a finely modelled face
    // would turn into a solid cloud.
    float reach = max(distance(a.position, centre), distance(b.position, centre)) + 1e-9;
    float fleck = 0.012 * effect_body.y / reach;
    float area = length(cross(b.position - a.position, c.position - a.position));
    if (fract(random.x * 61.0) > 2500.0 * area / (effect_body.y * effect_body.y)) fleck = 0.0;
    float size = mix(1.0, min(fleck, 3.0), smoothstep(0.0, 0.25, age)) * (1.0 - age * age);
    strengths = vec3(smoothstep(0.0, 0.1 + 0.6 * fract(random.y * 61.0), age));
    return fly_triangle(a, b, c,
                        Flight(centre, centre + drift * (age * effect_body.y),
                               random_spin(random.zxy, 9.0 * age), size),
                        age);
}

#elif defined(EFFECT_SHATTER)

bool apply_effect(out vec3 strengths, inout Vertex a, inout Vertex b, inout Vertex c)
{
    float age = a.tint.w;
    vec3 centre = (a.position + b.position + c.position) / 3.0;
    // Triangles that are neighbours in the texture leave together, as a shard. Unlike their
    // places, their UVs hold still while the clip plays.
    vec2 uv = (a.uvs.xy + b.uvs.xy + c.uvs.xy) / 3.0;
    vec3 shard = random3(uvec3(ivec3(floor((uv + 0.4 * uv.yx) * 9.0), a.identity.x)));
    vec3 own = random3(uvec3(a.identity.y, b.identity.y, c.identity.y));

    vec3 velocity = 0.08 * a.normal + (mix(shard, own, 0.15 * age) - vec3(0.5, 0.1, 0.5)) * 1.4;
    const float gravity = 7.0;
    float above = max((centre.y - effect_body.x) / effect_body.y - 0.02, 0.0);
    float landing = (velocity.y + sqrt(velocity.y * velocity.y + 2.0 * gravity * above)) / gravity;
    float flown = min(0.9 * age, landing);
    vec3 moved = velocity * flown - vec3(0.0, 0.5 * gravity * flown * flown, 0.0);
    strengths = vec3(0.35 * smoothstep(0.0, 0.02, age) * (1.0 - smoothstep(0.02, 0.15, age)));
    return fly_triangle(a, b, c,
                        Flight(centre, centre + moved * effect_body.y,
                               random_spin(shard.yzx, 10.0 * flown * flown),
                               1.0 - smoothstep(0.8, 1.0, age)),
                        age);
}

#else

// The edge of the hologram is where the strength passes 0.
float hologram_corner(inout Vertex vertex)
{
    float height = height_share(vertex.position);
    float strength = (vertex.tint.w * 1.1 - 0.02 - height) / 0.08;
    // Now and then a slice slips sideways.
    vec3 slice = random3(uvec3(ivec3(height * 24.0, floor(scene.time * 12.0), 0)));
    if (strength > 1.0 && slice.x > 0.97) vertex.position.x += (slice.y - 0.5) * 0.04 * effect_body.y;
    return strength;
}

bool apply_effect(out vec3 strengths, inout Vertex a, inout Vertex b, inout Vertex c)
{
    strengths = vec3(hologram_corner(a), hologram_corner(b), hologram_corner(c));
    return true;
}

#endif
