// A number for each of the rays that are traced together: one on a GPU, and several on a CPU.
#pragma once
#include <math.h>

#ifdef __CUDACC__
#define FN __device__ inline
#else
#define FN inline __attribute__((always_inline))
#endif

#if defined(__CUDACC__) || !__has_include(<experimental/simd>)
using Real = float;
using Whole = int;
using Mask = bool;
constexpr int LANES = 1;

FN bool any_of(Mask mask) { return mask; }
FN int find_first_set(Mask) { return 0; }
FN Real either(Mask mask, Real yes, Real no) { return mask ? yes : no; }
template <class Number> FN Number lane(Number value, int) { return value; }
template <class Number, class Rule> FN Number for_lanes(Rule rule) { return rule(0); }
FN Whole whole(Real value) { return value; }
FN Real real(Whole value) { return value; }
FN Real fade(Real value) { return expf(-value); }

#else
#include <experimental/simd>
namespace simd = std::experimental;
using Real = simd::native_simd<float>;
using Whole = simd::rebind_simd_t<int, Real>;
using Mask = Real::mask_type;
constexpr int LANES = Real::size();

FN Real either(Mask mask, Real yes, Real no) {
    where(mask, no) = yes;
    return no;
}
template <class Numbers> FN auto lane(const Numbers& values, int index) { return values[index]; }
template <class Numbers, class Rule> FN Numbers for_lanes(Rule rule) { return Numbers(rule); }
FN Whole whole(Real value) { return simd::static_simd_cast<Whole>(value); }
FN Real real(Whole value) { return simd::static_simd_cast<Real>(value); }
FN Real fminf(Real a, Real b) { return min(a, b); }
FN Real fmaxf(Real a, Real b) { return max(a, b); }
FN Real fabsf(Real value) { return abs(value); }
FN Real sqrtf(Real value) { return sqrt(value); }
FN Real floorf(Real value) { return floor(value); }

// Close to exp(-value), which the library would work out one lane at a time.
FN Real fade(Real value) {
    value = fmaxf(1 - value * (1 / 256.f), 0.85f);
    for (int i = 0; i < 8; i++) value *= value;
    return value;
}
#endif
