#include "harness/isolate/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <vector>

namespace clgauge {
namespace {

std::atomic<bool> interrupt_seen = false;

void check(int error, const char* what) {
  if (error != 0) throw std::system_error(error, std::generic_category(), what);
}

// Drivers' compilers spend a fifth of their time in malloc and page faults. A setting of the user's
// own comes later, and so wins.
std::vector<char*> worker_environment() {
  static std::string tuning = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=500";
  std::vector<char*> variables{tuning.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);
  return variables;
}

}  // namespace

ChildProcess::ChildProcess() {
  std::array<int, 2> sockets{};
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 ? 0 : errno,
        "cannot open a channel to a worker");
  channel_ = std::make_unique<Channel>(sockets[0]);
  const Channel childs_end(sockets[1]);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, sockets[1], kChildChannel);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (scratch_.path() / "output").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  // In its own group, Ctrl-C does not look like a driver's crash, and one signal ends it all.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::array<std::string, 3> words{"clgauge", std::string(kWorkerCommand), scratch_.path()};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error = posix_spawn(&pid_, "/proc/self/exe", &files, &attributes, arguments.data(),
                                worker_environment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  check(error, "cannot start a worker");
}

ChildProcess::~ChildProcess() {
  if (running()) stop();
}

std::string ChildProcess::stop() {
  if (!running()) return "already stopped";
  kill(-pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                             : "exit status " + std::to_string(WEXITSTATUS(status));
}

std::string ChildProcess::output() const {
  constexpr std::streamoff kMost = 4096;
  std::ifstream file(scratch_.path() / "output", std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, std::streamoff{file.tellg()} - kMost));
  return {std::istreambuf_iterator<char>(file), {}};
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, [](int) { interrupt_seen = true; });
}

bool interrupted() { return interrupt_seen; }

}  // namespace clgauge
