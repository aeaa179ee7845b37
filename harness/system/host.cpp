#include "harness/system/host.hpp"

#include <fnmatch.h>
#include <pwd.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace clgauge {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

std::size_t available_cores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::string system_name() {
  const utsname names = system_names();
  return std::string(names.sysname) + ' ' + names.release + ' ' + names.machine;
}

std::string host_name() { return system_names().nodename; }

Account current_account() {
  const passwd* const account = getpwuid(getuid());
  return account != nullptr ? Account{account->pw_name, account->pw_dir} : Account{};
}

int process_id() { return getpid(); }

std::size_t peak_kibibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void ignore_broken_pipes() { std::signal(SIGPIPE, SIG_IGN); }

std::string variable(const char* name, const std::string& otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

std::vector<std::string> environment(std::vector<std::string> first) {
  for (char** entry = environ; *entry != nullptr; ++entry) first.emplace_back(*entry);
  return first;
}

bool matches_glob(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

}  // namespace clgauge
