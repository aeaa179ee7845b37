// Builds the kernels of one flag set in few programs, and narrows a failed build to its cause.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

struct ProgramPart {
  std::string source;
  std::vector<const Task*> tasks;
};

class Builder {
 public:
  Builder(Session& session, Tasks tasks);

  // A build for each part; or none, once `is_refused`.
  std::vector<Build> build(std::span<const ProgramPart> parts);
  // No program builds with these options, or none may. Every task then has its result.
  [[nodiscard]] bool is_refused() const { return is_refused_; }

 private:
  // False if they do not build together.
  bool build_together(std::span<const ProgramPart> parts, std::vector<Build>& builds);
  void check_options(const Build& first);
  void refuse(const CaseResult& result);

  Session& session_;
  Tasks tasks_;
  const std::string& options_;
  Admission duty_;
  bool has_built_ = false;
  bool is_refused_ = false;
};

// The tasks of each flag set.
std::vector<std::vector<const Task*>> by_flag_set(const Job& job);

}  // namespace clgauge
