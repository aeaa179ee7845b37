// Where the specification can be read two ways. A result that only the stricter reading forbids is
// reported, and is no finding. docs/numerics.md gives the grounds for each.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clgauge {

enum class Dispute : std::uint8_t {
  SaturatedNan,
  RelaxedHalf,
  UnsafeSubnormal,
  GammaSignSize,
  SpoiledLane,
  NanLength,
};

struct DisputeText {
  std::string_view name;     // in results.json
  std::string_view reading;  // the stricter one, and what speaks against it
};

// Indexed by Dispute.
inline constexpr auto kDisputes = std::to_array<DisputeText>({
    {"saturated-nan",
     "a saturated conversion of a NaN gives 0; before OpenCL C 3.1, 6.4.3.3 says only \"should\""},
    {"relaxed-half",
     "half_ functions keep 8192 ulp under relaxed math (OpenCL C 7.4); but 7.5.1 has them behave "
     "as the plain ones, which may give this"},
    {"unsafe-subnormal",
     "subnormals are kept or flushed as OpenCL C 7.5.3 says; but unsafe math may violate edge "
     "cases (OpenCL API 5.8.6.3)"},
    {"gamma-sign-size", "lgamma_r's sign is 1 or -1; OpenCL C 6.15.2 says only \"the sign\""},
    {"spoiled-lane",
     "a lane that divides by zero or overflows leaves the others alone; OpenCL C 6.5.1 does not "
     "say whose value is unspecified"},
    {"nan-length",
     "the length of a vector with a NaN is a NaN; OpenCL C 7.5.1 prescribes that only for "
     "normalize"},
});

}  // namespace clgauge
