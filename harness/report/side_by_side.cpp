#include "harness/report/side_by_side.hpp"

#include <algorithm>
#include <set>

#include "harness/base/text.hpp"
#include "harness/report/evidence.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kShownOutputs = 6;

struct Column {
  const DeviceInfo* device;
  const CaseResult* result;

  [[nodiscard]] const Example* find(const std::string& element) const {
    if (result->worst && result->worst->element == element) return &*result->worst;
    const auto found = std::ranges::find(result->outputs, element, &Example::element);
    return found == result->outputs.end() ? nullptr : &*found;
  }
};

bool is_outside(const Example& example) {
  if (example.got == kUnwritten || example.permitted.size() != 2) return example.got == kUnwritten;
  const double got = parse_real(example.got);
  const double low = parse_real(example.permitted[0]);
  const double high = parse_real(example.permitted[1]);
  if (std::isnan(got)) return std::isfinite(low) && std::isfinite(high);
  return !(low <= got && got <= high);
}

// The worst of each finding, then those on which the devices differ, then the first ones.
std::vector<const Example*> examples_to_show(const std::vector<Column>& columns) {
  std::vector<const Example*> shown;
  const auto add = [&](const Example& example) {
    if (shown.size() < kShownOutputs &&
        !std::ranges::contains(shown, example.element, &Example::element))
      shown.push_back(&example);
  };
  for (const Column& column : columns) {
    if (column.result->worst &&
        (is_finding(column.result->status) || !is_checked(column.result->status)))
      add(*column.result->worst);
  }
  for (const bool only_differing : {true, false}) {
    for (const Example& example : columns.front().result->outputs) {
      const auto differs = [&](const Column& other) {
        return other.find(example.element) != nullptr &&
               other.find(example.element)->got != example.got;
      };
      if (!only_differing || std::ranges::any_of(columns, differs)) add(example);
    }
  }
  return shown;
}

void print_output(std::ostream& out, const Example& first, const std::vector<Column>& columns) {
  std::string inputs;
  for (std::size_t i = 0; i < std::min(first.inputs.size(), first.input_names.size()); ++i)
    inputs += formatted("{} {} = {}", i == 0 ? " for" : ",", first.input_names[i],
                        in_decimal(first.inputs[i]));
  out << printable(
             formatted("  {}{}: true value {}", first.element, inputs, in_decimal(first.expected)))
      << '\n';
  for (const Column& column : columns) {
    const Example* const example = column.find(first.element);
    if (example == nullptr || example->permitted.size() != 2) continue;
    const std::string range =
        example->permitted[0] == example->permitted[1]
            ? "only " + in_decimal(example->permitted[0])
            : in_decimal(example->permitted[0]) + " to " + in_decimal(example->permitted[1]);
    out << formatted("    device {}: {:<16} permitted: {}{}\n", column.device->index,
                     in_decimal(example->got), range, is_outside(*example) ? "  <- outside" : "");
  }
}

std::string devices_where(const std::vector<Column>& columns, Status status) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (column.result->status == status)
      names.push_back(formatted("device {} ({})", column.device->index, column.device->name));
  }
  return join(names, " and ");
}

std::string agreement(const std::vector<Column>& columns) {
  std::set<std::string> fingerprints;
  for (const Column& column : columns) fingerprints.insert(column.result->output_fingerprint);
  const bool disagree = fingerprints.size() > 1;
  std::string opening = disagree ? "The devices disagree" : "The devices agree";
  if (columns.size() == 1) opening = "One device ran it";
  if (const std::string wrong = devices_where(columns, Status::Fail); !wrong.empty())
    return formatted("{}, and {} not legal: rounding cannot explain the results of {}.", opening,
                     disagree ? "that is" : "a result is", wrong);
  if (const std::string odd = devices_where(columns, Status::Suspect); !odd.empty())
    return formatted(
        "{}. No bound applies, but rounding cannot explain the results of {}: a likely driver bug.",
        opening, odd);
  for (const Column& column : columns) {
    if (column.result->status == Status::Inconclusive)
      return formatted("{}. Whether the results of device {} are legal cannot be told: {}.",
                       opening, column.device->index, column.result->reason);
  }
  if (std::ranges::any_of(columns, &CaseResult::is_disputed, &Column::result))
    return opening +
           ". Whether some results are legal depends on a disputed reading of the specification.";
  if (!devices_where(columns, Status::Measured).empty())
    return opening +
           ". No bound applies to some results, so they were only checked for gross errors.";
  // A pass has a reason only if something was left out, or is in doubt.
  for (const Column& column : columns) {
    if (!column.result->reason.empty())
      return formatted("{}. On device {}, {} held to a bound and legal ({}).", opening,
                       column.device->index,
                       counted(column.result->checked, "output") +
                           (column.result->checked == 1 ? " was" : " were"),
                       column.result->reason);
  }
  return opening + (disagree ? ", and that is legal: every result is permitted."
                             : ", and every result is legal.");
}

}  // namespace

void print_side_by_side(std::ostream& out, const RunResults& run) {
  std::vector<std::string> ids;
  std::map<std::string, std::vector<Column>> by_id;
  for (const DeviceResults& results : run.devices) {
    for (const CaseResult& result : results.cases) {
      if (result.outputs.empty()) continue;
      if (!by_id.contains(result.id)) ids.push_back(result.id);
      by_id[result.id].push_back({&results.device, &result});
    }
  }
  for (const std::string& id : ids) {
    out << printable(id) << '\n';
    for (const Example* example : examples_to_show(by_id[id]))
      print_output(out, *example, by_id[id]);
    out << "  " << printable(agreement(by_id[id])) << "\n\n";
  }
}

}  // namespace clgauge
