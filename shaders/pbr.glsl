// glTF's metallic-roughness model: Lambert and GGX. With no environment map, reflections show the
// sky, and part of the ambient light comes from the camera so that the dark side keeps its form.
// The web player uses this file too. `finish` is the roughness, the metalness and the occlusion.
vec3 shade_pbr(vec3 base, vec3 finish, vec3 normal, vec3 to_eye, vec3 light_direction,
               vec3 light_color, vec3 sky, vec3 ground)
{
    float roughness = clamp(finish.x, 0.08, 1.0), metallic = clamp(finish.y, 0.0, 1.0);
    vec3 halfway = mari_unit(light_direction + to_eye);
    float to_light = clamp(dot(normal, light_direction), 0.0, 1.0);
    float facing = clamp(dot(normal, to_eye), 1e-3, 1.0);
    float mirrored = clamp(dot(normal, halfway), 0.0, 1.0);

    vec3 diffuse = base * (1.0 - metallic);
    vec3 reflectance = mix(vec3(0.04), base, metallic);
    float alpha = roughness * roughness;
    float spread = mirrored * mirrored * (alpha * alpha - 1.0) + 1.0;
    float visibility = 0.5 / max(mix(2.0 * to_light * facing, to_light + facing, alpha), 1e-4);
    float grazing = 1.0 - clamp(dot(halfway, to_eye), 0.0, 1.0);
    vec3 fresnel = mix(reflectance, vec3(1.0), pow(grazing, 5.0));
    vec3 direct = diffuse + fresnel * (alpha * alpha / (spread * spread) * visibility);

    vec3 glancing = mix(reflectance, vec3(1.0), pow(1.0 - facing, 5.0) * (1.0 - roughness));
    vec3 facing_sky = mix(ground, sky, 0.5 + 0.5 * normal.y);
    vec3 mirrored_sky = mix(ground, sky, 0.5 + 0.5 * reflect(-to_eye, normal).y);
    vec3 ambient = diffuse * facing_sky * (0.8 + 0.8 * facing) +
                   glancing * mirrored_sky * (1.2 + 1.2 * facing * metallic);
    return direct * light_color * to_light + ambient * finish.z;
}
