#include "harness/system/tool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "harness/system/host.hpp"
#include "harness/system/words.hpp"

namespace clgauge {
namespace {

constexpr int kCannotStart = 127;
constexpr std::size_t kLongestOutput = std::size_t{256} << 20U;

void require(bool succeeded, const std::string& program) {
  if (!succeeded)
    throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}

class Pipe {
 public:
  Pipe() { require(pipe2(ends_.data(), O_CLOEXEC) == 0, "a program"); }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { std::ranges::for_each(ends_, close); }

  [[nodiscard]] int read_end() const { return ends_[0]; }
  [[nodiscard]] int write_end() const { return ends_[1]; }
  void close_write_end() { close(std::exchange(ends_[1], -1)); }

 private:
  std::array<int, 2> ends_{};
};

int wait_for(pid_t child) {
  int ending = 0;
  while (waitpid(child, &ending, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
}

// A process group that ends with this object, or with this process even if that is killed: its
// leader is a shell that waits for a pipe to close.
class ProcessGroup {
 public:
  ProcessGroup() : leader_(fork()) {
    require(leader_ >= 0, "/bin/sh");
    if (leader_ == 0) {
      dup2(lifeline_.read_end(), STDIN_FILENO);
      // They are one and the same if this process was started without standard input.
      fcntl(STDIN_FILENO, F_SETFD, 0);
      if (setpgid(0, 0) == 0) execl("/bin/sh", "sh", "-c", "read _; kill -KILL 0", nullptr);
      _exit(kCannotStart);
    }
    // Here too, so that the group exists before anything joins it.
    setpgid(leader_, leader_);
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    wait_for(leader_);
  }

  [[nodiscard]] pid_t id() const { return leader_; }

 private:
  Pipe lifeline_;
  pid_t leader_;
};

[[noreturn]] void become(char* const* arguments, char* const* environment, const char* folder,
                         int output, pid_t group) {
  setpgid(0, group);
  // For a program that leaves the group.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (chdir(folder) == 0) execvpe(arguments[0], arguments, environment);
  _exit(kCannotStart);
}

bool has_ended(pid_t child) {
  siginfo_t ending{};
  return waitid(P_PID, child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

// False if the time ran out first. The output may end before the child, or be held open after it.
bool read_until_end_of(pid_t child, int source, std::chrono::duration<double> limit,
                       std::string& text) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::array<char, 65536> block{};
  pollfd readable{source, POLLIN, 0};
  while (std::chrono::steady_clock::now() < deadline) {
    const bool ended = has_ended(child);
    const int ready = poll(&readable, 1, readable.fd < 0 ? 1 : 100);
    if (ready == 0 && ended) return true;
    if (ready <= 0) continue;
    const ssize_t count = read(source, block.data(), block.size());
    if (count <= 0) {
      readable.fd = -1;
    } else if (text.size() < kLongestOutput) {
      text.append(block.data(), static_cast<std::size_t>(count));
    }
  }
  return false;
}

}  // namespace

std::optional<ToolRun> run_tool(const std::vector<std::string>& words,
                                const std::filesystem::path& folder,
                                std::chrono::duration<double> limit,
                                const std::vector<std::string>& more_environment) {
  std::vector<std::string> arguments = words;
  if (arguments.front().contains('/'))
    arguments.front() = std::filesystem::absolute(folder / arguments.front());
  // The first setting of a name is the one that counts.
  std::vector<std::string> variables = environment(more_environment);
  const std::array lists{pointers_to(arguments), pointers_to(variables)};
  const ProcessGroup group;
  Pipe output;
  const pid_t child = fork();
  require(child >= 0, words.front());
  if (child == 0)
    become(lists[0].data(), lists[1].data(), folder.c_str(), output.write_end(), group.id());
  output.close_write_end();
  ToolRun run{};
  run.timed_out = !read_until_end_of(child, output.read_end(), limit, run.output);
  if (run.timed_out) kill(child, SIGKILL);
  run.status = wait_for(child);
  return run.status == kCannotStart && run.output.empty() ? std::nullopt : std::optional(run);
}

}  // namespace clgauge
