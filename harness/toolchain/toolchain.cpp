#include "harness/toolchain/toolchain.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "harness/base/text.hpp"
#include "harness/system/files.hpp"
#include "harness/system/tool.hpp"

namespace clgauge {
namespace {

ToolRun run_compiler(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     std::chrono::duration<double> limit) {
  std::optional<ToolRun> run = run_tool(command, folder, limit);
  if (!run)
    throw std::runtime_error(formatted(
        "the toolchain's program {} is not installed, or not on the PATH", command.front()));
  return *run;
}

ToolRun ask_compiler(const std::vector<std::string>& command) {
  return run_compiler(command, ScratchFolder().path(), std::chrono::minutes(2));
}

// As a whole word: -fpc is not in --fpc, nor -ffp-reassoc in -ffp-reassociate.
bool mentions_option(const std::string& help, const std::string& spelling) {
  std::vector<std::string> words;
  boost::split(words, help, !(boost::is_alnum() || boost::is_any_of("-_")));
  return std::ranges::contains(words, spelling.substr(0, spelling.find_first_of("= ")));
}

}  // namespace

std::string options_at_load(ImageKind kind, const std::string& options) {
  std::vector<std::string> words = words_of(options);
  // A binary is past all options. SPIR-V is past those of the front end.
  std::erase_if(words, [&](const std::string& word) {
    return kind == ImageKind::Binary || !word.starts_with("-cl-") || word.starts_with("-cl-std") ||
           word == "-cl-single-precision-constant";
  });
  return join(words, " ");
}

std::string Toolchain::version() const {
  std::string output;
  for (const Words& command : version_commands_) {
    const ToolRun run = ask_compiler(command);
    if (run.status == 0) return trimmed(run.output);
    output += run.output;
  }
  throw std::runtime_error(formatted("{} does not tell its version:\n{}",
                                     version_commands_.front().front(), trimmed(output)));
}

std::optional<Toolchain::Words> Toolchain::spelled(const std::string& option) const {
  const auto known = spellings_.find(option);
  if (known == spellings_.end()) return option == "no-board" ? Words{} : Words{option};
  if (!help_) {
    help_ = "";
    for (const Words& command : help_commands_) *help_ += ask_compiler(command).output + '\n';
  }
  const Words& choices = known->second;
  const auto choice = std::ranges::find_if(choices, [&](const std::string& spelling) {
    return choices.size() == 1 || mentions_option(*help_, spelling);
  });
  if (choice == choices.end()) return std::nullopt;
  Words words = words_of(*choice);
  for (std::string& word : words) boost::replace_all(word, "{board}", board_);
  return words;
}

std::optional<std::vector<Toolchain::Words>> Toolchain::commands_for(
    const std::string& options) const {
  std::optional<Words> all = spelled(board_.empty() ? "no-board" : "board");
  if (!all)
    throw std::runtime_error(formatted("the help text of {} does not say how to name a board",
                                       commands_.front().front()));
  for (const std::string& option : words_of(options)) {
    const std::optional<Words> words = spelled(option);
    if (!words) return std::nullopt;
    all->insert(all->end(), words->begin(), words->end());
  }
  std::vector<Words> commands;
  for (const Words& pattern : commands_) {
    Words& command = commands.emplace_back();
    for (const std::string& word : pattern) {
      if (word == "{options}") {
        command.insert(command.end(), all->begin(), all->end());
      } else {
        command.push_back(boost::replace_all_copy(word, "{options}", join(*all, " ")));
      }
    }
  }
  return commands;
}

Compilation Toolchain::compile(const std::string& source, const std::string& options) const {
  const auto commands = commands_for(options);
  if (!commands) return {"", "the compiler has no spelling for one of " + options};
  // aoc leaves a work folder beside its output.
  const ScratchFolder folder;
  write_file(folder.path() / "kernel.cl", source);
  std::string log;
  for (const Words& command : *commands) {
    const ToolRun run = run_compiler(command, folder.path(), kLongestCompilation);
    log += run.output;
    if (run.status != 0)
      return {"", log + formatted("\n{} ended with status {}\n", command.front(), run.status)};
  }
  if (!std::filesystem::exists(folder.path() / image_) ||
      std::filesystem::is_empty(folder.path() / image_))
    return {"", log + "\nthe compiler wrote no " + image_ + '\n'};
  return {read_user_file(folder.path() / image_, kLargestImage), log};
}

}  // namespace clgauge
