#pragma once

#include "engine/files/roles.hpp"

// The names that columns have in shops' exports and in public data sets.
namespace forage::files::roles {

inline constexpr Role user{
    .name = "user",
    .usual =
        "uid customer cust client member visitor reviewer buyer shopper account person "
        "listener player reader viewer subscriber student patron profile predator consumer "
        "follower truster",
    .last_resort =
        "username customername email session order invoice basket cart transaction "
        "playlist species source from user1 who",
};

inline constexpr Role item{
    .name = "item",
    .usual =
        "iid product prod sku stockcode asin isbn ean upc gtin movie film artist track song "
        "album book game app article video anime business venue poi recipe course news post "
        "listing prey",
    .last_resort =
        "items products itemname productname producttitle itemdescription artistname "
        "trackname songname gamename gametitle booktitle movietitle title description "
        "place location page content resource url target what",
};

// In a table about users alone, or items alone, "id" is theirs. Among edges it is the row's.
inline constexpr Role described_user{
    .name = "user", .usual = user.usual, .last_resort = "id name username email species"};
inline constexpr Role described_item{
    .name = "item", .usual = item.usual, .last_resort = "id name title itemname productname"};

inline constexpr Role friend_{
    .name = "friend",
    .usual = "friends followee followed following trustee contact neighbor neighbour",
    .last_resort = "target to user2 other",
};

inline constexpr Role weight{
    .name = "weight",
    .need = Role::Need::optional,
    .usual =
        "rating ratings bookrating userrating stars score plays playcount listens listencount "
        "count quantity qty hours hoursplayed playtime strength trust",
    .last_resort =
        "overall rate value views clicks purchases units frequency confidence "
        "preference boost popularity",
};

inline constexpr Role time{
    .name = "time",
    .need = Role::Need::optional,
    .usual =
        "timestamp ts date datetime unixtime unixreviewtime eventtime eventdate invoicedate "
        "orderdate purchasedate transactiondate ratedat playedat purchasedat orderedat",
    .last_resort = "createdat created updatedat reviewtime reviewdate day when",
};

inline constexpr Role tags{
    .name = "tags",
    .usual = "tag genre genres category categories trait traits keyword keywords",
    .last_resort = "label labels topic topics type brand",
};

inline constexpr Role dislike{.name = "dislike", .need = Role::Need::named};
inline constexpr Role hidden{.name = "hidden", .need = Role::Need::named};

}  // namespace forage::files::roles
