#include "tools/adapter/adapter.hpp"

#include <utility>
#include <vector>

#include "engine/support/texts.hpp"
#include "formats/online/protocol.hpp"
#include "tools/adapter/channel.hpp"
#include "tools/adapter/interface_adapter.hpp"

namespace trawl {
namespace {

using online::Answer;

// Remembers a function of a text for a few thousand short ones. Each microsecond counts, since
// an adapter that falls asleep after its answer takes many more to wake.
template <class Value>
class Recent {
 public:
  template <class Make>
  Value get(std::string_view text, const Make& make) {
    constexpr std::size_t kMostTexts = 4096, kLongest = 256;
    if (text.size() > kLongest) return make(text);
    if (values_.size() == kMostTexts) *this = {};
    const TextId id = texts_.intern(text);
    if (id == values_.size()) values_.push_back(make(text));
    return values_[id];
  }

 private:
  Texts texts_;
  std::vector<Value> values_;
};

class Adapter final : public online::System {
 public:
  Adapter(const AdapterOptions& options, const Job& job)
      : form_(options.form), channel_(options.command, options.timeout, job) {}

  Answer reset() override {
    channel_.open();
    channel_.send(std::string(online::kResetRequest));
    return receive();
  }

  void brief(std::string_view members) override { briefing_ = members; }

  void send(std::string_view input) override {
    if (!briefing_.empty())
      return channel_.send(online::input_request(input, form_, std::exchange(briefing_, {})));
    channel_.send(
        requests_.get(input, [&](auto text) { return online::input_request(text, form_); }));
  }

  void send_to(std::string_view model, std::string_view input) override {
    channel_.send(online::model_request(model, input, std::exchange(briefing_, {})));
  }

  Answer receive() override try {
    const std::string_view line = channel_.receive();
    Answer answer = answers_.get(line, online::parse_answer);
    if (answer.kind == Answer::Kind::fault) channel_.fail(answer.text.value_or(""));
    if (!channel_.rest().empty())
      channel_.fail("the adapter printed more than one answer: " +
                    online::excerpt(channel_.rest()));
    channel_.check_answer(line);
    return answer;
  } catch (const Channel::Broken& broken) {
    return broken.answer;
  }

 private:
  online::InputForm form_;
  Channel channel_;
  std::string briefing_;
  Recent<std::string> requests_;
  Recent<Answer> answers_;
};

}  // namespace

std::unique_ptr<online::System> make_adapter(const AdapterOptions& options, const Job& job) {
  return options.interface ? make_interface_adapter(options, job)
                           : std::make_unique<Adapter>(options, job);
}

}  // namespace trawl
