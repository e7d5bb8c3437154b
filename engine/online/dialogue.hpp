#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/interface/interface.hpp"
#include "engine/online/guide.hpp"
#include "engine/online/system.hpp"

namespace trawl::online {

// What an Execution has to mind when it speaks to a system through an interface: events that come
// after the answer, a real clock that runs on, and values that the system makes up.
class Dialogue {
 public:
  Dialogue(Guide& guide, Tracker& tracker, System* system)
      : guide_(guide), tracker_(tracker), system_(system) {}

  void begin_test();
  // Before an input is sent. While nothing is due, the model's clock and the real one need not
  // agree.
  void begin_step();
  // Listens for further events for as long as the model may owe any.
  void complete(TextId input, Answer& answer);
  // After the model has taken the step.
  void end_step();
  // Whether the tester has been too slow, in this test, for its real clock to be trusted.
  bool was_late() const { return was_late_; }
  // How far the model's clock is behind, if a wait should make that up now.
  std::optional<Duration> lag_to_make_up();
  bool has_something_due();

  // The model's words for the answer, which leave out what is not observed. kNoText if it has none.
  TextId explanation(TextId input, std::string_view answer);

  // A saved test has the values that the system made up on another day. These put the new ones in
  // their place.
  void note_renaming(std::string_view saved_answer, std::string_view answer);
  TextId renamed(TextId input);

 private:
  const Interface::Clock* real_clock();

  Guide& guide_;
  Tracker& tracker_;
  System* system_;
  bool was_due_ = false, is_late_ = false, was_late_ = false;
  std::map<std::string, std::string> renamings_;  // as JSON
};

}  // namespace trawl::online
