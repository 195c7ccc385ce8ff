// The shapes of a scene as distance fields: what a ray meets, and what shades a point.
#pragma once
#include "vec.h"
#include "records.h"

constexpr int FLOOR = -1, WALL = -2, HAND = -3;  // Solids count from zero.
constexpr float FAR = 1e4f;

struct Ray {
    Vec from, way;
    float time;  // From -0.5 to 0.5 while the shutter is open.
    FN Vec at(Real t) const { return from + way * t; }
};
struct Hit {
    Real what, t;
    FN void keep_nearer(int other, Real other_t) {
        what = either(other_t < t, other, what);
        t = fminf(t, other_t);
    }
};

FN Vec rolled(Vec v, float angle) {
    if (angle == 0) return v;
    float c = cosf(angle), s = sinf(angle);
    return {v.x, c * v.y - s * v.z, s * v.y + c * v.z};
}
FN Vec turn_in(const Solid& s, Vec v, float time) {
    return rolled({dot(v, s.axes[0]), dot(v, s.axes[1]), dot(v, s.axes[2])}, s.spin * time);
}
FN Vec turn_out(const Solid& s, Vec v, float time) {
    v = rolled(v, -s.spin * time);
    return s.axes[0] * v.x + s.axes[1] * v.y + s.axes[2] * v.z;
}
FN Vec place_in(const Solid& s, Vec p, float time) {
    return turn_in(s, p - s.centre - s.drift * time, time);
}
FN Ray ray_in(const Solid& s, Ray ray) {
    return {place_in(s, ray.from, ray.time), turn_in(s, ray.way, ray.time), 0};
}

// The distance to the quadrant a < 0, b < 0, with its corner rounded.
FN Real quadrant(Real a, Real b, float radius) {
    a += radius, b += radius;
    return length(fmaxf(a, 0), fmaxf(b, 0)) + fminf(fmaxf(a, b), 0) - radius;
}

FN Real distance_to(const Solid& s, Vec p) {
    Real side = quadrant(fabsf(p.x) - s.half.x, fabsf(p.y) - s.half.y, s.corner);
    Real box = quadrant(side, fabsf(p.z) - s.half.z, s.edge);
    return -smooth_min(-box, s.ball - length(p), 0.02f);
}

FN Real beyond_floor(const Wall& w, Vec p) {
    p = p - w.centre;
    return quadrant(fabsf(p.x) - w.half.x, fabsf(p.y) - w.half.y, w.corner);
}

FN Real distance_to(const Wall& w, Vec p) {
    Real across = fabsf(beyond_floor(w, p) - w.slope * p.z - w.thickness / 2) - w.thickness / 2;
    return quadrant(across * 0.85f, p.z - w.height, w.thickness / 5);
}

FN Real along(const Bone& b, Vec p) {
    Vec axis = b.end - b.start;
    return clamp01(dot(p - b.start, axis) / dot(axis, axis));
}

FN Real distance_to(const Bone& b, Vec p) {
    Real t = along(b, p);
    return length(p - mix(b.start, b.end, t)) - b.start_radius - (b.end_radius - b.start_radius) * t;
}

FN Real distance_to(const Hand& h, Vec p) {
    Real d = FAR;
    for (const Bone& b : h.bones)
        d = smooth_min(d, distance_to(b, p), h.blend * b.end_radius * b.end_radius + 1e-3f);
    return d;
}

template <class Shape> FN Vec normal_of(const Shape& shape, Vec p) {
    Vec sum = grey(0);
    for (int i = 0; i < 4; i++) {
        Vec corner = {i & 1 ? 1.f : -1.f, i & 2 ? 1.f : -1.f, i == 1 || i == 2 ? -1.f : 1.f};
        sum = sum + corner * distance_to(shape, p + corner * 0.004f);
    }
    return unit(sum);
}

template <class Shape> FN Real march(const Shape& shape, Ray ray, Real t, Real end) {
    Real found = FAR;
    Mask going = t < end;
    for (int step = 0; step < 40 && any_of(going); step++) {
        Real d = distance_to(shape, ray.at(t));
        found = either(going && d < 0.003f, t, found);
        t += fmaxf(d, 0.0004f * step);
        going = going && d >= 0.003f && t < end;
    }
    return found;
}

