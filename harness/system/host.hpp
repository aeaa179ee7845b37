// What the operating system tells of this machine and this process.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clgauge {

std::size_t available_cores();
std::uint64_t physical_memory();  // in bytes
// Such as "Linux 6.1.0 x86_64".
std::string system_name();
std::string host_name();

struct Account {
  std::string name;
  std::string home;
};
// Empty if the user has none.
Account current_account();

int process_id();
std::size_t peak_kibibytes();
bool errors_go_to_terminal();
void ignore_broken_pipes();

// `otherwise` if it is unset or empty.
std::string variable(const char* name, const std::string& otherwise = "");
void set_variable(const char* name, const std::string& value);
// `first`, and then this process's variables, each as NAME=VALUE.
std::vector<std::string> environment(std::vector<std::string> first = {});

// As a shell matches a file's name, but * matches a slash too.
bool matches_glob(const std::string& glob, const std::string& text);

}  // namespace clgauge
