#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/testing/editing/chosen_path.hpp"
#include "formats/logic/trace_view.hpp"
#include "tools/mark_options.hpp"

namespace trawl::stepping {

// Carries out what the user of `trawl step` types. A line that it cannot follow throws InputError.
class Dialogue {
 public:
  Dialogue(const ModelPtr& model, Marking marking, Session& session)
      : loaded_(model),
        marking_(std::move(marking)),
        session_(session),
        view_(session.trace_view(*model)),
        path_(model, session.job().seed()) {}

  void follow(const std::vector<std::uint32_t>& choices);
  void show_position();
  void obey(std::string_view line);
  void save(const std::string& file);

 private:
  Json position_json() const;
  void say(const char* key, const std::string& text);
  std::vector<std::string> inputs() const;
  void take(const ChosenPath::Move& move);
  void take_named(std::string_view name);
  void go_back(std::optional<std::size_t> steps);
  std::string cause_for(std::string_view input) const;
  std::vector<std::uint32_t> transitions_called(const std::string& name) const;
  std::string cause_for(std::uint32_t transition) const;
  void explain(std::string_view name);
  void show_path();

  ModelPtr loaded_;
  Marking marking_;
  Session& session_;
  TraceView view_;
  ChosenPath path_;
};

}  // namespace trawl::stepping