// Whether the ray comes within a gap of the solid's bounding ball, and where it comes closest.
// The gap may widen along the ray.
FN Mask passes_within(const Solid& s, Ray ray, Real gap, Real& closest, float widening = 0) {
    Vec centre = s.centre + s.drift * ray.time;
    closest = dot(centre - ray.from, ray.way);
    Vec miss = ray.at(closest) - centre;
    Real reach = s.ball + gap + widening * (closest + s.ball);
    return dot(miss, miss) <= reach * reach;
}

FN Hit first_hit(const Scene& scene, Ray ray) {
    Hit hit = {FLOOR, either(ray.way.z < -0.01f, -ray.from.z / fminf(ray.way.z, -0.01f), 300)};
    for (int i = 0; i < scene.count; i++) {
        const Solid& s = scene.solids[i];
        Real closest;
        Mask near = passes_within(s, ray, 0, closest);
        if (!any_of(near)) continue;
        Real end = either(near, fminf(closest + s.ball, hit.t), 0);
        hit.keep_nearer(i, march(s, ray_in(s, ray), fmaxf(closest - s.ball, 0), end));
    }
    if (scene.wall.height > 0) {
        Real rim = fmaxf((scene.wall.height - ray.from.z) / fminf(ray.way.z, -1e-6f), 0.05f);
        hit.keep_nearer(WALL, march(scene.wall, ray, rim, either(ray.way.z < 0, hit.t, 0)));
    }
    if (scene.hand.present) hit.keep_nearer(HAND, march(scene.hand, ray, 0.2f, hit.t));
    return hit;
}

// How clear of the shape the ray stays: 1 outside its shadow, and -1 or less deep within it.
template <class Shape>
FN Real clearance(const Shape& shape, Ray ray, Real t, Real end, float softness, int steps, float stride) {
    Real least = 1;
    Mask going = t < end;
    for (int step = 0; step < steps && any_of(going); step++) {
        Real d = distance_to(shape, ray.at(t));
        least = either(going, fminf(least, d / (softness * t)), least);
        t += fmaxf(d, stride);
        going = going && t < end && least > -1;
    }
    return least;
}

// The part of a lamp, of this angular radius, that a ray from a surface gets to see.
FN Real lit(const Scene& scene, Ray ray, int self, float softness) {
    Real light = 1;
    for (int i = 0; i < scene.count; i++) {
        const Solid& s = scene.solids[i];
        Real closest;
        Mask near = passes_within(s, ray, 0, closest, softness);
        if (i == self || !any_of(near)) continue;
        Real start = fmaxf(closest - s.ball, 0.03f), end = either(near, closest + s.ball, 0);
        Real least = clearance(s, ray_in(s, ray), start, end, softness, 12, 0.09f);
        light *= 1 - (1 - ramp(-1, 1, least)) * (1 - 0.5f * s.clarity);
    }
    const Wall& wall = scene.wall;
    if (wall.height > 0) {
        Mask inside = wall.height > ray.from.z + 0.05f && beyond_floor(wall, ray.from) < wall.thickness / 2;
        Real t = fmaxf(wall.height - ray.from.z, 0.05f) / fmaxf(ray.way.z, 0.02f);
        Real over = beyond_floor(wall, ray.at(t)) - wall.slope * wall.height;
        light *= either(inside, ramp(1, -1, over / (softness * t)), 1);
    }
    if (scene.hand.present && self != HAND)
        light *= ramp(-1, 1, clearance(scene.hand, ray, 0.3f, FAR, softness, 8, 0.4f));
    return light;
}

// The part of the sky that is open to a point.
FN Real open_sky(const Scene& scene, Vec p, Vec normal, int self, float time) {
    Real open = 1;
    Vec above = p + normal * 0.25f;
    for (int i = 0; i < scene.count; i++) {
        const Solid& s = scene.solids[i];
        Vec away = above - s.centre;
        Mask near = dot(away, away) <= (s.ball + 0.7f) * (s.ball + 0.7f);
        if (i == self || !any_of(near)) continue;
        Real d = distance_to(s, place_in(s, above, time));
        open *= either(near, 1 - scene.occlusion * (ramp(0.3f, -0.2f, d) + 0.2f * ramp(0.7f, 0, d)), 1);
    }
    if (scene.wall.height > 0 && self != WALL)
        open *= 1 - 0.6f * scene.occlusion * ramp(1.5f, -0.3f, distance_to(scene.wall, above));
    return fmaxf(open, 0.03f);
}
