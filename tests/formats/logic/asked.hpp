#pragma once

#include <string>
#include <utility>

#include "engine/logic/check.hpp"
#include "engine/models/coloured/model.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/support/coloured_nets.hpp"

namespace trawl::test {

inline ModelPtr coloured_model(const std::string& lines, coloured::Settings settings = {}) {
  return coloured::make_model(coloured_net(lines), std::move(settings));
}

inline Answer answer_to(const ModelPtr& model, const std::string& formula,
                        JobOptions options = {}) {
  Vocabulary vocabulary(model->outline());
  Job job(std::move(options));
  return check(model, {{formula, parse_formula(formula, vocabulary)}}, job).list[0];
}

}  // namespace trawl::test
