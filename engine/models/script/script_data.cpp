#include "engine/models/script/script_data.hpp"

#include <nlohmann/json.hpp>

#include "engine/models/script/tokens.hpp"

namespace trawl {
namespace {

// A string of JavaScript's, whose escapes for one byte and for a quote are not JSON's.
void append_script_string(std::string& out, std::string_view literal) {
  out += '"';
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] != '\\') {
      out.append(literal[at] == '"' ? "\\" : "") += literal[at];
    } else if (const char code = literal[++at]; code == 'x') {
      out += "\\u00";
    } else {
      out.append(code == '\'' ? "" : "\\") += code;
    }
  }
  out += '"';
}

}  // namespace

std::optional<Datum> datum_of_script(std::string_view value) {
  const ScriptTokens tokens(value);
  std::string json;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const ScriptToken& token = tokens[at];
    if (token.kind == ScriptToken::Kind::quoted) {
      append_script_string(json, token.text);
    } else if (tokens[at + 1].is(":")) {
      json += datum_text(token.text);
    } else if (token.is_one_of({"undefined", "NaN", "Infinity"})) {
      json += "null";
    } else if (!tokens[at + 1].is("Infinity") || !token.is("-")) {
      json += token.text;
    }
  }
  std::optional<Datum> datum(std::in_place, Datum::parse(json, nullptr, false));
  if (datum->is_discarded()) datum.reset();
  return datum;
}

std::string script_value(const Datum& datum) {
  if (datum.is_string()) return script_string(datum.get_ref<const std::string&>());
  if (!datum.is_structured()) {
    std::string text = datum_text(datum);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    return text;
  }
  std::string text;
  for (auto item = datum.begin(); item != datum.end(); ++item) {
    if (!text.empty()) text += ',';
    if (datum.is_object()) {
      const ScriptTokens key(item.key());
      const bool is_word = key[0].kind == ScriptToken::Kind::word && key[0].is(item.key());
      text += (is_word ? item.key() : script_string(item.key())) + ':';
    }
    text += script_value(*item);
  }
  return datum.is_object() ? '{' + text + '}' : '[' + text + ']';
}

}  // namespace trawl
