#pragma once

#include <string>

#include "tools/mark_options.hpp"
#include "tools/session.hpp"

namespace trawl {

// `trawl replay --log`.
Exit check_log(const ModelPtr& model, const std::string& path, const MarkOptions& marks,
               bool any_start, Session& session);

}  // namespace trawl
