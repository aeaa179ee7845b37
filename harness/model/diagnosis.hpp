// What explains a case's results. Logic reads the fields; `text` is for people.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

enum class Cause : std::uint8_t {
  Unknown,
  NeverWritten,
  ZeroSign,
  Flushed,
  Subnormals,
  SecondResult,
  InputRange,
  WrongSign,
  FloatPrecision,
  SwappedArguments,
  RepeatedArgument,
  OtherFormula,
  Shortcut,  // a native_ function in the place of another, which is honest where no bound applies
  NotRepeated,
  OtherLanes,
  StrayStore,
  Behaviour,  // no fault: a probe shows what the compiler does
  Stopped,    // a build or a launch failed
  Recorded,   // only its words were stored
};

// How the calls of a literal case that stopped fare, each in a kernel of its own.
enum class Apart : std::uint8_t { Untried, OneIsWrong, AllWork };

inline constexpr auto kApartNames =
    std::to_array<std::string_view>({"untried", "one-is-wrong", "all-work"});

std::vector<std::string_view> cause_names();

struct Diagnosis {
  Cause cause = Cause::Unknown;
  std::string subject{};  // the formula, range or behaviour that the cause is about
  std::string place{};    // in a kernel's source
  bool has_exceptions = false;
  std::optional<std::size_t> lane{};  // the only one that is wrong
  bool only_literals = false;
  std::string company{};       // the calls that must share its kernel
  bool only_solitary = false;  // in work-groups of one
  Apart apart = Apart::Untried;
  std::vector<std::string> marked_outputs{};  // those that show a behaviour
  std::string recorded{};                     // if it is set, these are the words

  explicit operator bool() const { return cause != Cause::Unknown; }
  bool operator==(const Diagnosis&) const = default;
  [[nodiscard]] bool empty() const { return *this == Diagnosis{}; }
  [[nodiscard]] std::string text() const;
};

}  // namespace clgauge
