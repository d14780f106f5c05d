cmake_minimum_required(VERSION 3.22)
project(own_metric LANGUAGES CXX)

find_package(wcoreset REQUIRED)
add_executable(own_metric main.cpp)
target_link_libraries(own_metric PRIVATE wcoreset::wcoreset)
