#include "harness/run/device_run.hpp"

#include <algorithm>
#include <iostream>
#include <set>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/generator.hpp"
#include "harness/model/messages.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/report/progress.hpp"
#include "harness/system/channel.hpp"
#include "harness/system/child_process.hpp"

namespace clgauge {
namespace {

class DeviceRun {
 public:
  DeviceRun(const RunContext& context, RunResults& run, std::size_t device)
      : context_(context),
        run_(run),
        number_(device),
        results_(run.devices[device]),
        cases_(context.plan.cases) {
    for (const Case& what : cases_) ids_.insert(what.id());
    for (CaseResult& result : results_.cases) {
      // What an earlier --generate added stays, whether or not this run has that option.
      if (!ids_.contains(result.id)) add(parse_case_id(result.id));
      // A case that could not be judged gets another try.
      if (result.status != Status::Inconclusive && result.reason_kind != Reason::Baseline)
        finished_[result.id] = std::move(result);
    }
    results_.cases.clear();
    find_baseline();
  }

  bool complete() {
    run_remaining();
    run_generated_kernels();
    if (expectations_) repeat_unexpected_findings();
    std::map<std::string, Trace> used;
    for (const Case& what : cases_) {
      auto entry = finished_.extract(what.id());
      if (!entry) continue;
      CaseResult& result = results_.cases.emplace_back(std::move(entry.mapped()));
      mark(result);
      used.insert(results_.traces.extract(result.trace));
    }
    results_.traces = std::move(used);
    return results_.cases.size() == cases_.size() && !interrupted();
  }

 private:
  void add(const Case& what) {
    if (ids_.insert(what.id()).second) cases_.push_back(what);
  }

  void find_baseline() {
    if (!context_.baselines) return;
    std::optional<DeviceBaseline> section =
        context_.baselines->find(results_.device, run_.settings.suite);
    if (!section)
      return note(
          "there is no baseline for this device, driver and suite, so every finding counts");
    results_.baseline_driver = section->driver;
    if (!expectations_.emplace(std::move(*section), run_.settings).has_same_inputs()) {
      note(
          "the baseline was made with other inputs, so a rare new failure in a known case may not "
          "show");
    }
  }

  void note(const std::string& text) {
    if (!std::ranges::contains(results_.notes, text)) results_.notes.push_back(text);
  }

  void mark(CaseResult& result) const {
    result.standing.reset();
    result.note.clear();
    result.excesses.clear();
    if (!expectations_) return;
    expectations_->mark(result);
    if (result.standing == Standing::New &&
        must_refuse(results_.device.capabilities, result.options))
      mark_as_the_option(result);
  }

  // Accepting the option is one fault of the device. A whole suite shows it in this case, and a
  // narrower selection in another.
  void mark_as_the_option(CaseResult& result) const {
    CaseResult usual = result;
    usual.id = "builtin/divide/float/" + part_of(result.id, kFlagsPart);
    expectations_->mark(usual);
    if (usual.is_regression()) return;
    result.standing = usual.standing;
    result.note = usual.note;
  }

  void record(const CaseResult& result) {
    context_.folder.append(number_, result);
    finished_[result.id] = result;
  }

  // Nothing if it is to run.
  [[nodiscard]] std::optional<CaseResult> skipped(Task& task, const Capabilities& device) const {
    if (const auto note =
            expectations_ ? expectations_->asks_to_skip(task.what.id()) : std::nullopt)
      return ended(Reason::Baseline, note->empty() ? "" : ": " + *note);
    std::optional<std::string> lack = reason_to_skip(task, device);
    if (!lack && context_.offline) lack = context_.offline->prepare(task, results_.device);
    if (const auto redundancy = why_redundant(task, context_.plan, device))
      return ended(Reason::Redundant, lack.value_or(*redundancy));
    return lack ? std::optional(ended(Reason::Lacking, *lack)) : std::nullopt;
  }

