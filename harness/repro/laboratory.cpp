#include "harness/repro/laboratory.hpp"

#include "harness/kernel/kernel_example.hpp"
#include "harness/report/evidence.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;

constexpr auto kShrinkingTime = 90s;

Manifestation symptom_of(Trial::Ending ending) {
  constexpr std::array kByEnding{Manifestation::None,        Manifestation::BuildFails,
                                 Manifestation::LaunchFails, Manifestation::Crashes,
                                 Manifestation::Hangs,       Manifestation::CannotRun};
  return kByEnding.at(static_cast<std::size_t>(ending));
}

// Never written, a NaN, a zero of the wrong sign, or another number.
int kind_of_error(const Sighting& sighting) {
  if (sighting.symptom != Manifestation::WrongValue) return 0;
  const evaluator::Output& output = sighting.examination.wrong.front().output;
  const Real got = output.number(bits_at(sighting.trial.readback.buffers, output));
  if (sighting.trial.readback.is_unwritten(output)) return 1;
  return std::isnan(got) ? 2 : 3 + static_cast<int>(output.bounds().contains(got));
}

}  // namespace

// It grows with the timeout, or every launch on a simulator would pass for a hang.
Seconds patience_with_hangs(const Timeouts& timeouts) {
  return std::min(timeouts.launch, std::max<Seconds>(4s, timeouts.launch / 5));
}

std::string Sighting::text() const {
  if (symptom == Manifestation::None) return "right";
  if (symptom == Manifestation::Builds) return "it builds";
  if (symptom != Manifestation::WrongValue) return trial.what;
  const evaluator::Output& output = examination.wrong.front().output;
  if (trial.readback.is_unwritten(output)) return "wrong: never written";
  return "wrong: " + with_decimal(number_text(
                         output.type, output.number(bits_at(trial.readback.buffers, output))));
}

Sighting Laboratory::observe(const Candidate& candidate, bool keeps_binary) {
  if (!worker_ || !worker_->running()) open_device(worker_.emplace(), device_, toolchain_);
  const bool hunts_hang = best_ && sighting_.symptom == Manifestation::Hangs;
  // A first launch may compile, unless a hang in a launch is the very thing that is wanted.
  const Timeouts timeouts{timeouts_.build,
                          hunts_hang ? patience_with_hangs(timeouts_) : timeouts_.launch};
  Sighting sighting{.trial = run_trial(*worker_, candidate.specimen, timeouts, keeps_binary)};
  sighting.symptom = symptom_of(sighting.trial.ending);
  const Admission::Duty duty =
      admission(device_.capabilities, BuildOptions::parse(candidate.specimen.options)).duty;
  if (duty == Admission::Duty::MustRefuse) {
    sighting.symptom =
        sighting.symptom == Manifestation::BuildFails ? Manifestation::None : Manifestation::Builds;
  } else if (duty == Admission::Duty::MayRefuse && sighting.symptom == Manifestation::BuildFails) {
    sighting.symptom = Manifestation::CannotRun;
  } else if (sighting.symptom == Manifestation::None) {
    sighting.examination = candidate.examine(sighting.trial.readback);
    if (!sighting.examination.wrong.empty()) sighting.symptom = Manifestation::WrongValue;
  }
  return sighting;
}

bool Laboratory::start_with(const std::optional<Candidate>& candidate, Manifestation wanted) {
  if (!candidate) return false;
  Sighting sighting = observe(*candidate);
  // A driver's error may come from the build or from the launch.
  if (sighting.symptom != wanted &&
      !(wanted == Manifestation::BuildFails && sighting.symptom == Manifestation::LaunchFails))
    return false;
  best_ = candidate;
  sighting_ = std::move(sighting);
  deadline_ = Clock::now() + kShrinkingTime;
  return true;
}

bool Laboratory::accepts(const std::optional<Candidate>& candidate, bool has_other_inputs) {
  if (!candidate || is_out_of_time()) return false;
  Sighting sighting = observe(*candidate);
  const Examination& before = sighting_.examination;
  const bool is_same = sighting.symptom == sighting_.symptom &&
                       kind_of_error(sighting) == kind_of_error(sighting_) &&
                       sighting.examination.binds >= before.binds &&
                       (!has_other_inputs || sighting.examination.rule == before.rule);
  if (!is_same) return false;
  best_ = candidate;
  sighting_ = std::move(sighting);
  return true;
}

std::string without_option(const std::string& options, const std::string& word) {
  std::vector<std::string> words = words_of(options);
  std::erase(words, word);
  return join(words, " ");
}

}  // namespace clgauge
