#pragma once

#include <memory>
#include <string>

#include "engine/online/system.hpp"
#include "engine/support/job.hpp"
#include "formats/online/protocol.hpp"

namespace trawl {

struct AdapterOptions {
  std::string command;
  double timeout = 10;  // seconds, for one answer
  online::InputForm form = online::InputForm::text;
};

// A system behind a child process, which starts at the first reset.
std::unique_ptr<online::System> make_adapter(const AdapterOptions& options, const Job& job);

}  // namespace trawl
