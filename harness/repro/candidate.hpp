// A program that may show a fault, and how to tell.
#pragma once

#include <functional>

#include "harness/cases/kernel/readback.hpp"
#include "harness/model/messages.hpp"

namespace clgauge {

// An output that a device got wrong.
struct Check {
  std::string label;
  evaluator::Output output;
  std::size_t lane = 0;  // of a call
};

struct Examination {
  std::vector<Check> wrong;  // the worst first
  bool binds = true;         // if not, they are only plainly wrong
  std::string rule{};
};

// A program that is valid OpenCL, and the judge of what it computes.
struct Candidate {
  TestProgram program;
  std::vector<std::string> argument_names;
  std::vector<std::string> inputs;  // for people, a line each
  std::function<Examination(const Readback&)> examine;
};

}  // namespace clgauge
