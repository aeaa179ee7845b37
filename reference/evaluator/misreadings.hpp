// The ways in which a faulty compiler is likely to have misread a kernel.
#pragma once

#include <functional>

#include "reference/evaluator/program.hpp"

namespace clgauge::evaluator {

struct Misreading {
  std::string text;  // follows "results match"
  Program program;
  const Function* replaced = nullptr;  // if another function has taken its place
  std::string place{};
  bool is_shortcut = false;  // one of those two is a native_ function
};

// The plainer ones come first. `visit` returns false to stop.
void for_each_misreading(const Program& program,
                         const std::function<bool(const Misreading&)>& visit);

// The program as it would be if `function` always gave `value`.
Program with_constant_for(Program program, const Function& function, double value);

}  // namespace clgauge::evaluator
