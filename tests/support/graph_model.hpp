#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "forage/service.hpp"

namespace forage::test {

/// A graph as plain maps: slow, and obviously what the manual says.
class GraphModel {
 public:
  struct Edge {
    double weight = 0;
    std::optional<Time> time;
  };
  using Row = std::map<std::string, Edge>;

  /// Unlike a write, it leaves an edge without a time undated.
  void apply(const Change& change);
  void apply(const std::vector<Change>& changes);

  /// Whether the import would be accepted. If not, nothing changes.
  bool import_edges(const Import& request, const std::vector<Change>& rows);

  [[nodiscard]] Row items_of(const std::string& user) const;
  [[nodiscard]] Row users_of(const std::string& item) const;
  [[nodiscard]] double item_weight(const std::string& item) const;

  /// A line for each stored fact, sorted: what contents_of() gives for an equal graph.
  [[nodiscard]] std::vector<std::string> contents() const;

  std::map<std::string, Row> edges;  ///< By user, and then by item. No row is empty.
  std::map<std::string, std::map<std::string, double>> friends;
  std::map<std::string, std::set<std::string>> user_tags;
  std::map<std::string, std::set<std::string>> item_tags;
  std::map<std::string, double> item_weights;
  std::set<std::string> hidden;

 private:
  void remove_edges(const std::function<bool(const std::string& item, const Edge&)>& is_gone);
  void forget_user(const std::string& user);
  void forget_item(const std::string& item);
};

[[nodiscard]] GraphModel::Row likes(GraphModel::Row row);

/// All that the default graph exports, a line for each fact, sorted.
[[nodiscard]] std::vector<std::string> contents_of(Service& service);

/// Ids and scores, as text that is equal only if the answers are.
[[nodiscard]] std::string summary(const Recommendations& answer);
[[nodiscard]] std::vector<std::string> ids(const std::vector<Scored>& scored);
[[nodiscard]] std::map<std::string, double> scores_of(const std::vector<Scored>& scored);

/// Names the cases of a test whose parameter is an Algorithm.
struct AlgorithmName {
  std::string operator()(const auto& info) const {
    return boost::describe::enum_to_string(info.param, "");
  }
};

}  // namespace forage::test
