#include "harness/kernel/kernel_case.hpp"

namespace clgauge {

void run_kernel_case(Session& /*session*/, const Task& task, std::uint64_t /*seed*/) {
  throw std::logic_error("no evaluator for " + task.what.id());
}

}  // namespace clgauge
