// Finds two work-items that touch the same memory, one of them writing, with no barrier between.
#pragma once

#include <unordered_map>

#include "reference/evaluator/value.hpp"

namespace clgauge::evaluator {

struct Access {
  static constexpr std::uint32_t kNobody = UINT32_MAX;

  std::uint32_t item = kNobody;
  std::uint32_t group = 0;
  std::uint32_t epoch = 0;  // the group's barriers so far
  Location location = 0;
  bool certain = true;  // it does not depend on how a rounding went
};

struct Race {
  Access other;  // the earlier one
  bool stores_same_value = false;
};

class RaceDetector {
 public:
  // No access is smaller than `granule` bytes, or less aligned.
  explicit RaceDetector(std::size_t granule) : granule_(granule) {}

  std::optional<Race> read(Address address, std::size_t bytes, const Access& access);
  // `value` is a hash of what is written.
  std::optional<Race> write(Address address, std::size_t bytes, const Access& access, Bits value);

  [[nodiscard]] std::size_t size() const { return histories_.size(); }
  void clear() { histories_.clear(); }

 private:
  struct History {
    Access writer;
    Access reader;                             // the latest
    Access other_reader;                       // one that no barrier orders before it
    Access earlier_reader;                     // the last before `writer`, so it saw another value
    std::uint32_t repeater = Access::kNobody;  // the last to store that value too
    Bits value = 0;
  };

  std::size_t granule_;
  std::unordered_map<Address, History> histories_;
};

}  // namespace clgauge::evaluator
