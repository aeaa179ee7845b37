#include "harness/inputs/enumeration.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace clgauge {
namespace {

constexpr std::uint64_t kMostScrambled = std::uint64_t{1} << 20U;

// Multiples of the golden ratio, modulo 1, stay as far from each other as any sequence can.
std::uint64_t scattering_multiplier(std::uint64_t modulus) {
  auto multiplier = static_cast<std::uint64_t>(static_cast<double>(modulus) / std::numbers::phi);
  while (std::gcd(multiplier, modulus) != 1) ++multiplier;
  return multiplier;
}

}  // namespace

Enumeration::Enumeration(const Format& format, std::int64_t first_ordinal, std::uint64_t count)
    : format_(format),
      first_ordinal_(first_ordinal),
      count_(count),
      spacing_((count - 1) / kMostScrambled + 1),
      spaced_count_((count - 1) / spacing_ + 1),
      multiplier_(scattering_multiplier(spaced_count_)) {}

std::int64_t Enumeration::ordinal(std::uint64_t index) const {
  const std::uint64_t rank = index - spaced_count_;
  const std::uint64_t offset = index < spaced_count_
                                   ? index * multiplier_ % spaced_count_ * spacing_
                                   : rank + rank / gap() + 1;
  return first_ordinal_ + static_cast<std::int64_t>(offset);
}

void Enumeration::fill(std::uint64_t first_index, std::size_t count, std::byte* column) const {
  for (std::size_t done = 0; done < count;) {
    const std::uint64_t index = first_index + done;
    const std::size_t run =
        index < spaced_count_ ? 1 : std::min(count - done, gap() - (index - spaced_count_) % gap());
    format_.store_run(column, done, ordinal(index), run);
    done += run;
  }
}

}  // namespace clgauge
