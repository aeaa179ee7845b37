#include "harness/plan/flag_sets.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"

namespace clgauge {
namespace {

struct FlagSet {
  std::string_view name;
  std::string_view option;
};

constexpr std::string_view kNoStd = "no-std";

constexpr auto kFlagSets = std::to_array<FlagSet>({
    {"default", ""},
    {"fast-relaxed", "-cl-fast-relaxed-math"},
    {"unsafe-math", "-cl-unsafe-math-optimizations"},
    {"finite-math", "-cl-finite-math-only"},
    {"mad-enable", "-cl-mad-enable"},
    {"no-signed-zeros", "-cl-no-signed-zeros"},
    {"denorms-zero", "-cl-denorms-are-zero"},
    {"correctly-rounded", kCorrectlyRoundedOption},
    {"single-constant", "-cl-single-precision-constant"},
    {"opt-disable", "-cl-opt-disable"},
    {"fpc", "--fpc"},
    {"fp-relaxed", "--fp-relaxed"},
    {kNoStd, ""},
});

bool is_short_correctly_rounded(std::string_view word) {
  return word.contains("correctly-rounded") && word != kCorrectlyRoundedOption;
}

std::string advice_on(const std::string& part) {
  if (is_short_correctly_rounded(part)) {
    return formatted("the flag set is 'correctly-rounded', for {}", kCorrectlyRoundedOption);
  }
  std::vector<std::string> known;
  for (const FlagSet& set : kFlagSets) {
    if (!part.empty() && set.option.ends_with(part))
      return formatted("did you mean '{}'?", set.name);
    known.emplace_back(set.name);
  }
  return part.starts_with('-') ? "raw build options go in --options" : suggestion(part, known);
}

}  // namespace

std::string parse_flag_set(std::string_view name) {
  const std::vector<std::string> parts = split(lowercase(name), '+');
  if (parts.size() == 1 && parts.front() == kCustomFlags) return parts.front();
  for (const std::string& part : parts) {
    if (std::ranges::find(kFlagSets, part, &FlagSet::name) == kFlagSets.end()) {
      throw UsageError(formatted("unknown flag set '{}'; {}", part, advice_on(part)));
    }
  }
  return join(parts, "+");
}

void check_custom_options(std::string_view options) {
  for (const std::string& word : BuildOptions::parse(options).unknown) {
    if (word.starts_with("-cl-") && is_short_correctly_rounded(word)) {
      throw UsageError(
          formatted("there is no option {}; its full name is {}", word, kCorrectlyRoundedOption));
    }
  }
}

std::string build_options(std::string_view flag_set, Version language) {
  const std::vector<std::string> parts = split(flag_set, '+');
  std::vector<std::string> words;
  for (const FlagSet& set : kFlagSets) {
    if (!set.option.empty() && std::ranges::contains(parts, set.name))
      words.emplace_back(set.option);
  }
  // -cl-std came with OpenCL 1.1.
  if (!std::ranges::contains(parts, kNoStd) && language > 10) {
    words.push_back("-cl-std=CL" + version_text(language));
  }
  return join(words, " ");
}

}  // namespace clgauge
