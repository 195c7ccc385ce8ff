// What a point of a surface looks like, before it is lit.
#pragma once
#include <string.h>

#include "shapes.h"

struct Pictures { const unsigned char *textures, *photos; };

struct Surface {
    Vec colour, normal;
    Real gloss, roughness;
    float mirror;
    Vec glow;  // Light that has come through from behind.
    Real pip;  // Near 1 at the middle of a pip on the top.
    Real skin, metal;
};

// The size is a power of two.
FN Whole mirrored(Whole i, int size) { return (i ^ (((i & size) - 1) >> 31 ^ -1)) & (size - 1); }

// A square picture, mirrored without end beyond 0 to 1.
FN Vec look_up(const unsigned char* pictures, int size, int index, Real u, Real v) {
    const unsigned char* picture = pictures + 3L * index * size * size;
    u = u * size - 0.5f, v = v * size - 0.5f;
    Real x = floorf(u), y = floorf(v);
    Vec sum = grey(0);
    for (int i = 0; i < 4; i++) {
        Whole at = mirrored(whole(y) + i / 2, size) * size + mirrored(whole(x) + i % 2, size);
        // Four bytes are fetched at once, so the very last texel gives way to its neighbour.
        at -= (size * size - 2 - at) >> 31 & 1;
        Whole bytes = for_lanes<Whole>([&](int each) {
            int four;
            memcpy(&four, picture + 3 * lane(at, each), 4);
            return four;
        });
        Real weight = (i % 2 ? u - x : 1 - u + x) * (i / 2 ? v - y : 1 - v + y);
        sum = sum + Vec{real(bytes & 255), real(bytes >> 8 & 255), real(bytes >> 16 & 255)} * weight;
    }
    return sum * (1 / 255.f);
}

FN Vec texel(Pictures pictures, int index, Real u, Real v) {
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
    return {colour, unit(normal + grain * m.ripple), m.gloss, m.roughness, m.mirror, grey(0), 0, 0, 0};
}

// A point of a solid, as seen on the nearest of its six sides.
struct Spot { Real side, u, v; Vec u_axis, v_axis; };

FN Spot spot_on(const Solid& s, Vec p) {
    Real x = fabsf(p.x) - s.half.x, y = fabsf(p.y) - s.half.y, z = fabsf(p.z) - s.half.z;
    Mask on_z = z >= x && z >= y, on_x = x >= y;
    Vec X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
    Vec u_axis = either(on_z, X, either(on_x, Y, Z)), v_axis = either(on_z, Y, either(on_x, Z, X));
    Real height = either(on_z, p.z, either(on_x, p.x, p.y));
    Real side = either(on_z, 4, either(on_x, 0, 2)) + either(height > 0, 0, 1);
    float width = 2 * s.half.x;
    return {side, dot(p, u_axis) / width, dot(p, v_axis) / width, u_axis, v_axis};
}

// The pip that is nearest a spot.
struct Pip { Vec away, colour; Real radius; };  // `away` is from its middle to the spot, in widths.

FN Pip pip_near(const Solid& s, Spot spot) {
    Pip pip = {{9, 9, 0}, grey(0), 1};
    for (int which = 0; which < 6; which++) {
        Mask here = spot.side == which;
        if (!any_of(here)) continue;
        const Side& side = s.sides[which];
        pip.colour = either(here, side.colour, pip.colour);
        pip.radius = either(here, side.radius, pip.radius);
        for (int i = 0; i < 9; i++) {
            if (!((int)side.pips >> i & 1)) continue;
            Vec away = {spot.u - (i % 3 - 1) * side.across, spot.v - (i / 3 - 1) * side.down, 0};
            pip.away = either(here && dot(away, away) < dot(pip.away, pip.away), away, pip.away);
        }
    }
    return pip;
}

// How far a ray within a box goes along one axis before it leaves.
FN Real to_side(float half, Real from, Real way) {
    return (half - either(way < 0, -from, from)) / fmaxf(fabsf(way), 1e-6f);
}

// What shows through a translucent die: its far pips, and the floor.
FN Vec through(const Scene& scene, Pictures pictures, const Solid& s, Vec p, Vec way, Vec normal) {
    float ratio = 1 / 1.5f, strength = 1;
    Real facing = -dot(way, normal);
    way = way * ratio + normal * (ratio * facing - sqrtf(1 - ratio * ratio * (1 - facing * facing)));
    Vec seen = grey(0.05f);
    Mask going(true);
    for (int bounce = 0; bounce < 3 && any_of(going); bounce++, strength *= 0.7f) {
        Real level = fminf(to_side(s.half.x, p.x, way.x), to_side(s.half.y, p.y, way.y));
        p = p + way * fminf(level, fminf(to_side(s.half.z, p.z, way.z), 2));
        Spot spot = spot_on(s, p);
        Pip pip = pip_near(s, spot);
        Real paint = ramp(1.2f, 0.7f, length(pip.away) / pip.radius);
        Mask ends = going && (paint > 0 || spot.side >= 4);
        Vec floor = plain_surface(pictures, scene.floor, s.centre + turn_out(s, p, 0), normal).colour;
        seen = either(ends, mix(floor * 0.45f + grey(0.06f), pip.colour, paint * s.ghost) * strength, seen);
        going = going && !ends;
        way = way * either(spot.side < 2, Vec{-1, 1, 1}, Vec{1, -1, 1});
    }
    return seen;
}

