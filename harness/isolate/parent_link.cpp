#include "harness/isolate/parent_link.hpp"

#include <cfenv>

#include "harness/record/json.hpp"
#include "harness/text.hpp"

namespace clgauge {

Watch::~Watch() {
  // Drivers leave the calling thread flushing subnormals, which would falsify the reference.
  std::fesetenv(FE_DFL_ENV);
  // If the call threw, it stays open, and so names the cases that the error concerns.
  if (std::uncaught_exceptions() == 0) link_.send(R"({"end":)" + std::to_string(number_) + "}");
}

Watch ParentLink::watch(Step step, Tasks tasks) {
  constexpr std::array kStepNames{"build", "first launch", "launch"};
  std::vector<std::string> ids;
  for (const Task* task : tasks) ids.push_back(task->what.id());
  const std::uint64_t number = watches_++;
  send(json_text({{"begin", number},
                  {"step", kStepNames.at(static_cast<std::size_t>(step))},
                  {"cases", ids}}));
  return {*this, number};
}

Watch ParentLink::watch(Step step, const Task& task) { return watch(step, std::array{&task}); }

void ParentLink::progress(double cases) { send(json_text({{"progress", cases}})); }
void ParentLink::result(const CaseResult& result) { send(json_text({{"result", result}})); }
void ParentLink::next_call(const Example& call) { send(json_text({{"call", call}})); }
void ParentLink::note(const std::string& text) { send(json_text({{"note", text}})); }

std::string ParentLink::trace(const Trace& trace) {
  std::string name = fingerprint(json_text(trace));
  send(json_text({{"name", name}, {"trace", trace}}));
  return name;
}

void ParentLink::send(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  channel_.send(line);
}

}  // namespace clgauge
