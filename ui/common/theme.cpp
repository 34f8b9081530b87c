#include "ui/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>

namespace sluice::ui {
namespace {

// Series and outcome colours use the Okabe-Ito palette, adjusted to a 3:1 contrast ratio on each surface.
const Theme& selectTheme(bool dark)
{
    static const Theme lightTheme{0xF3F4F6,
                                  0xFFFFFF,
                                  0xD5D9E0,
                                  0xE9EBEF,
                                  0x1B2028,
                                  0x5F6876,
                                  0x0072B2,
                                  0xA87400,
                                  0xD55E00,
                                  0x00875F,
                                  {0x0072B2, 0x009E73, 0xC2679A, 0x7A5CCB, 0xA87400, 0x1592A6, 0x76851A, 0x94644A}};
    static const Theme darkTheme{0x15181D,
                                 0x1E2228,
                                 0x363C46,
                                 0x2A2F37,
                                 0xE6E9EE,
                                 0x98A1AF,
                                 0x56B4E9,
                                 0xE6B43C,
                                 0xF2793A,
                                 0x2FC496,
                                 {0x56B4E9, 0x2FC496, 0xE090BD, 0xA991F0, 0xE6B43C, 0x4FD1DD, 0xB1C24A, 0xCB9B7F}};
    return dark ? darkTheme : lightTheme;
}

bool isDark(const QPalette& palette)
{
    return palette.color(QPalette::Window).lightness() < 128;
}

QPalette makePalette(const Theme& colors)
{
    QPalette palette(colors.surface, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, applyAlpha(colors.secondaryText, 140));
    }
    for (const auto role : {QPalette::Base, QPalette::AlternateBase, QPalette::ToolTipBase, QPalette::HighlightedText})
        palette.setColor(role, colors.surface);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::PlaceholderText, colors.secondaryText);
    return palette;
}

QString makeStyleSheet(const Theme& colors, bool dark)
{
    QFile file(":/style/window.qss");
    QString sheet = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", colors.window},
        {"@surface", colors.surface},
        {"@border", colors.border},
        {"@grid", colors.grid},
        {"@text", colors.text},
        {"@secondaryText", colors.secondaryText},
        {"@accent", colors.accent},
        {"@refused", colors.refused},
        {"@selection", applyAlpha(colors.accent, dark ? 50 : 32)},
        {"@successBackground", applyAlpha(colors.success, 56)},
        {"@errorBackground", applyAlpha(colors.refused, 36)}};
    for (const auto& [name, color] : names)
        sheet.replace(name, color.name(QColor::HexArgb));
    return sheet;
}

} // namespace

QColor Theme::getOutcomeColor(Outcome outcome) const
{
    return outcome == Outcome::Allow ? accent
        : outcome == Outcome::Delay  ? delayed
        : outcome == Outcome::Error  ? secondaryText
                                     : refused;
}

const Theme& getTheme()
{
    return selectTheme(isDark(QGuiApplication::palette()));
}

void applyAppearance(Appearance appearance)
{
    // Read once, before the application palette replaces the system palette.
    static const bool systemIsDark = [] {
        const bool dark = isDark(QGuiApplication::palette());
        QApplication::setStyle("Fusion");
        return dark;
    }();
    const bool dark = appearance == Appearance::System ? systemIsDark : appearance == Appearance::Dark;
    QApplication::setPalette(makePalette(selectTheme(dark)));
    qApp->setStyleSheet(makeStyleSheet(selectTheme(dark), dark));
}

QColor applyAlpha(QColor color, int alpha)
{
    color.setAlpha(alpha);
    return color;
}

QFont getScaledFont(double scale, QFont::Weight weight)
{
    QFont font = QGuiApplication::font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(weight);
    return font;
}

} // namespace sluice::ui
