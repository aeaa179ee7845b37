#include "harness/tool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace clgauge {
namespace {

constexpr int kCannotStart = 127;
constexpr std::size_t kLongestOutput = std::size_t{256} << 20U;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// posix_spawn cannot tie a child's life to its parent's.
[[noreturn]] void become(char* const* arguments, char* const* environment, const char* folder,
                         int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (chdir(folder) == 0) execvpe(arguments[0], arguments, environment);
  _exit(kCannotStart);
}

// False if the time ran out first.
bool read_to_end(int source, std::chrono::duration<double> limit, std::string& text) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::array<char, 65536> block{};
  while (std::chrono::steady_clock::now() < deadline) {
    pollfd readable{source, POLLIN, 0};
    if (poll(&readable, 1, 100) <= 0) continue;
    const ssize_t count = read(source, block.data(), block.size());
    if (count <= 0) return true;
    if (text.size() < kLongestOutput) text.append(block.data(), static_cast<std::size_t>(count));
  }
  return false;
}

}  // namespace

std::optional<ToolRun> run_tool(const std::vector<std::string>& words,
                                const std::filesystem::path& folder,
                                std::chrono::duration<double> limit,
                                const std::vector<std::string>& more_environment) {
  std::vector<std::string> arguments = words;
  if (arguments.front().find('/') != std::string::npos)
    arguments.front() = std::filesystem::absolute(folder / arguments.front());
  // The first setting of a name is the one that counts.
  std::vector<std::string> environment = more_environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::array lists{pointers_to(arguments), pointers_to(environment)};
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start " + words.front());
  if (child == 0) become(lists[0].data(), lists[1].data(), folder.c_str(), ends[1]);
  close(ends[1]);
  ToolRun run{};
  run.timed_out = !read_to_end(ends[0], limit, run.output);
  close(ends[0]);
  if (run.timed_out) kill(child, SIGKILL);
  int ending = 0;
  while (waitpid(child, &ending, 0) < 0 && errno == EINTR) {
  }
  run.status = WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
  return run.status == kCannotStart && run.output.empty() ? std::nullopt : std::optional(run);
}

}  // namespace clgauge
