#include "harness/repro/reducer.hpp"

#include "harness/base/text.hpp"
#include "harness/cases/kernel/kernel_example.hpp"
#include "harness/report/evidence.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;

constexpr auto kShrinkingTime = 90s;

FailureMode symptom_of(Trial::Ending ending) {
  constexpr std::array kByEnding{
      FailureMode::None,  FailureMode::BuildFails, FailureMode::LaunchFails, FailureMode::Crashes,
      FailureMode::Hangs, FailureMode::Hangs,      FailureMode::CannotRun};
  return kByEnding.at(static_cast<std::size_t>(ending));
}

// Never written, a NaN, a zero of the wrong sign, or another number.
int kind_of_error(const TrialOutcome& outcome) {
  if (outcome.symptom != FailureMode::WrongValue) return 0;
  const evaluator::Output& output = outcome.examination.wrong.front().output;
  const Real got = output.number(bits_at(outcome.trial.readback.buffers, output));
  if (outcome.trial.readback.is_unwritten(element_of(output))) return 1;
  return std::isnan(got) ? 2 : 3 + static_cast<int>(output.bounds().contains(got));
}

}  // namespace

// It grows with the timeout, or every launch on a simulator would pass for a hang.
Seconds patience_with_hangs(const Timeouts& timeouts) {
  return std::min(timeouts.launch, std::max<Seconds>(4s, timeouts.launch / 5));
}

std::string TrialOutcome::text() const {
  if (symptom == FailureMode::None) return "right";
  if (symptom == FailureMode::Builds) return "it builds";
  if (symptom != FailureMode::WrongValue) return trial.what;
  const evaluator::Output& output = examination.wrong.front().output;
  if (trial.readback.is_unwritten(element_of(output))) return "wrong: never written";
  return "wrong: " + with_decimal(number_text(
                         output.type, output.number(bits_at(trial.readback.buffers, output))));
}

TrialOutcome Reducer::observe(const Candidate& candidate, bool want_binary) {
  if (!worker_ || !worker_->running()) worker_.emplace().open(device_, toolchain_);
  const bool seeks_hang = best_ && outcome_.symptom == FailureMode::Hangs;
  // A first launch may compile, unless a hang in a launch is the very thing that is wanted.
  const Timeouts timeouts{timeouts_.build,
                          seeks_hang ? patience_with_hangs(timeouts_) : timeouts_.launch};
  TrialOutcome outcome{.trial = worker_->run_trial({candidate.program, want_binary}, timeouts)};
  outcome.symptom = symptom_of(outcome.trial.ending);
  const Admission::Duty duty =
      admission(device_.capabilities, BuildOptions::parse(candidate.program.options)).duty;
  if (duty == Admission::Duty::MustRefuse) {
    outcome.symptom =
        outcome.symptom == FailureMode::BuildFails ? FailureMode::None : FailureMode::Builds;
  } else if (duty == Admission::Duty::MayRefuse && outcome.symptom == FailureMode::BuildFails) {
    outcome.symptom = FailureMode::CannotRun;
  } else if (outcome.symptom == FailureMode::None) {
    outcome.examination = candidate.examine(outcome.trial.readback);
    if (!outcome.examination.wrong.empty()) outcome.symptom = FailureMode::WrongValue;
  }
  return outcome;
}

bool Reducer::start_with(const std::optional<Candidate>& candidate, FailureMode wanted) {
  if (!candidate) return false;
  TrialOutcome outcome = observe(*candidate);
  // A driver's error may come from the build or from the launch.
  if (outcome.symptom != wanted &&
      !(wanted == FailureMode::BuildFails && outcome.symptom == FailureMode::LaunchFails))
    return false;
  best_ = candidate;
  outcome_ = std::move(outcome);
  deadline_ = Clock::now() + kShrinkingTime;
  return true;
}

bool Reducer::accepts(const std::optional<Candidate>& candidate, bool has_other_inputs) {
  if (!candidate || is_out_of_time()) return false;
  TrialOutcome outcome = observe(*candidate);
  const Examination& before = outcome_.examination;
  const bool is_same = outcome.symptom == outcome_.symptom &&
                       kind_of_error(outcome) == kind_of_error(outcome_) &&
                       outcome.examination.binds >= before.binds &&
                       (!has_other_inputs || outcome.examination.rule == before.rule);
  if (!is_same) return false;
  best_ = candidate;
  outcome_ = std::move(outcome);
  return true;
}

std::string without_option(const std::string& options, const std::string& word) {
  std::vector<std::string> words = words_of(options);
  std::erase(words, word);
  return join(words, " ");
}

}  // namespace clgauge
