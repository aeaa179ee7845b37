// What a run found: the contents of results.json. Reports read this and nothing else.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/device/info.hpp"
#include "harness/model/diagnosis.hpp"
#include "harness/model/status.hpp"
#include "harness/model/symptoms.hpp"
#include "harness/model/toolchain_choice.hpp"
#include "harness/translate/probe.hpp"

namespace clgauge {

inline constexpr int kResultsFormat = 1;

// How a case stands against a baseline.
enum class Standing : std::uint8_t { AsExpected, Known, Flake, Fixed, New, Worse, Unchecked };

inline constexpr auto kStandingNames = std::to_array<std::string_view>(
    {"expected", "known", "flake", "fixed", "new", "worse", "unchecked"});

// The parts of a case id, between its slashes. A whole kernel's has no type.
enum IdPart : std::uint8_t { kFunctionPart = 1, kTypePart, kFlagsPart };
std::string part_of(const std::string& id, IdPart part);

// In the place of a result that the kernel did not store.
inline constexpr const char* kUnwritten = "unwritten";

// One result beside the truth. Floating values are C hex-float strings, integers are decimal.
struct Example {
  std::uint64_t index = 0;
  std::vector<std::string> inputs;
  std::vector<std::string> input_bits;
  std::string got;
  std::string expected;                // the truth, rounded to nearest
  std::vector<std::string> permitted;  // lowest and highest; empty if no bound applies
  std::optional<double> ulp;
  bool second_result = false;
  std::size_t lane = 0;
  std::vector<std::vector<std::string>> lanes;  // the inputs of every lane, for a vector
  std::string element;                          // of a whole kernel's output, such as "out[3].x"
  std::vector<std::string> input_names;         // if they are not x, y and z
  std::vector<std::vector<std::string>> lane_bits;  // as `lanes`, in bit patterns
  std::vector<std::string> literals;  // each operand as the source spells it; empty if from memory
  std::string call;                   // with its literals written in
};

struct FailureKind {
  std::string kind;
  std::uint64_t count = 0;
  Example first;
};

// Results that only one reading of the specification forbids.
struct DisputedResults {
  std::string name;
  std::string reading;
  std::uint64_t count = 0;
  Example first;
};

struct TracePoint {
  std::vector<std::string> inputs;
  std::string got;
  std::optional<double> ulp;
  bool fails = false;
  auto operator<=>(const TracePoint&) const = default;
};

using Trace = std::vector<TracePoint>;

struct CaseResult {
  std::string id{};
  Status status = Status::Skip;
  std::string options{};
  std::uint64_t checked = 0;
  std::uint64_t failed = 0;
  std::uint64_t beyond_bound = 0;
  std::uint64_t audited = 0;
  std::optional<double> max_ulp{};
  std::optional<Example> worst{};
  std::vector<FailureKind> kinds{};
  std::string rule{};
  Diagnosis diagnosis{};
  Reason reason_kind = Reason::None;
  std::string reason{};  // in words
  std::string log{};
  std::optional<double> bound_ulp{};  // if one number bounds every input
  std::string trace{};                // its name among the device's traces
  std::optional<Standing> standing{};
  std::string note{};                // from the baseline
  std::optional<bool> repeated{};    // whether an unexpected finding came again
  std::vector<Example> outputs{};    // a few of a checked kernel's, the same ones on each device
  std::string output_fingerprint{};  // of all of a whole kernel's outputs
  std::uint64_t searched = 0;  // inputs that a search tried, which makes `max_ulp` a lower bound
  std::string clang{};         // the version that read a whole kernel
  std::vector<DisputedResults> disputes{};
  std::vector<PlacedSymptom> symptoms{};
  std::vector<std::string> excesses{};  // in words, what makes it worse than its baseline

  // Sets the status that follows from the reason.
  void settle(Reason why, std::string_view particulars = "");
  void add_remark(std::string_view text);

  [[nodiscard]] bool is_redundant() const { return reason_kind == Reason::Redundant; }
  // Whether all that is held against it is disputed. Its status is then `measured`.
  [[nodiscard]] bool is_disputed() const { return !disputes.empty() && !is_finding(status); }
  // What reports call it.
  [[nodiscard]] std::string_view label() const {
    return is_disputed() ? "disputed" : name_of(status);
  }
  // Whether it makes the run's exit status 1.
  [[nodiscard]] bool is_regression() const {
    return standing ? *standing >= Standing::New : is_finding(status);
  }
};

// A case that got no further.
CaseResult ended(Reason why, std::string_view particulars, std::string log = "");

struct DeviceResults {
  DeviceInfo device;
  std::vector<CaseResult> cases{};
  std::vector<std::string> notes{};
  std::map<std::string, Trace> traces{};  // many cases share one
  std::string baseline_driver{};          // the version that its baseline was made with
  std::vector<std::string> quirks{};      // that the run allowed for

  template <class Predicate>
  [[nodiscard]] std::vector<const CaseResult*> cases_where(Predicate holds) const {
    std::vector<const CaseResult*> found;
    for (const CaseResult& result : cases) {
      if (holds(result)) found.push_back(&result);
    }
    return found;
  }
};

// The options besides --device and --case that a case needs in order to run again.
struct RerunSettings {
  std::string suite;
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  std::string range;
  std::string check{};  // for `check`: the words that name the kernel and its arguments
  double search = 0;    // seconds for each case
  std::optional<ToolchainChoice> toolchain{};
};

struct Shard {
  std::size_t index = 0;  // from 1
  std::size_t count = 0;
  std::vector<std::size_t> positions;  // of its cases among all the selected ones
  bool operator==(const Shard&) const = default;
};

inline constexpr std::string_view kUnfinished = "the run is unfinished; --resume continues it";

struct RunResults {
  std::string version;
  std::string started;
  std::string system;
  RerunSettings settings;
  std::string selection;  // a fingerprint of all the selected cases and the user's options
  std::optional<Shard> shard{};
  std::vector<DeviceResults> devices{};
  std::vector<std::string> problems{};  // what kept the run from doing its whole job
  std::optional<KernelProbe> user_kernel{};
  bool is_unfinished = false;

  void mark_unfinished() {
    is_unfinished = true;
    problems.emplace_back(kUnfinished);
  }
};

}  // namespace clgauge
