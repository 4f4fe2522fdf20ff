#pragma once

#include "ui/model/previewer.h"
#include "ui/params/param_row.h"
#include "ui/widgets/tile_grid.h"

class QScrollArea;

namespace auglens::ui {

/// The selected stage's arguments and draws, made from its schema.
class ParamsPanel : public QWidget {
public:
    ParamsPanel(Session& session, Previewer& previewer);

    bool isIdle() const { return m_ends->renderer().isIdle(); }

private:
    /// What the rows were made for.
    struct Subject {
        std::string id;
        std::string type;
        /// Arguments that the schema does not know; they are edited as text.
        std::vector<std::string> strangers;
        bool operator==(const Subject&) const = default;
    };

    const Schema* schema() const;
    Subject subject() const;
    void followDocument();
    void rebuild(const Subject& subject);
    void addDatasetPairs(QBoxLayout& column);
    void showFrame();
    void showHelp();
    void resetAll();
    void followFocus(const QWidget* focused);
    void showEnds();

    Session& m_session;
    Previewer& m_previewer;
    std::optional<Subject> m_subject;
    /// Rows that wait to be deleted refer to these too, so they are only ever added to.
    std::map<std::string, Param> m_strangers;
    QLabel* m_title = new ElidedLabel("heading");

    QToolButton* m_help;
    QToolButton* m_reset;
    QScrollArea* m_area;
    /// It moves to below the argument that has the focus.
    TileGrid* m_ends;
    QLabel* m_summary = nullptr;
    std::vector<ParamRow*> m_rows;
    std::vector<DrawChip*> m_otherDraws;
};

} // namespace auglens::ui
