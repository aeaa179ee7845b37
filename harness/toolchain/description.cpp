// Reads a toolchain's TOML file.

#include <algorithm>

#include "harness/base/embedded.hpp"
#include "harness/system/files.hpp"
#include "harness/toolchain/toml_reader.hpp"
#include "harness/toolchain/toolchain.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

std::optional<std::string_view> shipped_description(const std::string& name) {
  return find_embedded_file("suites/toolchains/" + lowercase(name) + ".toml");
}

}  // namespace

class ToolchainReader : public TomlReader {
 public:
  using TomlReader::TomlReader;

  [[nodiscard]] Toolchain read(std::string_view text) const {
    Toolchain toolchain;
    const toml::table file = parse(text);
    for (const auto& [key, value] : file) {
      const std::string name = known_key(
          key, {"commands", "image", "version", "help", "language", "platforms", "spellings"});
      if (name == "commands") toolchain.commands_ = commands(value);
      if (name == "version") toolchain.version_commands_ = commands(value);
      if (name == "help") toolchain.help_commands_ = commands(value);
      if (name == "image") toolchain.image_ = value.value_or("");
      if (name == "platforms") toolchain.target_.platforms = words(value);
      if (name == "language") toolchain.target_.language = language(value);
      if (name == "spellings") toolchain.spellings_ = spellings(value);
    }
    if (toolchain.commands_.empty() || toolchain.version_commands_.empty() ||
        !toolchain.image_.contains('.'))
      refuse(file.source(),
             "a toolchain needs `commands`, `version`, and an `image` such as \"kernel.bin\"");
    return toolchain;
  }

 private:
  [[nodiscard]] std::vector<std::string> words(const toml::node& list) const {
    if (!list.is_array() || !std::ranges::all_of(*list.as_array(), &toml::node::is_string))
      refuse(list.source(), "this must be a list of words in quotes");
    std::vector<std::string> found;
    for (const toml::node& word : *list.as_array()) found.push_back(word.as_string()->get());
    return found;
  }

  [[nodiscard]] std::vector<std::vector<std::string>> commands(const toml::node& list) const {
    const auto is_command = [](const toml::node& entry) {
      return entry.is_array() && !entry.as_array()->empty();
    };
    if (!list.is_array() || !std::ranges::all_of(*list.as_array(), is_command))
      refuse(
          list.source(),
          R"(this must be a list of commands, each a list of words, such as [["cc", "--version"]])");
    std::vector<std::vector<std::string>> found;
    for (const toml::node& command : *list.as_array()) found.push_back(words(command));
    return found;
  }

  [[nodiscard]] Version language(const toml::node& value) const {
    const std::optional<Version> version =
        BuildOptions::parse(std::string("-cl-std=CL") + value.value_or("")).language;
    if (!version) refuse(value.source(), R"(language must be a version in quotes, such as "1.2")");
    return *version;
  }

  [[nodiscard]] std::map<std::string, std::vector<std::string>> spellings(
      const toml::node& table) const {
    if (!table.is_table()) refuse(table.source(), "write the spellings under a [spellings] line");
    std::map<std::string, std::vector<std::string>> found;
    for (const auto& [option, choices] : *table.as_table())
      found[std::string(option.str())] = words(choices);
    return found;
  }
};

bool Toolchain::is_shipped(const std::string& name) {
  return shipped_description(name).has_value();
}

Toolchain Toolchain::load(const ToolchainChoice& choice) {
  constexpr std::size_t kLargestDescription = std::size_t{64} << 10U;
  const std::optional<std::string_view> shipped = shipped_description(choice.name);
  if (!shipped && !std::filesystem::exists(choice.name))
    throw UsageError(formatted("unknown toolchain '{}', and no such file; {}", choice.name,
                               suggestion(choice.name, {"aoc", "intel-emulator", "spirv"})));
  Toolchain toolchain =
      ToolchainReader(choice.name)
          .read(shipped ? std::string(*shipped) : read_user_file(choice.name, kLargestDescription));
  toolchain.board_ = choice.board;
  if (!choice.board.empty() && !toolchain.spellings_.contains("board"))
    throw UsageError(formatted("the toolchain {} takes no --board", choice.name));
  return toolchain;
}

}  // namespace clgauge
