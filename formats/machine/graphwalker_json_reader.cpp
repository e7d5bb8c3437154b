#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/io/text.hpp"
#include "formats/machine/graphwalker.hpp"

namespace trawl {
namespace {

using Json = nlohmann::json;

// The fields of one JSON object. A null field is an absent one.
class JsonFields {
 public:
  JsonFields(const Json& object, Location where) : object_(object), where_(std::move(where)) {
    if (!object.is_object()) throw InputError(where_, "expected an object");
  }

  std::string text(const char* key) const {
    const Json& value = field(key);
    if (value.is_structured()) fail(key, "a string");
    return value.is_string() ? std::string(trimmed(value.get_ref<const std::string&>()))
           : value.is_null() ? ""
                             : value.dump();
  }

  const Json& list(const char* key) const {
    if (!field(key).is_null() && !field(key).is_array()) fail(key, "a list");
    return field(key);
  }

  std::vector<std::string> texts(const char* key) const {
    if (field(key).is_string()) return {text(key)};
    std::vector<std::string> texts;
    for (const Json& value : list(key)) {
      if (!value.is_string()) fail(key, "a list of strings");
      texts.emplace_back(trimmed(value.get_ref<const std::string&>()));
    }
    return texts;
  }

  double number(const char* key) const {
    const auto number = text(key).empty() ? 0 : number_of<double>(text(key));
    if (!number) fail(key, "a number");
    return *number;
  }

  WalkerModel::Element element(const char* kind) {
    const std::string id = text("id"), name = text("name");
    where_.element = fmt::format("{} '{}' of {}", kind, name.empty() ? id : name, where_.element);
    const Json& properties = field("properties");
    const bool blocked =
        properties.is_object() && JsonFields(properties, where_).text("blocked") == "true";
    return {id, name, where_, texts("actions"), texts("requirements"), blocked};
  }

 private:
  const Json& field(const char* key) const {
    static const Json absent;
    const auto found = object_.find(key);
    return found == object_.end() ? absent : *found;
  }

  [[noreturn]] void fail(const char* key, const char* wanted) const {
    throw InputError(where_, fmt::format("'{}' must be {}", key, wanted));
  }

  const Json& object_;
  Location where_;
};

WalkerModel read_json_model(const Json& object, const std::string& file, std::size_t number) {
  const JsonFields fields(object, {file, 0, fmt::format("model {}", number)});
  WalkerModel model{fields.text("name"), fields.text("startElementId")};
  if (model.name.empty()) model.name = fmt::format("model{}", number);
  model.where = {file, 0, fmt::format("model '{}'", model.name)};
  model.actions = fields.texts("actions");
  std::set<std::string> vertex_ids;
  for (const Json& item : fields.list("vertices")) {
    JsonFields vertex(item, model.where);
    model.vertices.push_back({vertex.element("vertex"), vertex.text("sharedState")});
    vertex_ids.insert(model.vertices.back().id);
  }
  for (const Json& item : fields.list("edges")) {
    JsonFields edge(item, model.where);
    model.edges.push_back({edge.element("edge"), edge.text("sourceVertexId"),
                           edge.text("targetVertexId"), edge.text("guard"), edge.number("weight")});
    // GraphWalker gives an edge no source if the id is stale, and Studio saves such start edges.
    if (!vertex_ids.contains(model.edges.back().source)) model.edges.back().source.clear();
  }
  return model;
}

Json parse_json(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  try {
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError({path.string()},
                     fmt::format("not valid JSON: {:.200}", cause.substr(cause.find(' ') + 1)));
  }
}

}  // namespace

void read_json_models(const std::filesystem::path& path, WalkerModels& models) {
  const std::string file = path.string();
  const Json root = parse_json(path);
  if (!root.contains("models")) {
    throw InputError({file},
                     "no supported format has this root; GraphWalker's has the key 'models'");
  }
  const JsonFields fields(root, {file});
  for (const Json& model : fields.list("models"))
    models.push_back(read_json_model(model, file, models.size() + 1));
}

}  // namespace trawl
