#include "engine/graph/drafting.hpp"

#include "engine/overloaded.hpp"

namespace forage {
namespace {

using storage::Edit;
using storage::Kind;
using storage::Relation;

bool is_for_collection(const Change& change) {
  const auto* forget = std::get_if<Forget>(&change);
  return std::holds_alternative<Put>(change) || (forget != nullptr && forget->id);
}

}  // namespace

bool draft_change(const Change& change, std::optional<Time> now, storage::Draft& draft) {
  if (is_for_collection(change)) return false;

  const auto edit_edge = [&](const auto& edge, double weight, Edit::Action action) {
    const std::optional<Time> time = edge.time ? edge.time : now;
    draft.edit(Relation::user_items, edge.user, edge.item,
               {.weight = weight,
                .time = time ? time->time_since_epoch().count() : storage::undated,
                .action = action});
  };
  constexpr Edit removal{.action = Edit::Action::remove};

  const Overloaded drafter{
      [&](const Add& add) { edit_edge(add, add.weight, Edit::Action::add); },
      [&](const Set& set) { edit_edge(set, *set.weight, Edit::Action::set); },
      [&](const Remove& edge) { draft.edit(Relation::user_items, edge.user, edge.item, removal); },
      [&](const Forget& forget) {
        draft.forget(forget.user ? Kind::user : Kind::item,
                     forget.user ? *forget.user : *forget.item);
      },
      [&](const Hide& hide) { draft.hide(hide.item, true); },
      [&](const Unhide& unhide) { draft.hide(unhide.item, false); },
      [&](const Weigh& weigh) { draft.weigh(weigh.item, *weigh.weight); },
      [&](const Befriend& pair) {
        draft.edit(Relation::friends, pair.user, pair.friend_, {.weight = pair.weight});
      },
      [&](const Unfriend& pair) {
        draft.edit(Relation::friends, pair.user, pair.friend_, removal);
      },
      [&](const Tag& tag) {
        const Relation relation = tag.user ? Relation::user_tags : Relation::item_tags;
        const std::string& node = tag.user ? *tag.user : *tag.item;
        draft.clear_row(relation, node, /*only_stored=*/!now);
        for (const std::string& text : tag.tags) draft.edit(relation, node, text, {});
      },
      [&](const Expire& expire) { draft.expire(expire.before->time_since_epoch().count()); },
      [](const Put&) {},
  };
  std::visit(drafter, change);
  return true;
}

}  // namespace forage
