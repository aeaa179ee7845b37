// A whole kernel with all that is needed to run and judge it, on any machine.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

// What Clang made of a source.
struct Translation {
  std::string code;        // LLVM IR; empty if the source does not compile
  std::string errors;      // and then, why
  std::string warnings{};  // of what is undefined, or left to each compiler
};

// Some macros of a compiler, by name. Each is one of these two, or else an integer as it is
// spelled.
using MacroStates = std::map<std::string, std::string>;
inline constexpr std::string_view kUndefinedMacro = "undefined";
inline constexpr std::string_view kDefinedMacro = "defined";

struct KernelProbe {
  std::string name;    // as in case ids
  std::string source;  // needs no other file and no -D
  std::string kernel{};
  std::vector<std::size_t> global{};
  std::vector<std::size_t> local{};            // empty to let clgauge choose
  std::vector<std::string> arguments{};        // such as "x[256]=uniform(-1,1)"
  std::map<std::string, std::string> files{};  // what each file(PATH) holds, in hexadecimal
  std::uint64_t judged_items = 0;              // 0 for as many as the budget allows
  // Work-item i of an expression gets the i-th combination of its variables' values.
  bool is_expression = false;
  std::map<std::string, Translation> translations{};  // by the name of the dialect
  // Those that the source depends on, by a device's index, a space and the build options.
  std::map<std::string, MacroStates> device_macros{};
  std::string unasked_flags{};  // a flag set that is tried only to give advice
};

inline constexpr std::uint64_t kMostWorkItems = std::uint64_t{1} << 30U;

// Of a launch or a work-group. Throws UsageError, in which `what` names it.
void check_extent(const std::vector<std::size_t>& extent, const std::string& what);

}  // namespace clgauge
