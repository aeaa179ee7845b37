#include "harness/repro/vendor_report.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/kernel_example.hpp"
#include "harness/report/evidence.hpp"
#include "harness/repro/reproducer.hpp"

namespace clgauge {
namespace {

// Markdown shows it as it is.
std::string plain(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*<>[]|&@#~$!").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// The fence is longer than any run of backquotes inside.
std::string fenced(const std::string& text, const char* language = "text") {
  std::string fence = "```";
  while (text.contains(fence)) fence += '`';
  std::string lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines += printable(std::string_view(text).substr(start, end - start)) + '\n';
    start = end + 1;
  }
  return formatted("{0}{1}\n{2}{0}\n", fence, language, lines);
}

std::string table(const char* heading, const std::vector<Variation>& rows) {
  std::string text = formatted("| {} | Result |\n|---|---|\n", heading);
  for (const Variation& row : rows)
    text += formatted("| {} | {} |\n", plain(row.change), plain(row.outcome));
  return text;
}

bool is_violation(const BugReport& report) { return report.outcome.examination.binds; }

std::string headline(const BugReport& report) {
  if (report.outcome.symptom == FailureMode::Builds)
    return std::string(kCorrectlyRoundedOption) + " is accepted without the capability";
  std::string what = report.outcome.symptom == FailureMode::WrongValue ? report.diagnosis
                                                                       : report.outcome.trial.what;
  if (what.empty())
    what = is_violation(report) ? "a result is outside what the specification permits"
                                : "a result is plainly wrong";
  return formatted("{}{}: {}", is_violation(report) ? "" : "likely bug in ",
                   part_of(report.finding.id, kFunctionPart), what);
}

std::string rule_text(const BugReport& report) {
  const FailureMode symptom = report.outcome.symptom;
  if (symptom == FailureMode::Builds) return "**Rule:** " + plain(report.finding.rule) + ".";
  if (symptom == FailureMode::BuildFails)
    return "**Rule:** a valid program builds (OpenCL API 5.8.4).";
  if (symptom == FailureMode::Hangs)
    return "The specification sets no time limit, so this breaks no rule. The driver may hang, or "
           "be only very slow.";
  if (symptom != FailureMode::WrongValue)
    return "**Rule:** a valid program builds, and its kernel runs to completion (OpenCL API 5.8.4, "
           "3.2.2).";
  if (is_violation(report)) return "**Rule:** " + plain(report.outcome.examination.rule) + ".";
  return "The specification sets no bound here. But this is far more than a loss of accuracy, so "
         "it is likely a bug.";
}

std::string values_text(const BugReport& report) {
  std::string text;
  for (const std::string& input : report.candidate.inputs)
    text += formatted("input      {}\n", input);
  if (report.outcome.examination.wrong.empty())
    return fenced(text + formatted("expected   {}\nactual     {}\n",
                                   report.outcome.symptom == FailureMode::Builds
                                       ? "the build fails"
                                       : "the kernel builds and runs",
                                   report.outcome.text()));
  const auto& [label, output, lane] = report.outcome.examination.wrong.front();
  const auto number = [type = output.type](Real value) {
    return with_decimal(number_text(type, value));
  };
  std::vector<std::string> runs;
  for (const Interval& run : permitted_runs(output))
    runs.push_back(number(run.low) == number(run.high)
                       ? number(run.low)
                       : number(run.low) + " to " + number(run.high));
  return fenced(text + formatted("output     {}\nexpected   {}\n{:11}{}\nactual     {}\n", label,
                                 number(output.real.value_or(output.bounds().low)),
                                 is_violation(report) ? "permitted" : "plausible",
                                 join(runs, ", or "),
                                 boost::replace_first_copy(report.outcome.text(), "wrong: ", "")));
}

std::string extent_text(const BugReport& report) {
  const CaseResult& finding = report.finding;
  std::string text = formatted("It came in {} of {} tries.", report.repeats, report.tries);
  if (finding.failed > 0 && finding.worst)
    text += formatted(" In the test that found it, {} of {} were wrong.",
                      with_separators(finding.failed), counted(finding.checked, "result"));
  text += report.last_good_driver.empty()
              ? " No earlier good version is known."
              : " The last version known to be good is " + plain(report.last_good_driver) + ".";
  text += "\n\n" + table("Change", report.variations) + '\n';
  text += report.other_devices.empty() ? "No other driver was installed to compare with.\n"
                                       : table("Other installed driver", report.other_devices);
  if (finding.kinds.size() < 2) return text;
  std::vector<Variation> kinds;
  kinds.reserve(finding.kinds.size());
  for (const FailureKind& kind : finding.kinds) {
    kinds.push_back({formatted("{} ({})", kind.kind, counted(kind.count, "result")),
                     formatted("{} gives {}, not {}", join(kind.first.inputs, ", "), kind.first.got,
                               kind.first.expected)});
  }
  return text +
         "\nThat test shows several kinds of failure, and this report is about the worst:\n\n" +
         table("Kind", kinds);
}

}  // namespace

std::string vendor_report(const BugReport& report, const std::string& environment,
                          const std::string& confirmation, const std::string& output) {
  const TestProgram& program = report.candidate.program;
  const auto sizes = [&](const Size3& extent) {
    return join(std::span(extent).first(program.launch.dimensions), " x ");
  };
  std::string text =
      formatted("# {} ({}, driver {})\n\n## What goes wrong\n\n", plain(headline(report)),
                plain(report.device.platform), plain(report.device.driver));
  text += fenced(program.source, "c");
  text += formatted(
      "\nBuilt with {}, and launched with a global size of {} and a local size of {}:\n\n",
      program.options.empty() ? "no options" : plain(program.options), sizes(program.launch.global),
      sizes(program.launch.local));
  text += values_text(report) + '\n' + rule_text(report) + "\n\n";
  if (!report.diagnosis.empty()) text += "**Diagnosis:** " + plain(report.diagnosis) + ".\n\n";
  text +=
      "Expected values come from MPFR. The kernel stays within its buffers, reads nothing "
      "unwritten and has no data race. " +
      plain(report.remark);
  text = trimmed(text) + "\n\n## How to reproduce it\n\n" +
         fenced("cc -std=c99 repro.c -o repro -lOpenCL -lm && ./repro", "sh");
  text +=
      "\nIt exits with 1 while the fault is there, 0 once it is fixed and 125 if it cannot run, so "
      "it serves `git bisect run`. An argument names another device. ";
  if (report.toolchain)
    text += "It loads program.bin, which the toolchain " + plain(report.toolchain->name) +
            " made of kernel.cl. ";
  if (!report.toolchain && !report.outcome.trial.binary.empty())
    text += "program.bin is what the driver built, and build.log is its log. ";
  text += plain(confirmation) + "\n\n";
  if (!output.empty()) text += fenced(output.substr(0, 4000)) + '\n';
  text +=
      "## When it happens\n\n" + extent_text(report) + "\n## Environment\n\n" + fenced(environment);
  return text +
         formatted("\nFound by clgauge " CLGAUGE_VERSION " in {}.\n", plain(report.finding.id));
}

}  // namespace clgauge
