// The form in which the system takes a program's arguments and environment.
#pragma once

#include <string>
#include <vector>

namespace clgauge {

inline std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace clgauge
