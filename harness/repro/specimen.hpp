// One program and one launch of it, in the form that both clgauge and a reproducer can run.
#pragma once

#include <functional>

#include "harness/kernel/readback.hpp"

namespace clgauge {

struct Specimen {
  std::string source;
  std::string kernel;
  std::string options;
  evaluator::Launch launch;
  std::vector<std::string> argument_names;
  std::vector<std::string> inputs{};  // for people, a line each
};

// An output that a device got wrong.
struct Check {
  std::string label;
  evaluator::Output output;
};

struct Examination {
  std::vector<Check> wrong;  // the worst first
  bool binds = true;         // if not, they are only plainly wrong
  std::string rule{};
};

// A specimen that is valid OpenCL, and the judge of what it computes.
struct Candidate {
  Specimen specimen;
  std::function<Examination(const Readback&)> examine;
};

}  // namespace clgauge
