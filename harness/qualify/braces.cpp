#include "harness/qualify/braces.hpp"

#include <map>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/model/results.hpp"

namespace clgauge {
namespace {

// Joins the patterns that differ only in their part number `part`.
std::vector<std::string> fold_part(const std::vector<std::string>& patterns, std::size_t part) {
  std::map<std::vector<std::string>, std::vector<std::string>> alternatives;
  for (const std::string& pattern : patterns) {
    std::vector<std::string> parts = split(pattern, '/');
    std::string varying = part < parts.size() ? std::exchange(parts[part], "") : "";
    alternatives[parts].push_back(std::move(varying));
  }
  std::vector<std::string> folded;
  for (const auto& [common, values] : alternatives) {
    std::vector<std::string> parts = common;
    if (part < parts.size())
      parts[part] = values.size() == 1 ? values.front() : formatted("{{{}}}", join(values, ","));
    folded.push_back(join(parts, "/"));
  }
  return folded;
}

}  // namespace

std::vector<std::string> expand_braces(const std::string& pattern) {
  constexpr std::size_t kMostIds = 1000000;
  constexpr std::size_t kLongestId = 256;
  constexpr std::size_t kMostLists = 16;
  std::size_t lists = 0;
  std::vector<std::string> ids{""};
  for (std::size_t start = 0; start < pattern.size();) {
    const bool is_list = pattern[start] == '{';
    const std::size_t end =
        std::min(pattern.find_first_of("{}", start + (is_list ? 1 : 0)), pattern.size());
    if (is_list != (pattern[end] == '}')) throw UsageError("its braces do not pair");
    if (is_list && ++lists > kMostLists) throw UsageError("it has more than 16 lists in braces");
    const std::string piece = pattern.substr(start, end - start);
    const std::vector<std::string> choices =
        is_list ? split(piece.substr(1), ',') : std::vector{piece};
    if (ids.size() * choices.size() > kMostIds)
      throw UsageError("it stands for more than a million cases");
    std::vector<std::string> longer;
    for (const std::string& head : ids) {
      for (const std::string& choice : choices) {
        if (longer.emplace_back(head + choice).size() > kLongestId)
          throw UsageError("it is too long to be a case id");
      }
    }
    ids = std::move(longer);
    start = end + (is_list ? 1 : 0);
  }
  return ids;
}

std::vector<std::string> fold_into_braces(const std::vector<std::string>& ids,
                                          bool across_functions) {
  const std::vector<std::string> per_function = fold_part(fold_part(ids, kFlagsPart), kTypePart);
  return across_functions ? fold_part(per_function, kFunctionPart) : per_function;
}

}  // namespace clgauge
