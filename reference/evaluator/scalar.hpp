// The type of one register or memory cell.
#pragma once

#include "reference/format.hpp"

namespace clgauge::evaluator {

struct Scalar {
  std::uint8_t bits = 0;
  bool floating = false;
  bool is_signed = false;  // of an integer, where the operation cares

  [[nodiscard]] std::size_t bytes() const { return (bits + 7U) / 8U; }
  [[nodiscard]] Bits mask() const { return ~Bits{0} >> (64U - bits); }
  // The floating format of this size.
  [[nodiscard]] const Format& format() const {
    if (bits == 32) return kFloat;
    return bits == 64 ? kDouble : kHalf;
  }
  [[nodiscard]] Scalar with_sign(bool wanted) const { return {bits, floating, wanted}; }
};

inline constexpr Scalar kBool{1};
inline constexpr Scalar kByte{8};
inline constexpr Scalar kWord{64};

}  // namespace clgauge::evaluator
