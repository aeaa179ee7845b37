// Edge cases: where a result is prescribed, and where more than one result is right.
#pragma once

#include <optional>

#include "reference/function.hpp"

// OpenCL C 7.5.1 and C99 F.9. The prescribed value is the truth; these say where it admits no
// error. Results such as pi/2, which no format holds, keep the ordinary bound.
namespace clgauge::prescribed {

bool at_zero(const Call& call);
bool at_one(const Call& call);
bool at_infinity(const Call& call);
bool at_zero_or_infinity(const Call& call);
bool at_one_or_infinity(const Call& call);
bool at_integers(const Call& call);
bool at_any_zero_or_infinity(const Call& call);
bool at_gamma_poles(const Call& call);
bool atan2(const Call& call);
bool atanh(const Call& call);
bool cospi(const Call& call);
bool lgamma(const Call& call);
bool log(const Call& call);
bool log1p(const Call& call);
bool pow(const Call& call);
bool pown(const Call& call);
bool powr(const Call& call);
bool remquo_quotient(const Call& call);
bool tanpi(const Call& call);

}  // namespace clgauge::prescribed

// OpenCL C 6.15.4: the arguments for which a common function has a result.
namespace clgauge::defined {

bool clamp(const Call& call);
bool min_or_max(const Call& call);
bool mix(const Call& call);
bool smoothstep(const Call& call);

// What x + (y - x) * a may lose to its three roundings.
Real mix_formula_error(const Call& call);

}  // namespace clgauge::defined

// Each returns whether `got` is permitted, or nothing to leave that to the bound.
namespace clgauge::special {

std::optional<bool> clamp(const Rule& rule, const Call& call, double got);
std::optional<bool> either_zero(const Rule& rule, const Call& call, double got);
std::optional<bool> ilogb(const Rule& rule, const Call& call, double got);
std::optional<bool> lgamma_sign(const Rule& rule, const Call& call, double got);
std::optional<bool> mad(const Rule& rule, const Call& call, double got);

std::optional<bool> nextafter(const Rule& rule, const Call& call, double got);
std::optional<bool> remquo_quotient(const Rule& rule, const Call& call, double got);
std::optional<bool> rsqrt(const Rule& rule, const Call& call, double got);
std::optional<bool> sign(const Rule& rule, const Call& call, double got);

}  // namespace clgauge::special
