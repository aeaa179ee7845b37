// The ways in which a faulty compiler is likely to have misread a kernel.
#pragma once

#include <functional>

#include "reference/evaluator/program.hpp"

namespace clgauge::evaluator {

struct Misreading {
  std::string text;  // follows "results match"
  Program program;
  bool replaces_function = false;
};

// The plainer ones come first. `visit` returns false to stop.
void for_each_misreading(const Program& program,
                         const std::function<bool(const Misreading&)>& visit);

}  // namespace clgauge::evaluator
