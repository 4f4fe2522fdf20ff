file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(auglens_ui STATIC ${sources})
set_target_properties(auglens_ui PROPERTIES AUTOMOC ON)
target_link_libraries(auglens_ui PUBLIC auglens_core Qt6::Widgets)
target_compile_definitions(auglens_ui PUBLIC QT_NO_KEYWORDS AUGLENS_VERSION="${PROJECT_VERSION}")
target_precompile_headers(auglens_ui PRIVATE
    <QAbstractItemView> <QApplication> <QBoxLayout> <QLabel> <QMenu> <QPainter> <QToolButton>
    <QtEvents> <filesystem> <format> <fstream> <stop_token>)
# Glue between widgets: the time goes into Qt and the engine, and -O1 compiles much faster.
target_compile_options(auglens_ui PRIVATE $<$<CONFIG:Release>:-O1>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(auglens_ui look PREFIX / BASE ${resources} FILES ${icons} ${resources}/style.qss)
