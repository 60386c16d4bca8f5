#include "engine/knn/census.hpp"

#include "storage/failure.hpp"

namespace forage::knn {

Census::Census(const Space& space, std::uint64_t seed, std::span<const std::string> without_labels)
    : voters(space.collection->slots()) {
  std::map<std::string_view, bool> met;
  for (const std::string& name : without_labels) met[name] = false;

  for (std::size_t number = 0; number < space.collection->pages(); ++number) {
    const auto page = space.page(number);
    for (const Page::Row& row : page->rows()) {
      if (const auto left_out = met.find(row.label); left_out != met.end()) {
        left_out->second = true;
      } else if (!row.label.empty()) {
        const Label label = labels.number(row.label);
        voters[row.slot] = {.label = label, .lot = lot_of(row.id, seed)};
        members.resize(labels.names().size());
        members[label].push_back(row.slot);
        ++size;
      }
    }
  }
  for (const auto& [name, found] : met) {
    if (!found) fail(Code::invalid, "without_labels has {}, which no specimen has", quote(name));
  }
}

void fail_without_voters() {
  fail(Code::invalid,
       "there are no other labelled specimens to vote; import some with --as labels");
}

}  // namespace forage::knn
