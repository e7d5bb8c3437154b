#pragma once

#include <memory>
#include <string>

#include "engine/online/system.hpp"
#include "engine/support/job.hpp"
#include "formats/online/protocol.hpp"

namespace trawl {

struct Interface;

struct AdapterOptions {
  std::string command;
  double timeout = 10;  // seconds, for one answer
  online::InputForm form = online::InputForm::text;
  std::shared_ptr<const Interface> interface = nullptr;
  // With an interface: the start has an output of its own. A net's is part of its first answer.
  bool checks_start = false;
};

// A system behind a child process, which starts at the first reset.
std::unique_ptr<online::System> make_adapter(const AdapterOptions& options, const Job& job);

}  // namespace trawl
