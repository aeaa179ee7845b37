#include "harness/report/evidence.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "reference/overload.hpp"

namespace clgauge {
namespace {

std::string input_text(const Example& example) {
  std::vector<std::string> arguments;
  arguments.reserve(example.inputs.size());
  for (std::size_t i = 0; i < example.inputs.size(); ++i) {
    arguments.push_back(formatted("{} = {}",
                                  i < example.input_names.size()
                                      ? example.input_names[i]
                                      : std::string(1, static_cast<char>('x' + i)),
                                  with_decimal(example.inputs[i])));
  }
  return join(arguments, ", ");
}

// Whether each lane of its result depends on all the lanes of its operands.
bool mixes_lanes(const CaseResult& result) {
  const Function* const function = find_function(part_of(result.id, kFunctionPart));
  return function != nullptr && function->mixes_lanes;
}

std::string lanes_text(const Example& example) {
  std::vector<std::string> vectors;
  for (std::size_t i = 0; i < std::min(example.inputs.size(), kMaxArity); ++i) {
    std::vector<std::string> values;
    values.reserve(example.lanes.size());
    for (const std::vector<std::string>& lane : example.lanes)
      values.push_back(i < lane.size() ? lane[i] : "");
    vectors.push_back(formatted("{} = ({})", "xyz"[i], join(values, ", ")));
  }
  return formatted("lane {} of {}", example.lane, join(vectors, ", "));
}

void add_example(std::vector<std::pair<std::string, std::string>>& lines,
                 const CaseResult& result) {
  const Example& worst = *result.worst;
  if (!worst.element.empty()) lines.emplace_back("output", worst.element);
  if (!worst.call.empty()) lines.emplace_back("call", worst.call);
  if (!worst.inputs.empty()) lines.emplace_back("input", input_text(worst));
  if (!worst.lanes.empty() &&
      (result.diagnosis.lane || result.diagnosis.cause == Cause::OtherLanes || mixes_lanes(result)))
    lines.emplace_back("vector", lanes_text(worst));
  lines.emplace_back("expected", with_decimal(worst.expected) +
                                     (worst.second_result ? ", as the second result" : ""));
  if (!worst.element.empty() && worst.permitted.size() == 2) {
    lines.emplace_back(
        "permitted", with_decimal(worst.permitted[0]) + " to " + with_decimal(worst.permitted[1]));
  }
  const bool is_far = worst.ulp && *worst.ulp > 0 && worst.got.contains("0x");
  lines.emplace_back("actual", with_decimal(worst.got) +
                                   (is_far ? formatted(", {:.4g} ulp off", *worst.ulp) : ""));
}

std::string first_error_line(const std::string& log) {
  const std::vector<std::string> lines = split(trimmed(log), '\n');
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return lowercase(line).contains("error"); });
  return (error != lines.end() ? *error : lines.back()).substr(0, 200);
}

}  // namespace

std::string in_decimal(const std::string& value) {
  if (!value.contains("0x")) return value;
  const double number = std::strtod(value.c_str(), nullptr);
  const auto narrow = static_cast<float>(number);
  return narrow == number ? decimal_text(narrow) : decimal_text(number);
}

std::string with_decimal(const std::string& value) {
  const std::string decimal = in_decimal(value);
  return decimal == value ? value : formatted("{} ({})", value, decimal);
}

std::string search_text(const CaseResult& result) {
  return formatted("a lower bound: the search tried {}, and others may be worse",
                   counted(result.searched, "input"));
}

std::string standing_prefix(const CaseResult& result) {
  if (!result.standing || result.standing == Standing::AsExpected) return "";
  if (result.standing == Standing::Unchecked) return "no longer checked: ";
  return std::string(kStandingNames.at(static_cast<std::size_t>(*result.standing))) +
         (result.standing == Standing::Fixed ? ": " : " ");
}

std::string rerun_command(const RerunSettings& settings, const DeviceInfo& device,
                          const CaseResult& result) {
  std::string command = formatted("clgauge run --device {} --case {} --samples {}",
                                  shell_word(device.name), shell_word(result.id), settings.samples);
  const std::string flags = part_of(result.id, kFlagsPart);
  if (!settings.check.empty()) {
    command = formatted("clgauge check {} --device {} --flags {}", shell_words(settings.check),
                        shell_word(device.name), shell_word(flags));
  }
  if (flags == "custom") command += " --options " + shell_word(result.options);
  const ToolchainChoice offline = settings.toolchain.value_or(ToolchainChoice{});
  for (const auto& [option, value] : {std::pair("toolchain", offline.name),
                                      {"board", offline.board},
                                      {"images", offline.images}}) {
    if (!value.empty()) command += formatted(" --{} {}", option, shell_word(value));
  }
  if (settings.seed != 0) command += formatted(" --seed {}", settings.seed);
  if (result.searched > 0) command += " --search " + decimal_text(settings.search);
  if (!settings.range.empty()) command += " --range " + shell_word(settings.range);
  return command;
}

std::string example_text(const DisputedResults& disputed) {
  const Example& first = disputed.first;
  std::vector<std::string> places{first.element, first.call,
                                  first.lanes.empty() ? input_text(first) : lanes_text(first)};
  std::erase(places, "");
  return formatted("{}: {}, not {}{}", join(places, " at "), with_decimal(first.got),
                   with_decimal(first.expected),
                   first.second_result ? ", as the second result" : "");
}

std::vector<std::pair<std::string, std::string>> evidence(const CaseResult& result) {
  std::vector<std::pair<std::string, std::string>> lines;
  const bool has_count = result.worst && result.failed > 0;
  lines.emplace_back(
      "case", has_count ? formatted("{}: {} of {} wrong", result.id, with_separators(result.failed),
                                    counted(result.checked,
                                            result.worst->element.empty() ? "input" : "output"))
                        : result.id);
  for (const std::string& excess : result.excesses) lines.emplace_back("worse in", excess);
  if (result.worst && !result.is_disputed()) add_example(lines, result);
  // Each literal is compiled in its own way, so one case often holds several faults.
  for (const auto& [kind, count, first] : result.kinds) {
    if (result.worst && first.call != result.worst->call)
      lines.emplace_back("also", formatted("{} at {}: {}, not {}", first.call,
                                           join(first.inputs, ", "), first.got, first.expected));
  }
  if (result.searched > 0) lines.emplace_back("search", search_text(result));
  if (!result.rule.empty()) lines.emplace_back("rule", result.rule);
  if ((result.worst || !is_finding(result.status)) && !result.reason.empty())
    lines.emplace_back("reason", result.reason);
  if (result.status == Status::Timeout)
    lines.emplace_back("rule", "none; the specification sets no time limit");
  for (const DisputedResults& disputed : result.disputes) {
    lines.emplace_back("disputed", formatted("{}, by the reading that {}",
                                             counted(disputed.count, "result"), disputed.reading));
    lines.emplace_back("such as", example_text(disputed));
  }
  if (result.repeated == false) lines.emplace_back("flaky", "it did not repeat in a second run");
  if (!result.note.empty()) lines.emplace_back("note", result.note);
  if (!trimmed(result.log).empty()) lines.emplace_back("log", first_error_line(result.log));
  return lines;
}

}  // namespace clgauge
