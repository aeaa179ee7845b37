// Every value of a format, or of a range of it, exactly once.
#pragma once

#include "reference/format.hpp"

namespace clgauge {

// First comes an evenly spaced subset in scrambled order, which gives vectors unrelated lanes and
// finds a large error early. The values between follow in order, which is fastest for everyone.
class Enumeration {
 public:
  Enumeration(const Format& format, std::int64_t first_ordinal, std::uint64_t count);

  [[nodiscard]] std::uint64_t size() const { return count_; }
  [[nodiscard]] std::int64_t first_ordinal() const { return first_ordinal_; }
  // The index at which the values between begin, and how many lie between two of the subset.
  [[nodiscard]] std::uint64_t first_in_order() const { return spaced_count_; }
  [[nodiscard]] std::uint64_t gap() const { return spacing_ - 1; }
  [[nodiscard]] std::int64_t ordinal(std::uint64_t index) const;
  void fill(std::uint64_t first_index, std::size_t count, std::byte* column) const;

 private:
  const Format& format_;
  std::int64_t first_ordinal_;
  std::uint64_t count_;
  std::uint64_t spacing_;
  std::uint64_t spaced_count_;
  std::uint64_t multiplier_;
};

}  // namespace clgauge