FN Surface solid_surface(const Scene& scene, Pictures pictures, const Solid& s, Vec p, Ray ray) {
    p = place_in(s, p, ray.time);
    Surface surface = plain_surface(pictures, s.material, p, normal_of(s, p));
    Spot spot = spot_on(s, p);
    surface.colour = either(length(spot.u, spot.v) < s.panel, s.panel_colour, surface.colour);
    if (s.clarity > 0) {
        Vec c = surface.colour;
        Vec tint = c * (1 / sqrtf(fmaxf(fmaxf(c.x, c.y), c.z) + 1e-4f));
        Vec behind = through(scene, pictures, s, p, turn_in(s, ray.way, ray.time), surface.normal);
        surface.glow = tint * behind * s.clarity;
        surface.colour = c * (1 - s.clarity);
    }
    Pip pip = pip_near(s, spot);
    Vec away = pip.away;
    Vec flaws = s.wear > 0 ? noise(pictures, p * 0.09f + s.material.shift) * s.wear : grey(0);
    Real out = (s.square_holes ? fmaxf(fabsf(away.x), fabsf(away.y)) : length(away)) / pip.radius;
    Real paint = ramp(1.06f, 0.94f, out + 0.3f * flaws.x) * clamp01(1 - 0.6f * flaws.y);
    if (s.ring > 0) paint *= ramp(s.ring - 0.05f, s.ring + 0.05f, out);
    for (int which = 0; which < 6; which++) {
        if (s.sides[which].glyph == 0) continue;
        Mask printed = spot.side == which && fmaxf(fabsf(spot.u), fabsf(spot.v)) < 0.42f;
        if (!any_of(printed)) continue;
        Vec ink = texel(pictures, s.sides[which].glyph, 0.5f + spot.u / 0.84f, 0.5f + spot.v / 0.84f);
        paint = either(printed, ink.x, paint);
    }
    surface.colour = mix(surface.colour, pip.colour, paint);
    surface.glow = surface.glow * (1 - paint);
    Vec outwards = (spot.u_axis * away.x + spot.v_axis * away.y) * (1 / pip.radius);
    Real slope = s.dimple * ramp(1.1f, 0.92f, out) + 0.4f * s.dish * ramp(2.4f, 1, out);
    Vec sunk = (spot.u_axis * spot.u + spot.v_axis * spot.v) * s.dish;
    surface.normal = unit(surface.normal - outwards * slope - sunk);
    surface.gloss *= 1 + (s.pip_gloss - 1) * paint;
    surface.metal = s.pip_metal * paint;
    surface.roughness += 0.2f * surface.metal;
    surface.pip = either(spot.side == 4, fade(dot(away, away) / (2 * 0.055f * 0.055f)), 0);
    surface.normal = turn_out(s, surface.normal, ray.time);
    return surface;
}

FN Surface hand_surface(Pictures pictures, const Hand& hand, Vec p) {
    Real least = FAR, nail = 0, skin = 0;
    for (int i = 0; i < HAND_BONES; i++) {
        const Bone& bone = hand.bones[i];
        Real d = distance_to(bone, p);
        nail = either(d < least, either(along(bone, p) > 0.6f, bone.nail, 0), nail);
        skin = either(d < least, i > 0 ? 1 : 0, skin);
        least = fminf(least, d);
    }
    Vec normal = normal_of(hand, p);
    Surface surface = plain_surface(pictures, hand.skin, p, normal);
    if (Mask clothed = skin == 0; any_of(clothed)) {
        Surface sleeve = plain_surface(pictures, hand.sleeve, p, normal);
        surface.colour = either(clothed, sleeve.colour, surface.colour);
        surface.normal = either(clothed, sleeve.normal, surface.normal);
        surface.gloss = either(clothed, sleeve.gloss, surface.gloss);
    }
    surface.skin = skin;
    surface.colour = mix(surface.colour, {0.55f, 0.5f, 0.75f}, either(normal.z > 0.72f, nail, 0));
    // Creases, and the gaps between fingers, are darker and redder.
    Real open = clamp01(distance_to(hand, p + normal * 0.5f) / 0.5f);
    Vec shaded = surface.colour * mix({0.1f, 0.12f, 0.25f}, grey(1), open);
    surface.colour = mix(shaded, surface.colour, hand.flatness);
    surface.normal = unit(mix(surface.normal, {0, 0, 1}, hand.flatness));
    return surface;
}

// The floor within the tray and the table beyond it are surfaces of their own.
constexpr int TABLE = -4;

FN Real surface_met(const Scene& scene, Vec p, Real what) {
    const Wall& wall = scene.wall;
    if (wall.half.x == 0) return what;
    return either(what == FLOOR && beyond_floor(wall, p) > wall.thickness / 2, TABLE, what);
}

FN Surface surface_at(const Scene& scene, Pictures pictures, Ray ray, Vec p, int what) {
    const Wall& wall = scene.wall;
    if (what >= 0) return solid_surface(scene, pictures, scene.solids[what], p, ray);
    if (what == HAND) return hand_surface(pictures, scene.hand, p);
    if (what == WALL) return plain_surface(pictures, wall.material, p, normal_of(wall, p));
    return plain_surface(pictures, what == TABLE ? wall.outside : scene.floor, p, {0, 0, 1});
}
