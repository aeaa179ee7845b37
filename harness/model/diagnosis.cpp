#include "harness/model/diagnosis.hpp"

#include <array>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

struct CauseRow {
  std::string_view name;
  std::string_view words;  // {} stands for the subject
};

// Indexed by Cause.
constexpr auto kCauses = std::to_array<CauseRow>({
    {"unknown", ""},
    {"never-written", "results were never written"},
    {"zero-sign", "only the sign of zero is wrong"},
    {"flushed", "subnormals are flushed to zero"},
    {"subnormals", "fails only with subnormal arguments or results"},
    {"second-result", "only the second result is wrong"},
    {"input-range", "fails only where {}"},
    {"wrong-sign", "results have the wrong sign"},
    {"float-precision", "results have float precision, not double"},
    {"swapped-arguments", "results match {}: the arguments are swapped"},
    {"repeated-argument", "results match {}: an argument is repeated"},
    {"other-formula", "results match {}"},
    {"shortcut", "results match {}"},
    {"not-repeated", "the failures do not repeat in a second, smaller launch"},
    {"other-lanes", "results depend on the other lanes"},
    {"stray-store", "an element that the kernel does not write has changed"},
    {"behaviour", "the compiler {}"},
    {"stopped", "{}"},
    {"recorded", "{}"},
});
static_assert(kCauses.size() == static_cast<std::size_t>(Cause::Recorded) + 1);

}  // namespace

std::vector<std::string_view> cause_names() {
  std::vector<std::string_view> names;
  names.reserve(kCauses.size());
  for (const CauseRow& row : kCauses) names.push_back(row.name);
  return names;
}

std::string Diagnosis::text() const {
  if (!recorded.empty()) return recorded;
  std::string words =
      vformatted(kCauses.at(static_cast<std::size_t>(cause)).words, std::make_format_args(subject));
  if (!place.empty()) words += " (" + place + ")";
  if (has_exceptions) words += ", with some exceptions";
  if (lane) words += formatted("{}only lane {} is wrong", words.empty() ? "" : "; ", *lane);
  if (words.empty() && (only_literals || !company.empty())) words = "results are wrong";
  if (only_literals) words.insert(0, "for literals only, ");
  if (!company.empty()) words += "; only in one kernel with " + company;
  if (only_solitary)
    words +=
        (words.empty() ? "results are wrong " : "; ") + std::string("only in work-groups of one");
  if (apart == Apart::OneIsWrong) words += "; apart from the others, one call gives a wrong result";
  if (apart == Apart::AllWork) words += "; each of its calls works apart from the others";
  return words;
}

}  // namespace clgauge
