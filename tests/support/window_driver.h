#pragma once

#include "core/support/resources.h"
#include "ui/main_window.h"
#include "ui/theme.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/range_slider.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>

namespace auglens::test {

inline Path preset(const std::string& name) {
    return presetsFolder() / (name + ".auglens.yaml");
}

/// Lets the window work for what is left of a 60th of a second.
inline void restUntilNextFrame(const QElapsedTimer& clock) {
    QEventLoop loop;
    QTimer::singleShot(static_cast<int>(std::max<qint64>(0, 16 - clock.elapsed())),
                       Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

/// The real window, driven through events, with settings of its own.
class WindowDriver {
public:
    explicit WindowDriver(const Path& pipeline, const Path& dataset = samplesFolder()) {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                           m_folder.filePath("settings"));
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        ui::installTheme();
        start(pipeline, dataset);
    }

    /// As another run of the program would.
    void start(const Path& pipeline, const Path& dataset = samplesFolder(),
               const QStringList& answers = {}) {
        window.reset();
        window = std::make_unique<ui::MainWindow>();
        answer(answers);
        window->resize(1280, 720);
        window->show();
        window->open({.dataset = dataset, .pipeline = pipeline});
        settle();
    }

    /// Waits until all that was asked for is on screen.
    void settle() const {
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window.get()));
        QTRY_VERIFY_WITH_TIMEOUT(window->isIdle(), 60'000);
    }

    /// Throws if no such widget is shown.
    template <class Widget>
    Widget& find(const QString& name = {}) const {
        for (Widget* widget : window->findChildren<Widget*>())
            if (widget->isVisible() && (name.isEmpty() || widget->objectName() == name ||
                                        widget->accessibleName() == name))
                return *widget;
        throw std::runtime_error("no widget " + name.toStdString());
    }

    void press(const QKeySequence& keys) const {
        QTest::keySequence(window.get(), keys);
        settle();
    }

    void click(const QString& button) const {
        QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton);
    }

    /// Answers the next dialogs in order: a message with the button of that text, a file dialog
    /// with that path, a question with that text. What the messages said is added to `messages`.
    void answer(const QStringList& answers) {
        if (answers.isEmpty())
            return;
        QTimer::singleShot(5, window.get(), [this, answers] {
            QWidget* modal = QApplication::activeModalWidget();
            auto* box = qobject_cast<QMessageBox*>(modal);
            auto* files = qobject_cast<QFileDialog*>(modal);
            auto* input = qobject_cast<QInputDialog*>(modal);
            answer(box || files || input ? answers.mid(1) : answers);
            if (input) {
                input->setTextValue(answers.first());
                input->accept();
            } else if (files) {
                auto* name = files->findChild<QLineEdit*>("fileNameEdit");
                name->setText(answers.first());
                QTest::keyClick(name, Qt::Key_Return);
            } else if (box) {
                messages += box->text().toStdString() + '\n';
                for (QAbstractButton* button : box->buttons())
                    if (button->text().remove('&').startsWith(answers.first()))
                        QTest::mouseClick(button, Qt::LeftButton);
            }
        });
    }

    Path folder() const { return m_folder.path().toStdString(); }
    const Pipeline& pipeline() const { return window->session().pipeline(); }
    const ui::Frame& frame() const { return *window->previewer().frame(); }
    Image picture() const { return find<ui::Canvas>().display(); }

    std::string messages;
    std::unique_ptr<ui::MainWindow> window;

private:
    QTemporaryDir m_folder;
};

} // namespace auglens::test
