#include "harness/repro/reproducer.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "harness/base/embedded.hpp"
#include "harness/device/quirks.hpp"
#include "reference/evaluator/integer_arithmetic.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostRuns = 8;

// Octal escapes end after three digits, and a ? could start a trigraph.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') {
      literal += i + 1 == text.size() ? "\\n" : "\\n\"\n    \"";
    } else if (c == '"' || c == '\\' || (c == '?' && i > 0 && text[i - 1] == '?')) {
      literal += {'\\', c};
    } else {
      literal += c >= ' ' && c <= '~' ? std::string(1, c)
                                      : formatted("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + '"';
}

std::string argument_tables(const Candidate& candidate) {
  const TestProgram& program = candidate.program;
  constexpr std::array kPassings{"BY_VALUE", "GLOBAL", "CONSTANT", "LOCAL"};
  std::string arrays;
  std::string rows;
  for (std::size_t i = 0; i < program.launch.arguments.size(); ++i) {
    const auto& [size, bytes, space, is_input_only, view, image] = program.launch.arguments[i];
    rows += formatted("    {{{}, {}, {}, {}}},\n", c_string(candidate.argument_names[i]),
                      kPassings.at(static_cast<std::size_t>(space)), size,
                      bytes.empty() ? "NULL" : formatted("bytes_{}", i));
    if (bytes.empty()) continue;
    arrays += formatted("static const unsigned char bytes_{}[] = {{", i);
    for (std::size_t at = 0; at < size; ++at)
      arrays +=
          formatted("{}0x{:02x},", at % 16 == 0 ? "\n    " : " ", std::to_integer<int>(bytes[at]));
    arrays += "};\n";
  }
  return formatted("{}static const struct argument arguments[] = {{\n{}    {{0}}}};\n", arrays,
                   rows);
}

std::string check_row(const Check& check) {
  const evaluator::Scalar type = check.output.type;
  const auto bits = [&](Real number) {
    return formatted("{:#x}ULL",
                     type.floating
                         ? type.format().encode(number)
                         : static_cast<Bits>(static_cast<evaluator::Wide>(number)) & type.mask());
  };
  std::vector<std::string> runs;
  for (const Interval& run : permitted_runs(check.output))
    runs.push_back(formatted("{{{}, {}}}", bits(run.low), bits(run.high)));
  const char kind = type.floating ? 'f' : "ui"[type.is_signed];
  return formatted("    {{{}, {}, {}, '{}', {}, {}, {}, {{{}}}}},\n", c_string(check.label),
                   evaluator::object_at(check.output.address) - 1,
                   evaluator::offset_at(check.output.address), kind, type.bytes(),
                   bits(check.output.real.value_or(check.output.bounds().low)), runs.size(),
                   join(runs, ", "));
}

}  // namespace

std::vector<Interval> permitted_runs(const evaluator::Output& output) {
  std::vector<Interval> runs;
  bool nan = false;
  for (const evaluator::Value& choice : output.choices) {
    const Interval run =
        evaluator::Output{output.address, output.type, output.item, {choice}}.bounds();
    nan |= output.type.floating && choice.floats(output.type).nan;
    if (!std::isnan(run.low)) runs.push_back(run);
  }
  if (runs.size() >= kMostRuns) runs = {output.bounds()};
  if (nan) runs.push_back({kNan, kNan});
  return runs;
}

std::string reproducer_source(const DeviceInfo& device, const Candidate& candidate,
                              const TrialOutcome& outcome, const Timeouts& timeouts,
                              std::optional<ImageKind> offline) {
  constexpr std::array kSymptoms{"",        "WRONG_VALUE", "BUILD_FAILS", "BUILDS", "LAUNCH_FAILS",
                                 "CRASHES", "HANGS"};
  const TestProgram& program = candidate.program;
  const Launch& launch = program.launch;
  const bool hangs_in_launch = outcome.trial.ending == Trial::Ending::LaunchHung;
  const char* const origin = offline == ImageKind::Spirv ? "SPIRV" : "BINARY";
  std::string data = formatted(
      "static const enum symptom symptom = {};\nstatic const enum origin origin = {};\nstatic "
      "const unsigned seconds_allowed = {:.0f}, seconds_once_compiled = {:.0f};\n",
      kSymptoms.at(static_cast<std::size_t>(outcome.symptom)), offline ? origin : "SOURCE",
      std::ceil((hangs_in_launch ? timeouts.launch : timeouts.build).count()),
      hangs_in_launch ? std::ceil(patience_with_hangs(timeouts).count() / kPoisons.size()) : 0);
  for (const auto& [name, text] :
       {std::pair("device_name", device.name),
        {"platform_name", device.platform},
        {"options", program.options},
        {"load_options", offline ? options_at_load(*offline, program.options) : program.options},
        {"kernel_name", program.kernel}})
    data += formatted("static const char {}[] = {};\n", name, c_string(text));
  data += formatted("static const char source[] =\n    {};\n", c_string(program.source));
  data += formatted("static const size_t global_size[] = {{{}}}, local_size[] = {{{}}};\n",
                    join(std::span(launch.global).first(launch.dimensions), ", "),
                    join(std::span(launch.local).first(launch.dimensions), ", "));
  data += argument_tables(candidate) + "static const char *const inputs[] = {\n";
  for (const std::string& input : candidate.inputs) data += "    " + c_string(input) + ",\n";
  data += "    NULL};\nstatic const struct check checks[] = {\n";
  for (const Check& check : outcome.examination.wrong) data += check_row(check);
  data += "    {0}};\n";

  std::string caches;
  for (const auto& [name, value] : kCacheSwitches)
    caches += formatted("  setenv(\"{}\", \"{}\", 1);\n", name, value);
  // It is C99, so that a vendor can build it with any compiler.
  std::string source(embedded_file("harness/repro/repro.c.in"));
  boost::replace_first(source, "$CACHES", caches);
  boost::replace_first(source, "$LOAD",
                       offline == ImageKind::Spirv
                           ? "clCreateProgramWithIL(context, image, size, &status)"
                           : "clCreateProgramWithBinary(context, 1, &device, &size, (const "
                             "unsigned char **)&image, NULL, &status)");
  // Last, since it holds other people's text.
  return boost::replace_first_copy(source, "$DATA", data);
}

}  // namespace clgauge
