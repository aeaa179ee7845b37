#include "harness/translate/clang.hpp"

#include <expected>
#include <regex>
#include <sstream>

#include "harness/system/files.hpp"
#include "harness/system/tool.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

constexpr int kOldestClang = 15;
constexpr int kNewestClang = 22;
constexpr std::chrono::seconds kLongestRun{60};
constexpr std::size_t kLargestOutput = std::size_t{256} << 20U;
constexpr std::size_t kLongestMessages = 8192;

struct Clang {
  std::string program;
  int major_version;
};

// The error says what is wrong with the program.
std::expected<Clang, std::string> examine(const std::string& program) {
  const std::optional<ToolRun> run = run_tool({program, "-dumpversion"}, "/", kLongestRun);
  if (!run) return std::unexpected("is not installed");
  int major_version = 0;
  if (run->status != 0 || !(std::istringstream(run->output) >> major_version))
    return std::unexpected("does not tell its version");
  if (major_version < kOldestClang || major_version > kNewestClang)
    return std::unexpected(formatted("is version {}", major_version));
  return Clang{program, major_version};
}

std::expected<Clang, std::string> find_clang() {
  if (const char* const chosen = std::getenv("CLGAUGE_CLANG")) {
    // It will be run in another folder.
    const bool is_path = std::string_view(chosen).contains('/');
    return examine(is_path ? std::filesystem::absolute(chosen).string() : chosen)
        .transform_error([&](const std::string& problem) {
          return formatted("{}, which CLGAUGE_CLANG names, {}", chosen, problem);
        });
  }
  std::optional<std::expected<Clang, std::string>> plain;
  for (int version = kNewestClang; version >= kOldestClang; --version) {
    if (auto numbered = examine(formatted("clang-{}", version))) return numbered;
    if (!plain) plain = examine("clang");
    if (*plain && (*plain)->major_version == version) return *plain;
  }
  return std::unexpected("none is installed");
}

const Clang& installed_clang() {
  static const std::expected<Clang, std::string> found = find_clang();
  if (!found) {
    throw NoClang(
        formatted("reading a kernel takes a Clang from {} to {}, and {}; install clang-{}, or run "
                  "`clgauge translate` on a machine that has it",
                  kOldestClang, kNewestClang, found.error(), kNewestClang));
  }
  return *found;
}

// Lines that the evaluator does not read, and one of which names this machine's folders.
std::string essentials_of(const std::string& ir) {
  static const std::regex file(R"re(filename: "([^"]*/)?([^"/]*)".*)re");
  std::string kept;
  std::istringstream lines(ir);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with("declare ") || line.starts_with("attributes ") ||
        line.starts_with(';'))
      continue;
    kept +=
        (!line.contains("= !DIFile(") ? line
                                      : std::regex_replace(line, file, R"re(filename: "$2"))re")) +
        '\n';
  }
  return kept;
}

}  // namespace

ClangRun invoke_clang(const std::string& source, const std::vector<std::string>& words) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "source", source);
  // The shell keeps the output apart from the messages; with -o, an error would delete it.
  std::vector<std::string> command{
      "/bin/sh", "-c", R"(exec "$0" "$@" >output)", installed_clang().program, "-o", "-"};
  command.insert(command.end(), words.begin(), words.end());
  command.emplace_back("source");
  const std::optional<ToolRun> run = run_tool(command, scratch.path(), kLongestRun);
  if (!run) throw NoClang(installed_clang().program + " can no longer be started");
  if (run->timed_out) return {false, "", "Clang did not finish within the limit of 60 seconds"};
  ClangRun finished{run->status == 0, read_user_file(scratch.path() / "output", kLargestOutput),
                    run->output};
  if (!finished.succeeded && finished.messages.empty())
    finished.messages = formatted("Clang ended with status {}, and gave no reason\n{:.200}",
                                  run->status, finished.output);
  return finished;
}

Translation run_clang(const std::string& source, const std::vector<std::string>& words) {
  // That also silences what only the newer Clangs make errors of, so all accept the same sources.
  std::vector<std::string> all{
      "-Wno-everything",         "-O0", "-g", "-S", "-emit-llvm", "-ferror-limit=5",
      "-fno-discard-value-names"};
  // Later ones know no other pointers.
  if (installed_clang().major_version == 15) all.insert(all.end(), {"-Xclang", "-opaque-pointers"});
  all.insert(all.end(), words.begin(), words.end());
  const ClangRun run = invoke_clang(source, all);
  if (!run.succeeded) return {"", run.messages.substr(0, kLongestMessages)};
  return {essentials_of(run.output), "", run.messages.substr(0, 8 * kLongestMessages)};
}

std::vector<Diagnostic> diagnostics_in(const std::string& messages) {
  static const std::regex pattern(
      R"((\S.*?):(\d{1,9}):\d+: (warning|error|fatal error): (.*?)( \[(-Werror,)?-W([^\],]+).*\])?)");
  constexpr std::size_t kLongestLine = 2000;  // std::regex recurses on each character
  std::vector<Diagnostic> found;
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min(line.size(), kLongestLine));
    if (std::smatch parts; std::regex_match(line, parts, pattern))
      found.push_back({parts[1], std::stoul(parts[2]), parts[3] != "warning", parts[4], parts[7]});
  }
  return found;
}

std::string clang_version_of(const Translation& translation) {
  constexpr std::string_view kLabel = "clang version ";
  const std::string& code = translation.code;
  const std::size_t label = code.find(kLabel, code.rfind("!DICompileUnit("));
  if (label == std::string::npos) return "";
  const std::size_t start = label + kLabel.size();
  return code.substr(start, code.find_first_not_of("0123456789.", start) - start);
}

}  // namespace clgauge
