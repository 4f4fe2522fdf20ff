#include "ui/dialogs/layout_dialog.h"

#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace auglens::ui {

std::optional<DatasetOptions> askLayout(QWidget* parent, DatasetOptions options,
                                        const AmbiguousLayout* doubt) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Parts of the Data Set");
    auto* grid = new QGridLayout(&dialog);
    grid->setColumnStretch(1, 1);
    grid->setColumnMinimumWidth(1, 520);
    QLabel* why = makeLabel(doubt ? qt(doubt->why) + ". Choose one."
                                  : "Say where the parts are. Those left empty are looked for.");
    why->setWordWrap(true);
    grid->addWidget(why, 0, 0, 1, 4);

    const std::array parts{std::pair("Images", &DatasetOptions::images),
                           std::pair("Labels", &DatasetOptions::labels),
                           std::pair("Masks", &DatasetOptions::masks)};
    QList<QComboBox*> boxes;
    for (const auto& [title, part] : parts) {
        auto* box = boxes.emplace_back(new QComboBox);
        box->setAccessibleName(title);
        box->setEditable(true);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->lineEdit()->setPlaceholderText("automatic");
        const bool isInDoubt = doubt && doubt->part == part;
        for (const Path& path : isInDoubt ? doubt->candidates : std::vector{options.*part})
            box->addItem(qt(path.string()));

        const int row = static_cast<int>(boxes.size());
        const auto addChooser = [&](const char* text, int column,
                                    const std::function<Path()>& choose) {
            QToolButton* button =
                makeButton(text, QString("Browse for the ") + QString(title).toLower());
            QObject::connect(button, &QToolButton::clicked, box, [box, choose] {
                if (const Path chosen = choose(); !chosen.empty())
                    box->setCurrentText(qt(chosen.string()));
            });
            grid->addWidget(button, row, column);
        };
        grid->addWidget(makeLabel(title), row, 0);
        grid->addWidget(box, row, 1);
        if (isInDoubt)
            box->setFocus();
        addChooser("Folder…", 2, [&dialog] { return chooseFolder(&dialog, "Open Folder"); });
        if (part == &DatasetOptions::labels)
            addChooser("File…", 3, [&dialog] {
                return chooseFile(&dialog, "Open Labels", "COCO or YOLO (*.json *.yaml *.yml)");
            });
    }

    auto* cancel = new QPushButton("Cancel");
    auto* open = new QPushButton("Open");
    open->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    QObject::connect(open, &QPushButton::clicked, &dialog, &QDialog::accept);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(open);
    grid->addLayout(buttons, 4, 0, 1, 4);

    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    for (int index = 0; index < boxes.size(); ++index)
        options.*parts[index].second = boxes[index]->currentText().trimmed().toStdString();
    options.split.clear();
    return options;
}

} // namespace auglens::ui
