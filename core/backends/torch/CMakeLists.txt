# The LibTorch plug-in. It also builds by itself, against any PyTorch: see docs/devices.md.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET auglens_ops)
    project(AugLensTorch LANGUAGES CXX)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release)
    endif()
    include(../../ops/ops.cmake)
endif()

# Found by hand, because PyTorch's own CMake package demands a CUDA toolkit for a CUDA build, and
# the plug-in compiles no device code. CMAKE_PREFIX_PATH may be torch.utils.cmake_prefix_path.
set(torch_prefixes "")
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
    list(APPEND torch_prefixes ${prefix} ${prefix}/../..)
endforeach()
find_path(TORCH_INCLUDE_DIR ATen/Context.h HINTS ${torch_prefixes} PATH_SUFFIXES include REQUIRED)
foreach(name torch torch_cpu c10)
    find_library(TORCH_LIBRARY_${name} ${name} HINTS ${torch_prefixes} PATH_SUFFIXES lib REQUIRED)
    list(APPEND torch_libraries ${TORCH_LIBRARY_${name}})
endforeach()

add_library(auglens_torch MODULE
    color_kernels.cpp histogram_kernels.cpp plugin.cpp sampling_kernels.cpp schedule.cpp
    selection.cpp spatial_kernels.cpp transfer.cpp)
target_include_directories(auglens_torch SYSTEM PRIVATE ${TORCH_INCLUDE_DIR})
target_compile_definitions(auglens_torch PRIVATE AUGLENS_OPS_DIGEST="${AUGLENS_OPS_DIGEST}")
# libtorch has no symbol that we call, but it is what brings in the GPU libraries.
target_link_options(auglens_torch PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-as-needed>)
target_link_libraries(auglens_torch PRIVATE auglens_ops ${torch_libraries})
set_target_properties(auglens_torch PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(auglens_device_cases STATIC self_test/cases.cpp)
target_link_libraries(auglens_device_cases PUBLIC auglens_ops)

add_executable(auglens_torch_self_test self_test/main.cpp)
target_compile_definitions(auglens_torch_self_test PRIVATE
    AUGLENS_OPS_DIGEST="${AUGLENS_OPS_DIGEST}"
    AUGLENS_PLUGIN="$<TARGET_FILE:auglens_torch>"
    AUGLENS_RECORDED="${CMAKE_CURRENT_SOURCE_DIR}/self_test/recorded.bin")
target_link_libraries(auglens_torch_self_test PRIVATE auglens_device_cases ${CMAKE_DL_LIBS})
add_dependencies(auglens_torch_self_test auglens_torch)

# AugLens looks for a user's own build under the digest, so that one for other ops is never tried.
set_target_properties(auglens_torch PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS auglens_torch DESTINATION ${AUGLENS_OPS_DIGEST})
