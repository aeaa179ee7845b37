// Holds one way through a work-item to the promises of its restrict pointers (C99 6.7.3.1).
#pragma once

#include <map>

#include "reference/evaluator/value.hpp"

namespace clgauge::evaluator {

class Restrictions {
 public:
  struct Breach {
    RestrictPointer pointer;
    Location other;  // of the access that went the other way
  };

  // Takes note that `pointer` is set to `value`, and makes that value based on it.
  void assign(RestrictPointer pointer, Pointer& value);
  // Ends the promises of `first` and of the pointers that were declared after it.
  void release(RestrictPointer first);
  // Adds to `remembered` how many cells it newly holds.
  std::optional<Breach> access(const Pointer& through, bool writes, Location location,
                               std::size_t& remembered);

 private:
  struct Use {
    Location through = 0;
    Location beside = 0;
    bool is_written = false;
  };
  struct Promise {
    RestrictPointer basis = 0;
    std::size_t object = 0;  // 0 once it has ended
    std::map<Address, Use> uses{};
  };

  [[nodiscard]] bool is_based_on(RestrictPointer pointer, RestrictPointer basis) const;

  // One that has ended stays, since a pointer that it returned still leads to its basis.
  std::map<RestrictPointer, Promise> promises_;
};

}  // namespace clgauge::evaluator
