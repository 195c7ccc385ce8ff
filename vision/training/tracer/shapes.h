// The shapes of a scene as distance fields: what a ray meets, and what shades a point.
#pragma once
#include "vec.h"
#include "records.h"

enum { FLOOR = -1, WALL = -2, HAND = -3 };  // Solids count from zero.
constexpr float FAR = 1e4f;

struct Ray {
    Vec from, way;
    float time;  // From -0.5 to 0.5 while the shutter is open.
    FN Vec at(float t) const { return from + way * t; }
};
struct Hit { int what; float t; };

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

// The distance to the quadrant a < 0, b < 0, with its corner rounded.
FN float quadrant(float a, float b, float radius) {
    a += radius, b += radius;
    return length(fmaxf(a, 0), fmaxf(b, 0)) + fminf(fmaxf(a, b), 0) - radius;
}

FN float distance_to(const Solid& s, Vec p) {
    float side = quadrant(fabsf(p.x) - s.half.x, fabsf(p.y) - s.half.y, s.corner);
    float box = quadrant(side, fabsf(p.z) - s.half.z, s.edge);
    return -smooth_min(-box, s.ball - length(p), 0.02f);
}

FN float beyond_floor(const Wall& w, Vec p) {
    p = p - w.centre;
    return quadrant(fabsf(p.x) - w.half.x, fabsf(p.y) - w.half.y, w.corner);
}

FN float distance_to(const Wall& w, Vec p) {
    float across = fabsf(beyond_floor(w, p) - w.slope * p.z - w.thickness / 2) - w.thickness / 2;
    return quadrant(across * 0.85f, p.z - w.height, w.thickness / 5);
}

FN float along(const Bone& b, Vec p) {
    Vec axis = b.end - b.start;
    return clamp01(dot(p - b.start, axis) / dot(axis, axis));
}

FN float distance_to(const Bone& b, Vec p) {
    float t = along(b, p);
    return length(p - mix(b.start, b.end, t)) - b.start_radius - (b.end_radius - b.start_radius) * t;
}

FN float distance_to(const Hand& h, Vec p) {
    float d = FAR;
    for (int i = 0; i < HAND_BONES; i++) {
        const Bone& b = h.bones[i];
        d = smooth_min(d, distance_to(b, p), h.blend * b.end_radius * b.end_radius + 1e-3f);
    }
    return d;
}

template <class Shape> FN Vec normal_of(const Shape& shape, Vec p) {
    Vec sum = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        Vec corner = {i & 1 ? 1.f : -1.f, i & 2 ? 1.f : -1.f, i == 1 || i == 2 ? -1.f : 1.f};
        sum = sum + corner * distance_to(shape, p + corner * 0.004f);
    }
    return unit(sum);
}

template <class Shape> FN float march(const Shape& shape, Ray ray, float t, float end) {
    for (int step = 0; step < 40 && t < end; step++) {
        float d = distance_to(shape, ray.at(t));
        if (d < 0.003f) return t;
        t += fmaxf(d, 0.0004f * step);
    }
    return FAR;
}

// Whether the ray comes within a gap of the solid's bounding ball, and where it comes closest.
// The gap may widen along the ray.
FN bool passes_within(const Solid& s, Ray ray, float gap, float& closest, float widening = 0) {
    Vec centre = s.centre + s.drift * ray.time;
    closest = dot(centre - ray.from, ray.way);
    Vec miss = ray.at(closest) - centre;
    float reach = s.ball + gap + widening * (closest + s.ball);
    return dot(miss, miss) <= reach * reach;
}

FN Hit first_hit(const Scene& scene, Ray ray) {
    Hit hit = {FLOOR, ray.way.z < -0.01f ? -ray.from.z / ray.way.z : 300};
    for (int i = 0; i < scene.count; i++) {
        const Solid& s = scene.solids[i];
        float closest;
        if (!passes_within(s, ray, 0, closest)) continue;
        Ray local = {place_in(s, ray.from, ray.time), turn_in(s, ray.way, ray.time), 0};
        float t = march(s, local, fmaxf(closest - s.ball, 0), fminf(closest + s.ball, hit.t));
        if (t < hit.t) hit = {i, t};
    }
    if (scene.wall.height > 0 && ray.way.z < 0) {
        float rim = fmaxf((scene.wall.height - ray.from.z) / ray.way.z, 0.05f);
        float t = march(scene.wall, ray, rim, hit.t);
        if (t < hit.t) hit = {WALL, t};
    }
    if (scene.hand.present) {
        float t = march(scene.hand, ray, 0.2f, hit.t);
        if (t < hit.t) hit = {HAND, t};
    }
    return hit;
}

// The part of a lamp, of this angular radius, that a ray from a surface gets to see.
FN float lit(const Scene& scene, Ray ray, int self, float softness) {
    float light = 1;
    for (int i = 0; i < scene.count; i++) {
        const Solid& s = scene.solids[i];
        float closest;
        if (i == self || !passes_within(s, ray, 0, closest, softness) || closest < -s.ball) continue;
        Ray local = {place_in(s, ray.from, ray.time), turn_in(s, ray.way, ray.time), 0};
        float least = 1, t = fmaxf(closest - s.ball, 0.03f);
        for (int step = 0; step < 12 && t < closest + s.ball && least > -1; step++) {
            float d = distance_to(s, local.at(t));
            least = fminf(least, d / (softness * t));
            t += fmaxf(d, 0.09f);
        }
        light *= 1 - (1 - ramp(-1, 1, least)) * (1 - 0.5f * s.clarity);
    }
    const Wall& wall = scene.wall;
    if (wall.height > ray.from.z + 0.05f && beyond_floor(wall, ray.from) < wall.thickness / 2) {
        float t = (wall.height - ray.from.z) / ray.way.z;
        float over = beyond_floor(wall, ray.at(t)) - wall.slope * wall.height;
        light *= ramp(1, -1, over / (softness * t));
    }
    if (scene.hand.present && self != HAND) {
        float least = 1, t = 0.3f;
        for (int step = 0; step < 8 && least > -1; step++) {
            float d = distance_to(scene.hand, ray.at(t));
            least = fminf(least, d / (softness * t));
            t += fmaxf(d, 0.4f);
        }
        light *= ramp(-1, 1, least);
    }
    return light;
}

// The part of the sky that is open to a point.
FN float open_sky(const Scene& scene, Vec p, Vec normal, int self, float time) {
    float open = 1;
    Vec above = p + normal * 0.25f;
    for (int i = 0; i < scene.count; i++) {
        const Solid& s = scene.solids[i];
        Vec away = above - s.centre;
        if (i == self || dot(away, away) > (s.ball + 0.7f) * (s.ball + 0.7f)) continue;
        float d = distance_to(s, place_in(s, above, time));
        open *= 1 - scene.occlusion * ramp(0.3f, -0.2f, d) - 0.2f * scene.occlusion * ramp(0.7f, 0, d);
    }
    if (scene.wall.height > 0 && self != WALL)
        open *= 1 - 0.6f * scene.occlusion * ramp(1.5f, -0.3f, distance_to(scene.wall, above));
    return fmaxf(open, 0.03f);
}
