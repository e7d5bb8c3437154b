#include "tools/adapter/interface_adapter.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/interface/answers.hpp"
#include "engine/interface/interface.hpp"
#include "engine/model/named_input.hpp"
#include "formats/online/protocol.hpp"
#include "tools/adapter/channel.hpp"

namespace trawl {
namespace {

class InterfaceAdapter final : public online::System {
 public:
  InterfaceAdapter(const AdapterOptions& options, const Job& job)
      : interface_(options.interface),
        checks_start_(options.checks_start),
        channel_(options.command, options.timeout, job) {}

  // Events that come before the answer are left over from the last test.
  online::Answer reset() override try {
    channel_.open();
    channel_.send(std::string(online::kResetRequest));
    Datum line;
    while ((line = next_line(channel_.receive())).contains("event")) {
    }
    answer_ = Datum::object();
    forget_lag();
    online::Answer answer = answer_in_line(line);
    const bool tells_start = checks_start_ && (line.contains("events") || line.contains("output"));
    if (answer.kind == online::Answer::Kind::output && !tells_start) answer.text.reset();
    keeps_events_ = !checks_start_;
    return answer;
  } catch (const Channel::Broken& broken) {
    return broken.answer;
  }

  void send(std::string_view input) override {
    Datum events = std::exchange(keeps_events_, false) ? events_of(answer_) : Datum();
    answer_ = Datum::object();
    if (!events.empty()) answer_["events"] = std::move(events);
    listen_until_.reset();
    const std::size_t brace = name_in(input).size();
    const bool is_wait = input.substr(0, brace) == Interface::kWait && interface_->has_waits();
    if (!is_wait)
      return channel_.send(online::command_request(input.substr(0, brace), input.substr(brace)));
    const auto time = answer_in(input.substr(brace)).value(Interface::kWaitTime, std::int64_t{0});
    const std::optional<Interface::Clock>& clock = interface_->clock;
    if (time == 0 || !clock) {
      listen_until_ = Channel::Clock::now() + silence();
    } else if (clock->is_real) {
      listen_until_ = model_time_ +=
          std::chrono::nanoseconds(std::min(time, kLongestDuration / clock->unit) * clock->unit);
    } else {
      channel_.send(fmt::format("{{\"advance\": {}}}\n", time));
    }
  }

  online::Answer receive() override try {
    if (listen_until_) {
      while (take_event_by(*listen_until_)) {
      }
      return {.text = answer_text(answer_), .lag = lag()};
    }
    for (;;) {
      const std::string_view text = channel_.receive();
      const Datum line = next_line(text);
      if (!line.contains("event")) {
        channel_.check_answer(text);
        return answer_in_line(line);
      }
      add(line);
    }
  } catch (const Channel::Broken& broken) {
    return broken.answer;
  }

  bool listen(online::Answer& answer) override try {
    if (listen_until_ || !take_event_by(Channel::Clock::now() + silence())) return false;
    answer = {.text = answer_text(answer_), .lag = lag()};
    return true;
  } catch (const Channel::Broken& broken) {
    answer = broken.answer;
    return false;
  }

  Duration lag() override {
    return std::chrono::nanoseconds(Channel::Clock::now() - model_time_).count();
  }
  void forget_lag() override { model_time_ = Channel::Clock::now(); }

 private:
  std::chrono::nanoseconds silence() const {
    return std::chrono::nanoseconds(interface_->silence.value_or(100 * kMillisecond));
  }

  Datum next_line(std::string_view text) {
    Datum line = online::parsed_json(text);
    if (!line.is_object()) channel_.fail(online::parse_answer(text).text.value_or(""));
    return line;
  }

  // An adapter that never stops printing must not keep a wait from ending.
  void add(const Datum& line) {
    constexpr std::size_t kMostEvents = 100'000;
    online::add_to_answer(line, answer_);
    if (events_of(answer_).size() > kMostEvents)
      channel_.fail(fmt::format("the adapter gave over {} events in one step", kMostEvents));
  }

  bool take_event_by(Channel::Clock::time_point deadline) {
    const std::optional<std::string_view> text = channel_.receive_by(deadline);
    if (!text) return false;
    const Datum line = next_line(*text);
    if (!line.contains("event"))
      channel_.fail("the adapter printed an answer that nothing asked for: " +
                    online::excerpt(*text));
    add(line);
    return true;
  }

  // A refusal changes nothing, so events that come with it belong to the next step.
  online::Answer answer_in_line(const Datum& line) {
    add(line);
    online::Answer answer = online::verdict_in(line);
    keeps_events_ = answer.kind == online::Answer::Kind::refusal;
    if (answer.kind == online::Answer::Kind::output) answer.text = answer_text(answer_);
    answer.lag = lag();
    return answer;
  }

  std::shared_ptr<const Interface> interface_;
  bool checks_start_;
  Channel channel_;
  Datum answer_ = Datum::object();  // to the present step
  bool keeps_events_ = false;
  std::optional<Channel::Clock::time_point> listen_until_;  // for a step that asks nothing
  Channel::Clock::time_point model_time_;  // where the waits have taken a real clock
};

}  // namespace

std::unique_ptr<online::System> make_interface_adapter(const AdapterOptions& options,
                                                       const Job& job) {
  return std::make_unique<InterfaceAdapter>(options, job);
}

}  // namespace trawl
