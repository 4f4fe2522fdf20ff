# The op library, which the application and the LibTorch plug-in each compile for themselves.
add_library(auglens_ops STATIC
    ${CMAKE_CURRENT_LIST_DIR}/buffer_pool.cpp
    ${CMAKE_CURRENT_LIST_DIR}/geometry.cpp
    ${CMAKE_CURRENT_LIST_DIR}/histogram.cpp
    ${CMAKE_CURRENT_LIST_DIR}/image.cpp
    ${CMAKE_CURRENT_LIST_DIR}/measure.cpp
    ${CMAKE_CURRENT_LIST_DIR}/noise.cpp
    ${CMAKE_CURRENT_LIST_DIR}/op.cpp
    ${CMAKE_CURRENT_LIST_DIR}/source_map.cpp
    ${CMAKE_CURRENT_LIST_DIR}/taps.cpp)
cmake_path(SET auglens_root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)
target_include_directories(auglens_ops PUBLIC ${auglens_root})
target_compile_features(auglens_ops PUBLIC cxx_std_20)
# NumPy rounds after every multiplication and addition, so the compiler must not fuse them.
target_compile_options(auglens_ops PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
# The loops over fields and maps are left to the vectoriser.
target_compile_options(auglens_ops PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O3>)
set_target_properties(auglens_ops PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden)

# A plug-in shares these structs with the application, so one built from other headers is refused.
set(AUGLENS_OPS_DIGEST "")
foreach(header backend.h geometry.h image.h op.h source_map.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${header})
    file(MD5 ${CMAKE_CURRENT_LIST_DIR}/${header} digest)
    string(MD5 AUGLENS_OPS_DIGEST "${AUGLENS_OPS_DIGEST}${digest}")
endforeach()
