// A trace is the results of a few inputs spread over a sweep. Reports plot it, and `compare` finds
// in it an input whose result moved.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "harness/model/result_columns.hpp"
#include "harness/model/results.hpp"

namespace clgauge {

// Holds the traced inputs of one sweep, with their truths, and collects each case's first results.
class Tracer {
 public:
  Tracer(const Inputs& inputs, std::size_t cases);

  [[nodiscard]] bool traces(std::uint64_t first_index, std::size_t count) const;
  // Threads may collect different chunks at once.
  void collect(std::size_t which, std::uint64_t first_index, std::size_t count,
               const ResultColumns& output);
  // Without the inputs that `rule` does not cover.
  [[nodiscard]] Trace trace(std::size_t which, const Rule& rule) const;

 private:
  struct Point {
    std::uint64_t index;
    Call call;
    Real truth;
    std::vector<std::string> inputs;
  };

  const Format& result_format_;
  std::vector<Point> points_;
  std::vector<std::vector<std::optional<Bits>>> results_;  // by case and point; empty if unwritten
};

}  // namespace clgauge
