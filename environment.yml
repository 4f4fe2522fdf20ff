name: auglens
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gxx=15
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  - mold=2
  - patchelf=0.19
  # Libraries
  - qt6-main=6.12
  - libgl-devel=1.7
  - libopencv=5.0
  - libtorch=2.13=cpu*
  - libhwy=1.4
  - yaml-cpp=0.8
  - nlohmann_json=3.12
  - simdjson=4.6
  - pugixml=1.15
  - zlib=1.3
  - cli11=2.7
  - nanobind=2.12
  # Tests and linters; the PyPI side is in tests/requirements.txt
  - python=3.11
  - pytorch=2.13=cpu*
  - torchvision=0.28=cpu*
  - clang-tools=22
  - clang=22
  - shellcheck=0.11
