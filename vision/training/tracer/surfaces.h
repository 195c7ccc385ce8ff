// What a point of a surface looks like, before it is lit.
#pragma once
#include "shapes.h"

struct Pictures { const unsigned char *textures, *photos; };

struct Surface {
    Vec colour, normal;
    float gloss, roughness, mirror;
    Vec glow;  // Light that has come through from behind.
    float pip;  // Near 1 at the middle of a pip on the top.
    float skin, metal;
};

FN int mirrored(int i, int size) {
    i &= 2 * size - 1;
    return i < size ? i : 2 * size - 1 - i;
}

// A square picture, mirrored without end beyond 0 to 1.
FN Vec look_up(const unsigned char* pictures, int size, int index, float u, float v) {
    u = u * size - 0.5f, v = v * size - 0.5f;
    int x = floorf(u), y = floorf(v);
    Vec sum = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        long row = (long)index * size + mirrored(y + i / 2, size);
        const unsigned char* texel = pictures + (row * size + mirrored(x + i % 2, size)) * 3;
        float weight = (i % 2 ? u - x : 1 - u + x) * (i / 2 ? v - y : 1 - v + y);
        sum = sum + Vec{(float)texel[0], (float)texel[1], (float)texel[2]} * weight;
    }
    return sum * (1 / 255.f);
}

FN Vec texel(Pictures pictures, int index, float u, float v) {
    return look_up(pictures.textures, TEXTURE_SIZE, index, u, v);
}

FN Vec texel(Pictures pictures, const Material& m, Vec p) {
    return texel(pictures, m.texture, dot(m.u, p) + m.shift.x, dot(m.v, p) + m.shift.y);
}

// Three unrelated noises about zero, with about 100 bumps to the unit. It is the first texture.
FN Vec noise(Pictures pictures, Vec p) {
    return texel(pictures, 0, p.x + 0.6f * p.z, p.y + 0.7f * p.z) * 2 - grey(1);
}

FN Surface plain_surface(Pictures pictures, const Material& m, Vec p, Vec normal) {
    Vec own = texel(pictures, m, p);
    Vec colour = mix(mix(m.dark, m.light, brightness(own)), own * own, m.own_colour);
    bool smooth = m.grain == 0 && m.ripple == 0;
    Vec grain = smooth ? grey(0) : noise(pictures, p * m.grain_scale + m.shift);
    colour = colour * fmaxf(1 + m.grain * grain.x, 0);
    return {colour, unit(normal + grain * m.ripple), m.gloss, m.roughness, m.mirror, grey(0), 0, 0};
}

// A point of a solid, as seen on the nearest of its six sides.
struct Spot { int side; float u, v; Vec u_axis, v_axis; };

FN Spot spot_on(const Solid& s, Vec p) {
    float x = fabsf(p.x) - s.half.x, y = fabsf(p.y) - s.half.y, z = fabsf(p.z) - s.half.z;
    float width = 2 * s.half.x;
    if (z >= x && z >= y) return {p.z > 0 ? 4 : 5, p.x / width, p.y / width, {1, 0, 0}, {0, 1, 0}};
    if (x >= y) return {p.x > 0 ? 0 : 1, p.y / width, p.z / width, {0, 1, 0}, {0, 0, 1}};
    return {p.y > 0 ? 2 : 3, p.z / width, p.x / width, {0, 0, 1}, {1, 0, 0}};
}

// From the middle of the nearest pip to the spot, in widths.
FN Vec from_pip(const Side& side, Spot spot) {
    Vec nearest = {9, 9, 0};
    for (int i = 0; i < 9; i++) {
        if (!((int)side.pips >> i & 1)) continue;
        Vec away = {spot.u - (i % 3 - 1) * side.across, spot.v - (i / 3 - 1) * side.down, 0};
        if (dot(away, away) < dot(nearest, nearest)) nearest = away;
    }
    return nearest;
}

// What shows through a translucent die: its far pips, and the floor.
FN Vec through(const Scene& scene, Pictures pictures, const Solid& s, Vec p, Vec way, Vec normal) {
    float facing = -dot(way, normal), ratio = 1 / 1.5f;
    way = way * ratio + normal * (ratio * facing - sqrtf(1 - ratio * ratio * (1 - facing * facing)));
    float strength = 1;
    for (int bounce = 0; bounce < 3; bounce++) {
        float x = (copysignf(s.half.x, way.x) - p.x) / way.x;
        float y = (copysignf(s.half.y, way.y) - p.y) / way.y;
        float z = (copysignf(s.half.z, way.z) - p.z) / way.z;
        p = p + way * fminf(fminf(x, y), fminf(z, 2));
        Spot spot = spot_on(s, p);
        const Side& side = s.sides[spot.side];
        float pip = ramp(1.2f, 0.7f, length(from_pip(side, spot)) / side.radius);
        if (pip > 0 || spot.side >= 4) {
            Vec under = s.centre + turn_out(s, p, 0);
            Vec floor = plain_surface(pictures, scene.floor, under, normal).colour;
            return mix(floor * 0.45f + grey(0.06f), side.colour, pip * s.ghost) * strength;
        }
        way = way * (spot.side < 2 ? Vec{-1, 1, 1} : Vec{1, -1, 1});
        strength *= 0.7f;
    }
    return grey(0.05f);
}

