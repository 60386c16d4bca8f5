#include "tests/support/graph_model.hpp"

#include <algorithm>
#include <format>

#include "engine/overloaded.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {

void GraphModel::apply(const Change& change) {
  const auto touch = [&](const auto& named) -> Edge& {
    Edge& edge = edges[named.user][named.item];
    edge.time = std::max(edge.time, named.time);
    return edge;
  };
  const Overloaded rules{
      [&](const Add& add) { touch(add).weight += add.weight; },
      [&](const Set& set) { touch(set).weight = *set.weight; },
      [&](const Remove& remove) {
        edges[remove.user].erase(remove.item);
        if (edges[remove.user].empty()) edges.erase(remove.user);
      },
      [&](const Forget& node) { node.user ? forget_user(*node.user) : forget_item(*node.item); },
      [&](const Hide& hide) { hidden.insert(hide.item); },
      [&](const Unhide& unhide) { hidden.erase(unhide.item); },
      [&](const Weigh& weigh) { item_weights[weigh.item] = *weigh.weight; },
      [&](const Befriend& pair) { friends[pair.user][pair.friend_] = pair.weight; },
      [&](const Unfriend& pair) { friends[pair.user].erase(pair.friend_); },
      [&](const Tag& tag) {
        (tag.user ? user_tags[*tag.user] : item_tags[*tag.item]) = {std::from_range, tag.tags};
      },
      [&](const Expire& expire) {
        remove_edges(
            [&](auto&, const Edge& edge) { return edge.time && edge.time < expire.before; });
      },
      [](const Put&) {},
  };
  std::visit(rules, change);
}

void GraphModel::apply(const std::vector<Change>& changes) {
  for (const Change& change : changes) apply(change);
}

bool GraphModel::import_edges(const Import& request, const std::vector<Change>& rows) {
  if (request.accumulate) {
    apply(rows);
    return true;
  }
  GraphModel file;
  file.apply(rows);
  GraphModel result = *this;
  for (const auto& [user, row] : file.edges) {
    for (const auto& [item, edge] : row) {
      const auto [stored, is_new] = result.edges[user].try_emplace(item, edge);
      const bool differs = stored->second.weight != edge.weight || stored->second.time != edge.time;
      if (differs && !request.replace) return false;
      stored->second = {edge.weight, std::max(stored->second.time, edge.time)};
    }
  }
  *this = std::move(result);
  return true;
}

void GraphModel::remove_edges(const std::function<bool(const std::string&, const Edge&)>& is_gone) {
  for (auto& [user, row] : edges) {
    std::erase_if(row, [&](const auto& edge) { return is_gone(edge.first, edge.second); });
  }
  std::erase_if(edges, [](const auto& row) { return row.second.empty(); });
}

void GraphModel::forget_user(const std::string& user) {
  edges.erase(user);
  user_tags.erase(user);
  friends.erase(user);
  for (auto& [other, trusted] : friends) trusted.erase(user);
}

void GraphModel::forget_item(const std::string& item) {
  remove_edges([&](const std::string& other, auto&) { return other == item; });
  item_tags.erase(item);
  item_weights.erase(item);
  hidden.erase(item);
}

GraphModel::Row GraphModel::items_of(const std::string& user) const {
  return edges.contains(user) ? edges.at(user) : Row{};
}

GraphModel::Row GraphModel::users_of(const std::string& item) const {
  Row users;
  for (const auto& [user, row] : edges) {
    if (row.contains(item)) users.emplace(user, row.at(item));
  }
  return users;
}

double GraphModel::item_weight(const std::string& item) const {
  return item_weights.contains(item) ? item_weights.at(item) : 1;
}

std::vector<std::string> GraphModel::contents() const {
  std::vector<std::string> lines;
  for (const auto& [user, row] : edges) {
    for (const auto& [item, edge] : row) {
      const auto time =
          edge.time ? std::to_string(edge.time->time_since_epoch().count()) : "undated";
      lines.push_back(std::format("edge {} {} {} {}", user, item, edge.weight, time));
    }
  }
  for (const auto& [user, trusted] : friends) {
    for (const auto& [other, weight] : trusted) {
      lines.push_back(std::format("friend {} {} {}", user, other, weight));
    }
  }
  for (const auto* tags : {&user_tags, &item_tags}) {
    for (const auto& [node, texts] : *tags) {
      for (const auto& text : texts) lines.push_back(std::format("tag {} {}", node, text));
    }
  }
  for (const auto& [item, weight] : item_weights) {
    if (weight != 1) lines.push_back(std::format("weight {} {}", item, weight));
  }
  for (const auto& item : hidden) lines.push_back("hidden " + item);
  std::ranges::sort(lines);
  return lines;
}

GraphModel::Row likes(GraphModel::Row row) {
  std::erase_if(row, [](const auto& edge) { return edge.second.weight <= 0; });
  return row;
}

std::vector<std::string> contents_of(Service& service) {
  using enum RowKind;
  GraphModel model;
  for (const RowKind kind : {edges, item_weights, friends, item_tags, user_tags}) {
    for (std::optional<std::uint64_t> cursor = 0; cursor;) {
      const Exported page = must(service.export_rows({.as = kind, .cursor = *cursor}));
      cursor = page.next;
      for (const Change& row : page.rows) {
        if (const auto* tag = std::get_if<Tag>(&row)) {
          (tag->user ? model.user_tags[*tag->user] : model.item_tags[*tag->item])
              .insert_range(tag->tags);
        } else {
          model.apply(row);
        }
      }
    }
  }
  return model.contents();
}

std::string summary(const Recommendations& answer) {
  std::string text = boost::describe::enum_to_string(answer.algorithm, "");
  for (const auto* part : {&answer.items, &answer.users}) {
    for (const Scored& scored : *part) text += std::format(" {}={}", scored.id, scored.score);
    text += ';';
  }
  return text;
}

std::map<std::string, double> scores_of(const std::vector<Scored>& scored) {
  std::map<std::string, double> scores;
  for (const Scored& one : scored) scores[one.id] = one.score;
  return scores;
}

std::vector<std::string> ids(const std::vector<Scored>& scored) {
  std::vector<std::string> all;
  all.reserve(scored.size());
  for (const Scored& one : scored) all.push_back(one.id);
  return all;
}

}  // namespace forage::test
