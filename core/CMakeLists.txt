include(libraries.cmake)
include(ops/ops.cmake)
add_subdirectory(backends/torch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(ops|backends/torch)/")
add_library(auglens_core STATIC ${sources})
target_link_libraries(auglens_core
    PUBLIC auglens_ops
    PRIVATE opencv_core opencv_imgproc opencv_imgcodecs opencv_photo hwy::hwy yaml-cpp::yaml-cpp
            nlohmann_json::nlohmann_json simdjson::simdjson pugixml::pugixml ZLIB::ZLIB
            ${CMAKE_DL_LIBS})
# It also goes into the Python module, which may be built apart for another Python.
export(TARGETS auglens_core auglens_ops FILE ${PROJECT_BINARY_DIR}/core.cmake)
set_target_properties(auglens_core PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
target_precompile_headers(auglens_core PRIVATE
    <algorithm> <filesystem> <format> <fstream> <functional> <map> <memory> <variant>)
set_source_files_properties(backends/devices.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS
    "AUGLENS_OPS_DIGEST=\"${AUGLENS_OPS_DIGEST}\";AUGLENS_PLUGIN_FILE=\"$<TARGET_FILE_NAME:auglens_torch>\"")
# Their plain loops are left to the vectoriser.
set_source_files_properties(backends/cpu/opencv_kernels.cpp backends/cpu/value_kernels.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# The targets left out would be compiled to the same code as their neighbours.
set_source_files_properties(backends/cpu/byte_kernels.cpp backends/cpu/pointwise_pass.cpp
    backends/cpu/resample.cpp backends/cpu/resize.cpp backends/cpu/warp.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SCALAR|HWY_SSSE3|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
if(AUGLENS_SANITIZE)
    list(FILTER sources INCLUDE REGEX "^(dataset|formats)/")
    set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
