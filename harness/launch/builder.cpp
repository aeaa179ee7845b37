#include "harness/launch/builder.hpp"

#include <ranges>
#include <utility>

#include "harness/base/lists.hpp"
#include "reference/formatting.hpp"

namespace clgauge {

Builder::Builder(Session& session, Tasks tasks)
    : session_(session),
      tasks_(tasks),
      options_(tasks.front()->options),
      duty_(admission(session.info.capabilities, BuildOptions::parse(options_))) {
  if (duty_.duty != Admission::Duty::MustRefuse) return;
  if (!session.build_trivial(options_, tasks).succeeded()) {
    refuse(ended(Reason::Lacking, duty_.reason + ", and rightly refuses the option"));
    return;
  }
  CaseResult result = ended(Reason::OptionAccepted, duty_.reason + ", yet the build succeeded");
  result.checked = result.failed = 1;
  result.rule =
      formatted("a build with {} must fail on a device without the capability (OpenCL API 5.8.6.2)",
                kCorrectlyRoundedOption);
  refuse(result);
}

void Builder::refuse(const CaseResult& result) {
  is_refused_ = true;
  for (const Task* task : tasks_) session_.parent.result(*task, result);
}

void Builder::check_options(const Build& first) {
  if (first.succeeded()) {
    if (duty_.accepting_is_wrong)
      session_.parent.send(Note{duty_.reason + ", yet builds with it (OpenCL API 5.8.6.5)"});
  } else if (const Build trivial = session_.build_trivial(options_, tasks_); !trivial.succeeded()) {
    refuse(duty_.duty == Admission::Duty::MayRefuse
               ? ended(Reason::OptionsRefused, duty_.reason, trivial.log)
               : ended(Reason::NothingBuilds, trivial.error, trivial.log));
  }
}

bool Builder::build_together(std::span<const ProgramPart> parts, std::vector<Build>& builds) {
  ProgramPart whole;
  for (const ProgramPart& part : parts) {
    whole.source += part.source;
    for (const Task* task : part.tasks) add_if_new(whole.tasks, task);
  }
  const Build build = session_.build(whole.source, options_, whole.tasks);
  if (!std::exchange(has_built_, true)) check_options(build);
  if (is_refused_) return false;
  if (build.succeeded() || parts.size() == 1) {
    builds.insert(builds.end(), parts.size(), build);
    return build.succeeded();
  }
  const bool first_builds = build_together(parts.first(parts.size() / 2), builds);
  if (build_together(parts.subspan(parts.size() / 2), builds) && first_builds) {
    session_.parent.send(
        Note{formatted("{} kernels from {} on built in two halves, but not together: {}",
                       parts.size(), whole.tasks.front()->what.id(), build.error)});
  }
  return false;
}

std::vector<Build> Builder::build(std::span<const ProgramPart> parts) {
  std::vector<Build> builds;
  if (!is_refused_ && !parts.empty()) build_together(parts, builds);
  return builds;
}

std::vector<std::vector<const Task*>> by_flag_set(const Job& job) {
  std::map<std::string, std::vector<const Task*>> by_name;
  for (const Task& task : job) by_name[task.what.flags].push_back(&task);
  const auto sets = std::views::values(by_name);
  return {sets.begin(), sets.end()};
}

}  // namespace clgauge
