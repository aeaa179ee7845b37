// Why a kernel cannot be evaluated to its end.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace clgauge::evaluator {

class Stop : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    Unsupported,    // it uses something that the evaluator does not model
    Invalid,        // it certainly has undefined behaviour
    BrokenPromise,  // it certainly does what its build options rule out
    Doubtful,       // it has undefined behaviour if rounding goes one way
    TooLong,
    TooManyPaths,  // rounding could steer one work-item in too many ways
  };

  Stop(Kind why, const std::string& what) : std::runtime_error(what), kind(why) {}

  Kind kind;
};

}  // namespace clgauge::evaluator
