#include "harness/launch/parent_link.hpp"

#include <cfenv>

#include "harness/record/message_text.hpp"

namespace clgauge {

Watch::~Watch() {
  // Drivers leave the calling thread flushing subnormals, which would falsify the reference.
  std::fesetenv(FE_DFL_ENV);
  // If the call threw, it stays open, and so names the cases that the error concerns.
  if (std::uncaught_exceptions() == 0) link_.send(CallEnded{number_});
}

Watch ParentLink::watch(Step step, Tasks tasks) {
  CallBegan began{watches_++, step, {}};
  for (const Task* task : tasks) began.cases.push_back(task->what.id());
  send(began);
  return {*this, began.number};
}

Watch ParentLink::watch(Step step, const Task& task) { return watch(step, std::array{&task}); }

void ParentLink::result(const Task& task, CaseResult result) {
  send(result_for(task, std::move(result)));
}

void ParentLink::send(const Message& message) {
  const std::string line = encoded(message);
  const std::scoped_lock lock(mutex_);
  channel_.send(line);
}

}  // namespace clgauge
