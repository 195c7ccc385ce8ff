// Three floats, as a place, a direction or a colour.
#pragma once
#include <math.h>

#ifdef __CUDACC__
#define FN __device__ inline
#else
#define FN inline __attribute__((always_inline))
#endif

struct Vec { float x, y, z; };

FN Vec grey(float v) { return {v, v, v}; }
FN Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FN Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FN Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FN Vec operator*(Vec a, float k) { return {a.x * k, a.y * k, a.z * k}; }
FN float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FN float length(Vec a) { return sqrtf(dot(a, a)); }
FN float length(float x, float y) { return sqrtf(x * x + y * y); }
FN Vec unit(Vec a) { return a * (1 / (length(a) + 1e-12f)); }
FN Vec mix(Vec a, Vec b, float t) { return a + (b - a) * t; }
FN Vec reflect(Vec way, Vec normal) { return way - normal * (2 * dot(way, normal)); }
FN float brightness(Vec colour) { return dot(colour, {0.114f, 0.587f, 0.299f}); }
FN float clamp01(float v) { return fminf(fmaxf(v, 0), 1); }

// Rises smoothly from 0 at `low` to 1 at `high`.
FN float ramp(float low, float high, float v) {
    float t = clamp01((v - low) / (high - low));
    return t * t * (3 - 2 * t);
}

FN float smooth_min(float a, float b, float blend) {
    float h = fmaxf(blend - fabsf(a - b), 0) / blend;
    return fminf(a, b) - h * h * blend / 4;
}