  std::vector<Task> remaining_tasks() {
    std::vector<Task> tasks;
    Capabilities device = results_.device.capabilities;
    device.from_spirv = context_.offline && context_.offline->makes_spirv();
    for (const Case& what : cases_) {
      if (finished_.contains(what.id())) continue;
      Task task = task_for(what, context_.plan, device);
      if (const auto result = skipped(task, device)) {
        finished_[what.id()] = result_for(task, *result);
      } else {
        tasks.push_back(std::move(task));
      }
    }
    return tasks;
  }

  void run_remaining() {
    execute(remaining_tasks(), [&](const CaseResult& result) { record(result); });
  }

  // Each seed has kernels of its own, which follow those that the suites name.
  void run_generated_kernels() {
    const Plan& plan = context_.plan;
    const Clock::time_point start = Clock::now();
    std::uint64_t next = 100000 * (1 + plan.inputs.seed % 9000);
    for (bool is_useful = true;
         is_useful && !interrupted() &&
         Clock::now() - start < std::chrono::seconds(plan.generate_seconds);) {
      // Batches are small at first and towards the end, so that the time is kept.
      const auto spent =
          std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start).count();
      const std::uint64_t end =
          next + std::clamp<std::uint64_t>(
                     std::min<std::uint64_t>(spent, plan.generate_seconds - spent), 4, 64);
      for (; next < end; ++next) {
        for (const std::string& flags : plan.generate_flags)
          add(Case::of_kernel(CaseKind::Kernel, generated_name(next), flags));
      }
      run_remaining();
      const auto last = finished_.find(cases_.back().id());
      is_useful = last != finished_.end() && last->second.status != Status::Skip;
    }
  }

  void repeat_unexpected_findings() {
    std::vector<Task> tasks;
    for (const Case& what : cases_) {
      const auto entry = finished_.find(what.id());
      if (entry == finished_.end() || entry->second.repeated || !is_finding(entry->second.status))
        continue;
      mark(entry->second);
      Task task = task_for(what, context_.plan, results_.device.capabilities);
      if (entry->second.is_regression() && !skipped(task, results_.device.capabilities))
        tasks.push_back(task);
    }
    if (!tasks.empty() && !interrupted())
      std::cerr << "  running " << counted(tasks.size(), "unexpected finding") << " again\n";
    execute(tasks, [&](CaseResult again) {
      CaseResult first = finished_.at(again.id);
      mark(again);
      first.repeated = again.is_regression() && is_finding(again.status);
      record(first);
    });
  }

  void execute(const std::vector<Task>& tasks,
               const std::function<void(const CaseResult&)>& on_result) {
    if (tasks.empty() || interrupted()) return;
    Progress progress(tasks.size());
    const auto count_and_pass_on = [&](const CaseResult& result) {
      if (is_finding(result.status)) progress.add_finding();
      on_result(result);
    };
    const auto keep_trace = [&](const std::string& name, const Trace& trace) {
      if (results_.traces.emplace(name, trace).second) context_.folder.append(number_, name, trace);
    };
    run_tasks(results_.device, tasks, context_.plan.inputs, context_.limits,
              {.result = count_and_pass_on,
               .trace = keep_trace,
               .progress = [&](double cases) { progress.advance(cases); },
               .note = [&](const std::string& text) { note(text); },
               .problem =
                   [&](const std::string& problem) {
                     run_.problems.push_back(results_.device.name + ": " + problem);
                   }});
  }

  const RunContext& context_;
  RunResults& run_;
  std::size_t number_;
  DeviceResults& results_;
  std::vector<Case> cases_;
  std::set<std::string> ids_;  // of those
  std::map<std::string, CaseResult> finished_;
  std::optional<Expectations> expectations_;
};

}  // namespace

bool run_device(const RunContext& context, RunResults& run, std::size_t device) {
  return DeviceRun(context, run, device).complete();
}

}  // namespace clgauge
