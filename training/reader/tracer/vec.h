// Three numbers for each ray, as a place, a direction or a colour.
#pragma once
#include "lanes.h"

struct Vec { Real x, y, z; };

// As a scene stores one, which is the same for every ray.
struct Triple {
    float x, y, z;
    FN operator Vec() const { return {x, y, z}; }
};

FN Vec grey(Real v) { return {v, v, v}; }
FN Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FN Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FN Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FN Vec operator*(Vec a, Real k) { return {a.x * k, a.y * k, a.z * k}; }
FN Real dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FN Real length(Vec a) { return sqrtf(dot(a, a)); }
FN Real length(Real x, Real y) { return sqrtf(x * x + y * y); }
FN Vec unit(Vec a) { return a * (1 / (length(a) + 1e-12f)); }
FN Vec mix(Vec a, Vec b, Real t) { return a + (b - a) * t; }
FN Vec reflect(Vec way, Vec normal) { return way - normal * (2 * dot(way, normal)); }
FN Real brightness(Vec colour) { return dot(colour, {0.114f, 0.587f, 0.299f}); }
FN Real clamp01(Real v) { return fminf(fmaxf(v, 0), 1); }
FN Vec either(Mask mask, Vec yes, Vec no) {
    return {either(mask, yes.x, no.x), either(mask, yes.y, no.y), either(mask, yes.z, no.z)};
}

// Rises smoothly from 0 at `low` to 1 at `high`.
FN Real ramp(float low, float high, Real v) {
    Real t = clamp01((v - low) * (1 / (high - low)));
    return t * t * (3 - 2 * t);
}

FN Real smooth_min(Real a, Real b, float blend) {
    Real h = fmaxf(blend - fabsf(a - b), 0);
    return fminf(a, b) - h * h * (0.25f / blend);
}
