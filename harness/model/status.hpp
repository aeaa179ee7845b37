// What came of a case, and why.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clgauge {

enum class Status : std::uint8_t {
  Pass,
  Fail,
  Suspect,
  Measured,
  Inconclusive,
  Invalid,
  Skip,
  Error,
  Crash,
  Timeout
};

inline constexpr auto kStatusNames =
    std::to_array<std::string_view>({"pass", "fail", "suspect", "measured", "inconclusive",
                                     "invalid", "skip", "error", "crash", "timeout"});

inline std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}
inline bool is_checked(Status status) {
  return status != Status::Skip && status != Status::Inconclusive;
}
inline bool is_finding(Status status) {
  return is_checked(status) && status != Status::Pass && status != Status::Measured;
}

// Why a case has its status, where that is not simply a rule kept or broken.
enum class Reason : std::uint8_t {
  None,
  Lacking,  // the device, the language or the toolchain lacks something
  OptionsRefused,
  Redundant,  // another case says all that it could, so no check is lost
  Baseline,
  Uncovered,
  Advice,
  KernelAtFault,
  Undecided,
  OptionAccepted,
  NothingBuilds,
  BuildFails,
  DriverError,
  Crash,
  Timeout,
  NoBound,
  Disputed,
  PlainlyWrong,
  Misread,
};

struct ReasonRow {
  std::string_view name;
  Status status;
  std::string_view words{};  // before the particulars
};

// Indexed by Reason.
inline constexpr auto kReasons = std::to_array<ReasonRow>({
    {"none", Status::Pass},
    {"lacking", Status::Skip},
    {"options-refused", Status::Skip, "the compiler refused the options; "},
    {"redundant", Status::Skip},
    {"baseline", Status::Skip, "the baseline says to skip it"},
    {"uncovered", Status::Skip, "under these options no rule covers any of the inputs"},
    {"advice", Status::Skip, "do not build this with "},
    {"kernel-at-fault", Status::Invalid},
    {"undecided", Status::Inconclusive},
    {"option-accepted", Status::Fail},
    {"nothing-builds", Status::Error, "no program builds with these options: "},
    {"build-fails", Status::Error, "a valid kernel does not build: "},
    {"driver-error", Status::Error},
    {"crash", Status::Crash},
    {"timeout", Status::Timeout},
    {"no-bound", Status::Measured},
    {"disputed", Status::Measured,
     "only a disputed reading of the specification forbids some results"},
    {"plainly-wrong", Status::Suspect},
    {"misread", Status::Suspect},
});
static_assert(kReasons.size() == static_cast<std::size_t>(Reason::Misread) + 1);

}  // namespace clgauge