FN Surface solid_surface(const Scene& scene, Pictures pictures, const Solid& s, Vec p, Ray ray) {
    p = place_in(s, p, ray.time);
    Surface surface = plain_surface(pictures, s.material, p, normal_of(s, p));
    Spot spot = spot_on(s, p);
    const Side& side = s.sides[spot.side];
    if (length(spot.u, spot.v) < s.panel) surface.colour = s.panel_colour;
    if (s.clarity > 0) {
        Vec c = surface.colour;
        Vec tint = c * (1 / sqrtf(fmaxf(fmaxf(c.x, c.y), c.z) + 1e-4f));
        Vec behind = through(scene, pictures, s, p, turn_in(s, ray.way, ray.time), surface.normal);
        surface.glow = tint * behind * s.clarity;
        surface.colour = c * (1 - s.clarity);
    }
    Vec away = from_pip(side, spot);
    Vec flaws = s.wear > 0 ? noise(pictures, p * 0.09f + s.material.shift) * s.wear : grey(0);
    float out = length(away) / side.radius;
    float paint = ramp(1.06f, 0.94f, out + 0.3f * flaws.x) * clamp01(1 - 0.6f * flaws.y);
    if (s.ring > 0 && out > s.ring - 0.3f) paint *= ramp(s.ring - 0.05f, s.ring + 0.05f, out);
    if (side.glyph > 0 && fmaxf(fabsf(spot.u), fabsf(spot.v)) < 0.42f)
        paint = texel(pictures, side.glyph, 0.5f + spot.u / 0.84f, 0.5f + spot.v / 0.84f).x;
    surface.colour = mix(surface.colour, side.colour, paint);
    surface.glow = surface.glow * (1 - paint);
    Vec outwards = (spot.u_axis * away.x + spot.v_axis * away.y) * (1 / side.radius);
    float slope = s.dimple * ramp(1.1f, 0.92f, out) + 0.4f * s.dish * ramp(2.4f, 1, out);
    Vec sunk = (spot.u_axis * spot.u + spot.v_axis * spot.v) * s.dish;
    surface.normal = unit(surface.normal - outwards * slope - sunk);
    surface.gloss *= 1 + (s.pip_gloss - 1) * paint;
    surface.metal = s.pip_metal * paint;
    surface.roughness += 0.2f * surface.metal;
    if (spot.side == 4) surface.pip = expf(-dot(away, away) / (2 * 0.055f * 0.055f));
    surface.normal = turn_out(s, surface.normal, ray.time);
    return surface;
}

FN Surface hand_surface(Pictures pictures, const Hand& hand, Vec p) {
    int nearest = 0;
    float least = FAR;
    for (int i = 0; i < HAND_BONES; i++) {
        float d = distance_to(hand.bones[i], p);
        if (d < least) least = d, nearest = i;
    }
    Vec normal = normal_of(hand, p);
    Surface surface = plain_surface(pictures, nearest ? hand.skin : hand.sleeve, p, normal);
    surface.skin = nearest > 0;
    const Bone& bone = hand.bones[nearest];
    if (bone.nail > 0 && along(bone, p) > 0.6f && normal.z > 0.72f)
        surface.colour = mix(surface.colour, {0.55f, 0.5f, 0.75f}, bone.nail);
    // Creases, and the gaps between fingers, are darker and redder.
    float open = clamp01(distance_to(hand, p + normal * 0.5f) / 0.5f);
    Vec shaded = surface.colour * mix({0.1f, 0.12f, 0.25f}, grey(1), open);
    surface.colour = mix(shaded, surface.colour, hand.flatness);
    surface.normal = unit(mix(surface.normal, {0, 0, 1}, hand.flatness));
    return surface;
}

FN Surface surface_at(const Scene& scene, Pictures pictures, Ray ray, Hit hit) {
    Vec p = ray.at(hit.t);
    const Wall& wall = scene.wall;
    if (hit.what >= 0) return solid_surface(scene, pictures, scene.solids[hit.what], p, ray);
    if (hit.what == HAND) return hand_surface(pictures, scene.hand, p);
    if (hit.what == WALL) return plain_surface(pictures, wall.material, p, normal_of(wall, p));
    bool outside = wall.half.x > 0 && beyond_floor(wall, p) > wall.thickness / 2;
    return plain_surface(pictures, outside ? wall.outside : scene.floor, p, {0, 0, 1});
}
