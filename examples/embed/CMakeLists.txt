cmake_minimum_required(VERSION 4.4)
project(Shop LANGUAGES CXX)

find_package(Forage 0.1 REQUIRED)
add_executable(shop shop.cpp)
target_link_libraries(shop PRIVATE Forage::engine)
