# From the top of the repository:
#     cargo build --release
#     cmake -S ffi-examples/kiosk -B target/kiosk && cmake --build target/kiosk
#     target/kiosk/kiosk ffi-examples/kiosk/faq.txt
cmake_minimum_required(VERSION 3.18)
project(kiosk LANGUAGES CXX)

# Set CMAKE_PREFIX_PATH to use an installed reask instead of this checkout's.
set(checkout "${CMAKE_CURRENT_SOURCE_DIR}/../..")
find_path(REASK_INCLUDE_DIR reask.hpp HINTS "${checkout}/include" REQUIRED)
find_library(REASK_LIBRARY reask HINTS "${checkout}/target/release" REQUIRED)

add_executable(kiosk kiosk.cpp)
target_compile_features(kiosk PRIVATE cxx_std_17)
target_include_directories(kiosk PRIVATE "${REASK_INCLUDE_DIR}")
target_link_libraries(kiosk PRIVATE "${REASK_LIBRARY}")
