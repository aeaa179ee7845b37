// A suite file: which cases to run, and with how many samples.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace clgauge {

inline constexpr std::uint64_t kMostSamples = std::uint64_t{1} << 40U;

// Stands for every combination of its lists.
struct Matrix {
  std::vector<const Function*> functions;
  std::vector<const Format*> types;
  std::vector<std::size_t> widths;
  std::vector<std::string> flags;
  std::vector<std::string> kernels{};        // these combine with the flags alone
  std::vector<std::string_view> families{};  // if any, only functions and types of these count
  std::vector<CaseKind> kinds{};
};

template <class Value>
std::vector<Value> joined(const std::vector<std::vector<Value>>& lists) {
  std::vector<Value> all;
  for (const std::vector<Value>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

struct Suite {
  std::uint64_t samples;
  std::vector<Matrix> matrices;
};

// Throws UsageError if a selection or a baseline cannot hold so many.
void check_case_count(std::size_t cases);

// A shipped suite's name, or a file's path. Throws UsageError.
Suite load_suite(const std::string& name_or_path);
// `origin` names the text in error messages.
Suite parse_suite(std::string_view text, const std::string& origin);

}  // namespace clgauge
