#include "harness/system/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>
#include <vector>

#include "harness/base/errors.hpp"
#include "harness/system/host.hpp"
#include "harness/system/words.hpp"

namespace clgauge {
namespace {

std::atomic<bool> interrupt_seen = false;

void check(int error, const char* what) {
  if (error != 0) throw std::system_error(error, std::generic_category(), what);
}

// Drivers' compilers spend a fifth of their time in malloc and page faults. A setting of the user's
// own comes later, and so wins.
constexpr const char* kMallocTuning =
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=500";

// However the parent ends, and even if the driver hangs, so do this process and those it started.
void die_with_parent(const std::filesystem::path& scratch) {
  std::thread([scratch] {
    pollfd hangup{kChildChannel, POLLRDHUP, 0};
    while (poll(&hangup, 1, -1) <= 0) {
    }
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
    kill(0, SIGKILL);
  }).detach();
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
  std::vector<std::string> words{"clgauge", std::string(kWorkerCommand), scratch_.path()};
  std::vector<std::string> variables = environment({kMallocTuning});
  const int error = posix_spawn(&pid_, "/proc/self/exe", &files, &attributes,
                                pointers_to(words).data(), pointers_to(variables).data());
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

void become_child(const std::filesystem::path& scratch) {
  if (fcntl(kChildChannel, F_SETFD, FD_CLOEXEC) != 0 || getpgrp() != getpid() ||
      !scratch.filename().string().starts_with("clgauge-")) {
    throw UsageError("the worker command is for clgauge's own use");
  }
  // Drivers are expected to crash here, and a core file of one takes seconds and gigabytes.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // So that the files of compilers go with a worker that is killed.
  set_variable("TMPDIR", scratch);
  die_with_parent(scratch);
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, [](int) { interrupt_seen = true; });
}

bool interrupted() { return interrupt_seen; }

}  // namespace clgauge
