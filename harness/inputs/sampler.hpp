// Seeded arguments for one function, drawn in turn from several distributions.
#pragma once

#include <vector>

#include "harness/inputs/hard_places.hpp"
#include "harness/inputs/random.hpp"

namespace clgauge {

// The least common multiple of the vector widths: no vector crosses a multiple of it.
inline constexpr std::size_t kLaneGroup = 48;
inline constexpr std::uint64_t kAllLaneGroupPositions = (std::uint64_t{1} << kLaneGroup) - 1;

Bits uniform(const Format& format, const Interval& range, Random& random);
Bits between_ordinals(const Format& format, std::int64_t first, std::int64_t last, Random& random);

class Sampler {
 public:
  Sampler(const Function& function, const Format& type, std::uint64_t seed, HardPlaces hard);

  // Each lane group draws from one distribution, except every eighth, whose lanes mix them all.
  [[nodiscard]] Operands sample(std::uint64_t index) const;
  [[nodiscard]] Operands everyday(std::uint64_t index) const;
  [[nodiscard]] std::vector<std::vector<Bits>> specials() const {
    return {specials_.begin(), specials_.begin() + static_cast<std::ptrdiff_t>(function_.arity())};
  }
  // A value inside `range`, to replace an argument that fell outside.
  [[nodiscard]] Bits within(const Interval& range, std::uint64_t index, std::size_t position) const;

 private:
  enum class Source : std::uint8_t { AnyBits, Everyday, Moderate, Region, NearHard, Special };

  [[nodiscard]] Operands draw(Source source, Random& random) const;
  [[nodiscard]] Bits draw_argument(Source source, std::size_t position, Random& random) const;
  [[nodiscard]] Operands draw_in_region(Random& random) const;
  [[nodiscard]] Operands draw_near_hard(Random& random) const;
  [[nodiscard]] Bits jiggled(const Format& format, Bits bits, Random& random) const;

  const Function& function_;
  const Format& type_;
  std::uint64_t seed_;
  HardPlaces hard_;
  std::array<std::vector<Bits>, kMaxArity> specials_;
};

}  // namespace clgauge
