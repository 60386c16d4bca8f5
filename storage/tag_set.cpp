#include "storage/tag_set.hpp"

namespace forage::storage {
namespace {

class Bitmap final : public Cached {
 public:
  static Loaded load(GraphView& graph, TagId tag) {
    std::vector<Row<ItemId>> rows;
    graph.whole_rows(items_of_tag, {&tag, 1}, rows);
    NodeId end = 0;
    rows.front().for_each([&](ItemId item) { end = number(item) + 1; });

    const std::size_t size = (end + 63UZ) / 64;
    auto bitmap = make<Bitmap>(size * sizeof(std::uint64_t));
    bitmap->size_ = size;
    const std::span words(trailing<std::uint64_t>(bitmap.get()), size);
    std::ranges::fill(words, 0);
    rows.front().for_each(
        [&](ItemId item) { words[number(item) / 64] |= std::uint64_t{1} << (number(item) % 64); });
    const Handle handle(bitmap.get(), 0);
    return {.node = number(tag), .object = std::move(bitmap), .handle = handle};
  }

  [[nodiscard]] std::span<const std::uint64_t> words() const {
    return {trailing<std::uint64_t>(this), size_};
  }

 private:
  std::size_t size_ = 0;
};

}  // namespace

TagSet::TagSet(GraphView& graph, TagId tag) {
  Handle bitmap = graph.derived(Table::tag_bitmaps)[number(tag)].use();
  if (!bitmap) {
    Loaded loaded = Bitmap::load(graph, tag);
    bitmap = loaded.handle;
    graph.keep(Table::tag_bitmaps, {&loaded, 1});
  }
  words_ = bitmap.as<Bitmap>()->words();
}

}  // namespace forage::storage
